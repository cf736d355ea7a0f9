"""Files in the question box: how they get there, what is refused, and which question they go with."""

from io import BytesIO

from axe import findings
from bringing import dragging, drop, paste_picture, written
from desk_page import Desk, an_order
from PIL import Image
from playwright.sync_api import expect
from running_site import SALES

from erpnext_chatbot.erp.versions import DESK
from erpnext_chatbot.tests.loopback import Fail, Say

MARKUP = "<img src=x onerror=alert(1)>"
UPLOAD = "**/erpnext_chatbot.api.files.upload"


def test_a_question_waits_for_its_files_and_keeps_them_through_every_failure(site, chat, model, tmp_path):
    page, held = chat.page, []
    prices = written(tmp_path, f"{MARKUP}.csv", f"Item,Price\n{MARKUP},12.50\nTea,4.25\n")
    chat.box.fill("What is dearest?")
    with site.configured(chatbot_max_file_mb=1):
        drop(
            chat,
            written(tmp_path, "huge.csv", "a" * (2**20 + 1)),
            written(tmp_path, "none.csv", ""),
            tmp_path,
        )
        for cause in ("huge.csv is larger than 1 MB", "none.csv is empty", f"{tmp_path.name} is a folder"):
            expect(chat.error).to_contain_text(cause)
    expect(chat.files).to_have_count(0)
    assert site.sql("select name from `tabChat Session`") == []

    page.route(UPLOAD, lambda route: held.append(route))
    with page.expect_file_chooser() as chooser:
        # The browser starts to report choosers a moment late, and a key pressed at once would come first.
        chat.box.press("Shift+Tab")
        expect(chat.button("Add files")).to_be_focused()
        page.keyboard.press("Enter")
    with page.expect_request(UPLOAD):
        chooser.value.set_files(prices)
    expect(chat.box).to_be_focused()
    expect(chat.files.get_by_role("progressbar")).to_be_visible()
    assert findings(page) == []
    chat.box.press("Enter")
    expect(chat.progress).to_have_text("Uploading")
    held.pop().abort()
    expect(chat.error).to_contain_text(f"{prices.name} was not uploaded. The server cannot be reached.")
    expect(chat.box).to_have_value("What is dearest?")
    expect(chat.titles).to_have_count(0)

    page.unroute(UPLOAD)
    model.script(Fail(401), Say("The first."), Say("Still the first."))
    chat.box.press("Enter")
    chat.button("Ask again").click()
    expect(chat.answers.last).to_contain_text("The first.")
    chat.button("Ask again").click()
    expect(chat.answers.last).to_contain_text("Still the first.")
    expect(chat.files).to_have_count(0)
    sent = chat.questions.get_by_role("button", name=f"Download {prices.name}")
    expect(sent).to_have_count(3)
    assert chat.cells()[0][0] == MARKUP
    expect(page.locator(".chatbot img")).to_have_count(0)
    expect(chat.results.last).to_contain_text("Read from a file, not checked against the books")
    expect(chat.button("Pin this question")).to_have_count(0)
    with page.expect_download() as download:
        sent.last.click()
    assert download.value.path().read_bytes() == prices.read_bytes()

    drop(chat, written(tmp_path, "later.csv", "a,b\n1,2\n"))
    expect(chat.files).to_contain_text("later.csv")
    chat.new_chat()
    expect(chat.files).to_have_count(0)
    chat.titles.click()
    expect(chat.files).to_contain_text("later.csv")


def test_beside_a_form_files_go_to_the_chat_and_a_pasted_picture_to_the_model(
    site, worker, visit, model, tmp_path
):
    order, _customer = an_order(site)
    desk = Desk(visit(SALES, viewport={"width": 1400, "height": 900}), f"{DESK}/sales-order/{order}")
    chat, page = desk.chat, desk.page
    expect(page.locator(".form-layout:visible")).to_contain_text("Customer")
    desk.launcher.click()
    expect(desk.chip).to_contain_text(order)
    target = page.get_by_text("Drop a statement, price list, bill or order")
    with dragging(desk.panel, written(tmp_path, "wrong.csv", "a,b\n1,2\n")):
        expect(target).to_be_visible()
    expect(target).to_be_hidden()
    expect(chat.files).to_have_attribute("data-state", "uploaded")
    expect(page.locator(".modal:visible")).to_have_count(0)
    with page.expect_response("**/erpnext_chatbot.api.files.remove") as removal:
        chat.button("Remove wrong.csv").click()
    assert removal.value.ok
    expect(chat.send).to_be_disabled()

    paste_picture(chat, with_text="Tea\t4.25")
    expect(chat.box).to_have_value("Tea\t4.25")
    expect(chat.files).to_have_count(0)
    paste_picture(chat)
    expect(chat.files).to_contain_text("image.png")

    chat.button("Open as full page").click()
    expect(page.locator(".chatbot-page .chatbot-file")).to_contain_text("image.png")
    model.script(Say("A black box."))
    chat.send.click()
    expect(chat.answers).to_contain_text("A black box.")
    [(media_type, content)] = model.requests[-1].files
    picture = Image.open(BytesIO(content))
    assert (media_type, picture.size) == ("image/png", (120, 80))
    expect(chat.questions).to_contain_text("Tea")
