"""How the page marks the figures that a model took from a picture."""

from bringing import paste_picture
from playwright.sync_api import expect

from erpnext_chatbot.tests.loopback import Say


def test_a_figure_that_the_model_read_in_a_picture_is_never_shown_as_checked(chat, model):
    paste_picture(chat)
    expect(chat.files).to_have_attribute("data-state", "uploaded")
    model.script(Say("A receipt for €12.50."))
    chat.send.click()
    expect(chat.answers).to_contain_text("read these figures from a file, and nothing has checked them")
    expect(chat.answers.locator(".chatbot-checked")).to_have_count(0)
    chat.answers.locator(".chatbot-figure").hover()
    expect(chat.page.get_by_role("tooltip")).to_contain_text("Read from the file by the AI model")
