"""What is read from PDFs and pictures, and which are refused."""

import base64
import io
import random
import subprocess
import sys
import zlib

import pytest
from PIL import Image
from pypdf import PageObject, PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from erpnext_chatbot.tables.reading import documents, sandbox
from erpnext_chatbot.tables.reading.documents import pdfs, pictures
from erpnext_chatbot.tables.reading.words import CannotRead
from erpnext_chatbot.tests.files.samples import cii, pdf, pdf_with, picture, png, ubl

TABLE = "Item\tDebit\tCredit\nBolt\t12.50\nRefund\t\t3.00"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (path := tmp_path / "file").write_bytes(content)
        return documents.read(path)

    return read


def saved(image, format, **options):
    image.save(output := io.BytesIO(), format, **options)
    return output.getvalue()


def with_graphic(drawing):
    """Return a PDF of two pages. The second also draws a graphic, in which /G is that graphic itself."""
    writer = PdfWriter(clone_from=io.BytesIO(pdf(TABLE, "Page two")))
    page, graphic, own = writer.pages[1], DecodedStreamObject(), DecodedStreamObject()
    graphic.set_data(drawing)
    graphic = graphic.flate_encode(1)
    graphic.update(
        {NameObject("/Subtype"): NameObject("/Form"), NameObject("/Resources"): page["/Resources"]}
    )
    page["/Resources"][NameObject("/XObject")] = DictionaryObject(
        {NameObject("/G"): writer._add_object(graphic)}
    )
    own.set_data(page.get_contents().get_data() + b"/G Do")
    page.replace_contents(own)
    writer.write(output := io.BytesIO())
    return output.getvalue()


def sent(contents):
    return [Image.open(io.BytesIO(base64.b64decode(each.base64))) for each in contents.pictures]


@pytest.mark.parametrize(
    "content",
    [pdf(TABLE, "Page two"), pdf(TABLE, "Page two", password=""), b"Warning\r\n" + pdf(TABLE, "Page two")],
    ids=["plain", "owner's password", "text before it"],
)
def test_a_pdfs_text_keeps_rows_together_and_columns_apart(read, content):
    contents = read(content)
    assert (contents.kind, contents.pages, contents.notes) == ("pdf", 2, [])
    head, bolt, refund, _gap, last = contents.text.splitlines()
    assert (bolt.split(), refund.split(), last) == (["Bolt", "12.50"], ["Refund", "3.00"], "Page two")
    assert abs(bolt.index("12.50") - head.index("Debit")) < 4
    assert abs(refund.index("3.00") - head.index("Credit")) < 4


def test_a_layout_that_splits_numbers_is_not_used(read, monkeypatch):
    extract = PageObject.extract_text
    monkeypatch.setattr(
        PageObject,
        "extract_text",
        lambda page, **layout: (" " if layout else "").join(extract(page, **layout)),
    )
    assert read(pdf(TABLE)).text.count("12.50") == 1


@pytest.mark.timeout(60)
def test_a_page_that_is_its_own_parent_is_read(read):
    content = pdf("Total 5")
    assert b"/Kids [ 4 0 R ]" in content and b"/Parent 2 0 R" in content
    assert read(content.replace(b"/Parent 2 0 R", b"/Parent 4 0 R")).text == "Total 5"


def test_text_inside_a_graphic_is_read_on_any_page(read):
    assert "Total 1,234.50" in read(with_graphic(b"BT /F1 10 Tf 40 99 Td (Total 1,234.50) Tj ET")).text


def test_a_long_pdf_has_the_text_of_every_page(read):
    texts = [f"Page {number}" for number in range(25)]
    assert read(pdf(*texts)).text.split("\n\n") == texts


def test_the_pages_share_a_limit_on_what_is_parsed(read, monkeypatch):
    monkeypatch.setattr(pdfs, "_PARSED_BYTES", 1500)
    contents = read(pdf("One", "Two", "Three", "Four"))
    assert contents.text.split() == ["One", "Two"]
    assert str(contents.notes[0]).endswith(": 3, 4.")


def test_a_page_that_draws_too_much_is_named_and_the_others_are_read(read):
    contents = read(with_graphic(b"0 0 m 1 1 l S\n" * 200_000))
    assert "12.50" in contents.text and "Page two" not in contents.text
    assert list(map(str, contents.notes)) == ["The text of these pages could not be read: 2."]


