"""Checks a picture, and writes each of its pages anew in a form that every provider takes."""

import io
import math
from base64 import b64encode
from itertools import islice
from typing import Any

from PIL import Image, ImageOps, ImageSequence

from erpnext_chatbot.tables.reading.contents import Contents, Picture
from erpnext_chatbot.tables.reading.documents.faults import refused_as
from erpnext_chatbot.tables.reading.words import CannotRead, _

MOST_PIXELS = 120_000_000
MOST_PAGES = 20
MOST_TIFF_PIXELS = 400_000_000
# What is sent of a page. That is A4 at 250 dots an inch, and providers scale down anything larger.
SENT_PIXELS = 6_000_000
SENT_SIDE = 8000
SENT_BYTES = 3_500_000
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP")
_DAMAGED = _("The picture is damaged or incomplete. Save it again as PNG or JPEG.")
_TOO_LARGE = _("The picture has more than {0} megapixels. Bring a smaller one.").format(MOST_PIXELS // 10**6)

# Pillow itself refuses twice this many, also in a frame that only decoding finds.
Image.MAX_IMAGE_PIXELS = MOST_PIXELS


def read(content: bytes) -> Contents:
    with refused_as(_DAMAGED):
        try:
            with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
                return _contents(image)
        except Image.DecompressionBombError:
            raise CannotRead(_TOO_LARGE) from None


def _contents(image: Any) -> Contents:
    # A phone's JPEG may hold a second view of the same scene, and is then called MPO.
    is_photo = image.format in ("JPEG", "MPO")
    media_type = "image/jpeg" if is_photo else Image.MIME[image.format]
    count = _tiff_pages(image) if image.format == "TIFF" else 1
    pictures = [_sent(_upright(page), is_photo) for page in islice(ImageSequence.Iterator(image), count)]
    is_animated = not is_photo and image.format != "TIFF" and getattr(image, "is_animated", False)
    notes = [_("The picture is animated. Only its first frame is read.")] if is_animated else []
    return Contents("picture", media_type, notes, pages=count, pictures=pictures)


def _tiff_pages(image: Any) -> int:
    pixels = [page.width * page.height for page in islice(ImageSequence.Iterator(image), MOST_PAGES + 1)]
    if len(pixels) > MOST_PAGES or sum(pixels) > MOST_TIFF_PIXELS:
        words = _("The TIFF has more than {0} pages, or {1} megapixels in all. Save it as a PDF.")
        raise CannotRead(words.format(MOST_PAGES, MOST_TIFF_PIXELS // 10**6))
    return len(pixels)


def _upright(page: Any) -> Any:
    """Return the page as a viewer shows it on white, at the size that is sent."""
    if (pixels := page.width * page.height) > MOST_PIXELS:
        raise CannotRead(_TOO_LARGE)
    # A JPEG can be decoded at a fraction of its size, in a fraction of the memory.
    page.draft(None, _scaled(page, math.sqrt(SENT_PIXELS / pixels)))
    page.load()
    if page.mode.startswith("I"):
        # Converting would cut off 16-bit greys, and not scale them.
        page = page.convert("I").point(lambda grey: grey / 256)
    mode = "RGBA" if page.has_transparency_data else "L" if Image.getmodebase(page.mode) == "L" else "RGB"
    page = page if page.mode == mode else page.convert(mode)
    scale = min(math.sqrt(SENT_PIXELS / (page.width * page.height)), SENT_SIDE / max(page.size))
    page = ImageOps.exif_transpose(page.resize(_scaled(page, scale), Image.Resampling.LANCZOS))
    # A new picture has none of the camera's notes, such as where it was.
    sheet = Image.new("L" if mode == "L" else "RGB", page.size, "white")
    sheet.paste(page, mask=page if mode == "RGBA" else None)
    return sheet


def _scaled(page: Any, scale: float) -> tuple[int, int]:
    width, height = (max(int(side * min(scale, 1)), 1) for side in page.size)
    return width, height


def _sent(page: Any, is_photo: bool) -> Picture:
    format = "JPEG" if is_photo else "PNG"
    while True:
        page.save(output := io.BytesIO(), format, quality=85, compress_level=3)
        if output.tell() <= SENT_BYTES:
            return Picture(f"image/{format.lower()}", b64encode(output.getvalue()).decode())
        if format == "JPEG":
            page = page.resize(_scaled(page, 0.8), Image.Resampling.LANCZOS)
        format = "JPEG"
