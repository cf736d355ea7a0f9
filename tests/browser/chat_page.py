"""The chat page, in the terms a user would use."""

from playwright.sync_api import expect

from erpnext_chatbot.erp.versions import DESK


class ChatPage:
    def __init__(self, page):
        self.page = page
        self.box = page.get_by_role("textbox", name="Ask a question")
        self.send = page.get_by_role("button", name="Send", exact=True)
        self.stop = page.get_by_role("button", name="Stop", exact=True)
        self.files = page.get_by_role("list", name="Files to send").get_by_role("listitem")
        self.questions = page.get_by_role("article", name="Your question")
        self.answers = page.get_by_role("article", name="Answer")
        self.progress = page.locator(".chatbot-progress")
        self.steps = page.get_by_role("list", name="Steps so far").get_by_role("listitem")
        self.draft = page.locator(".chatbot-draft")
        self.bylines = page.locator(".chatbot-byline")
        self.follow_ups = page.get_by_role("group", name="Suggested questions").get_by_role("button")
        self.search = page.get_by_role("searchbox", name="Search chats")
        self.error = page.locator(".chatbot-foot").get_by_role("alert")
        self.standing = page.locator(".chatbot-foot").get_by_role("status")
        self.list = page.get_by_role("navigation", name="Chats")
        self.titles = self.list.locator(".chatbot-row-title")
        self.results = self.answers.locator(".chatbot-result")
        self.early_results = page.locator(".chatbot-early-results .chatbot-result")

    @property
    def session_id(self):
        self.page.wait_for_url(f"**{DESK}/chatbot/*")
        return self.page.url.rpartition("/")[2]

    def open(self, session_id=None):
        self.page.goto(f"{DESK}/chatbot/{session_id}" if session_id else f"{DESK}/chatbot")
        expect(self.page.locator(".chatbot-conversation")).to_be_visible()
        return self

    def ask(self, text):
        self.box.fill(text)
        expect(self.send).to_be_enabled()
        self.box.press("Enter")

    def button(self, name):
        return self.page.locator(".chatbot").get_by_role("button", name=name, exact=True)

    def new_chat(self):
        self.list.get_by_role("button", name="New chat").click()

    def row(self, title):
        return self.list.get_by_role("listitem").filter(has_text=title)

    def cells(self, part="tbody"):
        """The text of the last result's table."""
        rows = self.results.last.locator(f"{part} tr")
        return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent))")
