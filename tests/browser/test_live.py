"""What shows while an answer is pending."""

from playwright.sync_api import expect

from erpnext_chatbot.tests.loopback import Call, Hold, Say


def halfway(start, rest):
    width = max(len(start), len(rest))
    return Hold(Say(start.rjust(width, "\n") + rest.ljust(width)), halfway=True)


def test_steps_and_drafts_lead_to_a_checked_answer_and_stop_discards_a_draft(site, chat, model):
    wrong = halfway("There are **98,765**\n\n[[table r1]]\n\n[[chart r", "1 bar]]")
    rewriting, stopped = Hold(Say("They are listed below.")), halfway("Half of", " an answer.")
    query = Call("query", {"doctype": "Territory", "purpose": "Listing territories"})
    model.script(Call("describe", {"doctype": "Territory"}), query, wrong, rewriting, stopped)
    taken = ["Looking at what Territory holds", "Listing territories"]

    chat.ask("hi, please show me our territories")
    expect(chat.draft.locator(".chatbot-prose")).to_have_text("There are 98,765")
    expect(chat.draft).to_contain_text("not checked yet")
    expect(chat.steps).to_have_text(taken)
    expect(chat.titles).to_have_text(["Our territories"])

    wrong.release()
    expect(chat.progress).to_have_text("Checking the figures")
    expect(chat.steps).to_have_text(taken)
    expect(chat.draft).to_be_hidden()

    rewriting.release()
    expect(chat.answers).to_contain_text(["They are listed below."])
    expect(chat.steps).to_have_count(0)

    chat.ask("And customers?")
    expect(chat.draft).to_contain_text("Half of")
    chat.stop.click()
    expect(chat.answers.last).to_contain_text("Stopped")
    expect(chat.draft).to_be_hidden()
    assert site.sql("select draft from `tabChat Session`") == [(None,)]
    stopped.release()