@pytest.mark.parametrize(
    "write",
    [
        lambda: with_graphic(b" " * 2**20),
        lambda: with_graphic(b" " * 80_000_000),
        lambda: with_graphic(b"/G Do"),
        lambda: pdf(embedded=dict.fromkeys("ab", b" " * 600_000)),
    ],
    ids=["a graphic", "past pypdf's own limit", "a graphic that draws itself", "attachments"],
)
def test_a_pdf_that_unpacks_to_too_much_is_refused(read, monkeypatch, write):
    monkeypatch.setattr(pdfs, "MOST_UNPACKED_MB", 1)
    with pytest.raises(CannotRead, match="unpacks to more than 1 MB"):
        read(write())


def test_a_scan_has_no_text(read):
    contents = read(picture("PDF"))
    assert (contents.kind, contents.pages, contents.text, contents.notes) == ("pdf", 1, "", [])


@pytest.mark.parametrize("xml", [ubl(), cii()], ids=["ubl", "cii"])
def test_an_einvoice_is_found_in_a_pdf_under_any_name(read, xml):
    files = {"logo.png": png(), "hours.xml": b"<hours/>", "1001.dat": xml}
    contents = read(pdf("Invoice", embedded=files, password=""))
    assert (contents.kind, contents.media_type, contents.notes) == ("document", "application/pdf", [])
    assert contents.document == read(xml).document


def test_of_several_documents_the_usual_name_counts_and_the_rest_are_mentioned(read):
    contents = read(pdf(embedded={"a.xml": ubl(kind="order", number="PO-7"), "ZUGFeRD-invoice.xml": cii()}))
    assert contents.document.number == "INV-1001"
    assert "more than one" in str(contents.notes[0])


@pytest.mark.parametrize("name", ["a.xml", "order-x.xml"])
def test_an_enclosed_order_does_not_pass_for_the_invoice(read, name):
    contents = read(pdf(embedded={name: cii(kind="order"), "b.xml": ubl()}))
    assert (contents.document.kind, "more than one" in str(contents.notes[0])) == ("invoice", True)
    assert read(pdf_with(cii(kind="order"), name)).document.kind == "order"


@pytest.mark.parametrize(("other", "count"), [({}, 0), ({"payable": 99}, 1), ({"iban": "DE02"}, 1)])
def test_the_invoice_in_a_second_syntax_is_mentioned_if_it_asks_for_another_payment(read, other, count):
    assert len(read(pdf(embedded={"factur-x.xml": cii(), "xrechnung.xml": ubl(**other)})).notes) == count


@pytest.mark.parametrize(
    "files",
    [
        {"bill.xml": cii()[:-99]},
        {"factur-x.xml": b""},
        {"a.xml": ubl(kind="order"), "factur-x.xml": b"<a"},
        {"a.xml": ubl(kind="order"), "b.xml": cii()[:-99]},
    ],
)
def test_a_pdf_with_a_broken_einvoice_says_so_and_is_a_plain_pdf(read, files):
    contents = read(pdf("Total 5", embedded=files))
    assert (contents.kind, contents.text, contents.document) == ("pdf", "Total 5", None)
    assert "e-invoice inside this PDF is broken" in str(contents.notes[0])


def test_an_einvoice_with_a_damaged_digit_is_broken(read):
    writer = PdfWriter(clone_from=io.BytesIO(pdf_with(zlib.compress(cii(), 0))))
    next(writer.attachment_list).pdf_object["/EF"]["/F"][NameObject("/Filter")] = NameObject("/FlateDecode")
    writer.write(output := io.BytesIO())
    assert read(output.getvalue()).document == read(cii()).document
    damaged = read(output.getvalue().replace(b"13.50", b"93.50"))
    assert (damaged.document, "is broken" in str(damaged.notes[0])) == (None, True)


def test_text_far_off_the_page_is_read_without_its_layout(tmp_path):
    writer, stream = PdfWriter(clone_from=io.BytesIO(pdf("Total"))), DecodedStreamObject()
    stream.set_data(b"BT /F1 10 Tf 9 9 Td (Total) Tj ET BT /F1 10 Tf 9999999999999999 9 Td (5) Tj ET")
    writer.pages[0].replace_contents(stream)
    writer.write(tmp_path / "file")
    assert sandbox.read(tmp_path / "file")[0].text.split() == ["Total", "5"]


