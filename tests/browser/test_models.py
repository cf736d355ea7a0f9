from playwright.sync_api import expect
from running_site import SALES

from erpnext_chatbot.tests.loopback import Say


def test_the_picker_remembers_its_choice_and_goes_when_one_model_is_left(site, worker, visit, sales, model):
    gemini, openai = model.provider(), model.provider("openai")
    model.script(Say("First."), Say("Second."), Say("Third."))
    with site.configured(chatbot_providers=[gemini, openai]):
        try:
            sales.call("choose_model", model=openai["model"])
            chat = visit(SALES).open()
            picker = chat.page.get_by_role("combobox", name="AI model")
            expect(picker.get_by_role("option")).to_have_text(["gemini-3.8-flash", "gpt-4.1-mini"])
            expect(picker).to_have_value(openai["model"])
            chat.ask("Hello")
            expect(chat.bylines).to_have_text(["Written by gpt-4.1-mini"])

            with chat.page.expect_response("**/*.choose_model"):
                picker.select_option(gemini["model"])
            assert sales.call("list_models")["chosen"] == gemini["model"]
            chat.button("Ask again").click()
            expect(chat.bylines).to_have_text(["Written by gpt-4.1-mini", "Written by gemini-3.8-flash"])
        finally:
            sales.call("choose_model")

    with site.configured(chatbot_providers=[openai]):
        chat.ask("Once more")
        expect(chat.error).to_contain_text("That model is not set up")
        expect(picker).to_be_hidden()
        chat.ask("Once more")
        expect(chat.answers.last).to_contain_text("Third.")
