"""Brings files to the chat as a user does: by the browser's own drag and drop, and by its clipboard."""

from contextlib import contextmanager

_COPY = """async (text) => {
    const canvas = new OffscreenCanvas(120, 80);
    canvas.getContext("2d").fillRect(10, 10, 50, 30);
    const parts = { "image/png": await canvas.convertToBlob() };
    if (text) parts["text/plain"] = new Blob([text], { type: "text/plain" });
    await navigator.clipboard.write([new ClipboardItem(parts)]);
}"""


def written(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@contextmanager
def dragging(target, *paths):
    """Hold files over the middle of an element, and let go when the block ends."""
    box, session = target.bounding_box(), target.page.context.new_cdp_session(target.page)
    drag = {
        "x": box["x"] + box["width"] / 2,
        "y": box["y"] + box["height"] / 2,
        "data": {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1},
    }
    for step in ("dragEnter", "dragOver"):
        session.send("Input.dispatchDragEvent", drag | {"type": step})
    yield
    session.send("Input.dispatchDragEvent", drag | {"type": "drop"})


def drop(chat, *paths):
    with dragging(chat.page.get_by_role("region", name="Conversation"), *paths):
        pass


def paste_picture(chat, with_text=None):
    chat.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    chat.box.focus()
    chat.page.evaluate(_COPY, with_text)
    chat.box.press("ControlOrMeta+V")