def test_the_page_limit_spares_an_einvoice(read):
    pages = [""] * pdfs.MOST_PAGES
    assert read(pdf(*pages)).pages == 200
    assert read(pdf(*pages, "", embedded={"factur-x.xml": cii()})).kind == "document"
    with pytest.raises(CannotRead, match="201 pages, and at most 200"):
        read(pdf(*pages, ""))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf("Total", password="secret"), "protected by a password"),
        (pdf("Total")[:300], "PDF is damaged"),
        (pdf("Total").replace(b"/Size ", b"/Size 9999999999").replace(b"/Root", b"/Lost"), "PDF is damaged"),
        (png()[:200], "picture is damaged"),
        (picture("JPEG")[:-400], "picture is damaged"),
        (b"\0\0\0\x18ftypheic" + bytes(50), "HEIC.*Save it as JPEG"),
        (picture("TIFF", save_all=True, append_images=[Image.new("1", (9, 9))] * 20), "more than 20 pages"),
        (saved(Image.new("1", (11_000, 11_000)), "PNG"), "more than 120 megapixels"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_refusal_names_its_cause(read, content, cause):
    with pytest.raises(CannotRead, match=cause):
        read(content)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF"])
def test_every_picture_is_sent_as_png_or_jpeg(read, format):
    contents = read(picture(format))
    [image] = sent(contents)
    assert (contents.kind, contents.media_type, contents.pages) == ("picture", f"image/{format.lower()}", 1)
    assert (image.format, image.size) == ("JPEG" if format == "JPEG" else "PNG", (320, 200))
    assert contents.pictures[0].media_type == Image.MIME[image.format]


@pytest.mark.parametrize("format", ["JPEG", "TIFF", "WEBP", "PNG"])
def test_a_photo_is_turned_upright_and_loses_the_cameras_notes(read, format):
    photo = Image.new("RGB", (80, 40), "white")
    photo.paste("black", (0, 0, 20, 20))
    (exif := Image.Exif()).update({0x0112: 6, 0x010F: "Camera"})
    [image] = sent(read(saved(photo, format, exif=exif)))
    assert (image.size, dict(image.getexif())) == ((40, 80), {})
    assert image.convert("L").getpixel((35, 5)) < 30


def test_a_large_picture_is_scaled_to_what_providers_take(read, monkeypatch):
    assert sent(read(picture("JPEG", size=(6000, 4000))))[0].size == (3000, 2000)
    assert sent(read(png(size=(100, 16_000))))[0].size == (50, 8000)
    monkeypatch.setattr(pictures, "SENT_BYTES", 50_000)
    noise = Image.frombytes("RGB", (500, 500), random.Random(1).randbytes(750_000))
    [small] = read(saved(noise, "PNG")).pictures
    assert 25_000 < len(base64.b64decode(small.base64)) <= 50_000


@pytest.mark.parametrize(
    ("mode", "colour", "format", "grey"),
    [("RGBA", (0, 0, 0, 0), "PNG", 255), ("I;16", 0x4000, "PNG", 64), ("CMYK", (0, 0, 0, 255), "TIFF", 0)],
)
def test_a_picture_is_sent_as_it_looks(read, mode, colour, format, grey):
    [image] = sent(read(saved(Image.new(mode, (9, 9), colour), format)))
    assert image.convert("L").getpixel((4, 4)) == grey


def test_every_page_of_a_tiff_is_sent_and_one_frame_of_an_animation(read):
    more = {"save_all": True, "append_images": [Image.new("1", (30, 50))]}
    assert [each.size for each in sent(read(picture("TIFF", **more)))] == [(320, 200), (30, 50)]
    animation = read(picture("GIF", **more))
    assert (len(animation.pictures), "first frame" in str(animation.notes[0])) == (1, True)


def test_the_pages_of_a_tiff_share_a_limit_on_pixels(read, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_TIFF_PIXELS", 320 * 200)
    assert read(picture("TIFF")).pages == 1
    with pytest.raises(CannotRead, match="megapixels in all"):
        read(picture("TIFF", save_all=True, append_images=[Image.new("1", (9, 9))]))


@pytest.mark.parametrize("content", [pdf_with(cii()), pdf(TABLE), png()], ids=["e-invoice", "pdf", "png"])
def test_the_sandbox_hands_back_all_that_was_read(read, tmp_path, content):
    assert (read(content), None) == sandbox.read(tmp_path / "file")


def test_a_table_loads_none_of_these_parsers(tmp_path):
    (path := tmp_path / "file").write_text("Item,Price\nBolt,1\n")
    code = (
        f"import pathlib, sys, {documents.__name__} as d; d.read(pathlib.Path(sys.argv[1]));"
        "print(sys.modules.keys() & {'pypdf', 'lxml', 'PIL'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "set()\n"
