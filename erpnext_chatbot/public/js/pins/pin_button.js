import { call } from "../api.js";
import { el, icon_button } from "../dom.js";
import { field, form_dialog, hint, select, step_list, title_input } from "./form.js";

const FIXED = "fixed";

/** Only an answer that read records has anything to run again. */
export function pin_button(message, session_id) {
  if (!message.results?.length) return null;
  const answer = { session_id, seq: message.seq };
  let loading = false;
  const button = icon_button("line-pin", __("Pin this question"), async () => {
    if (loading) return;
    loading = true;
    try {
      ask_to_pin(answer, await call("pins.preview", answer), button);
    } catch (error) {
      frappe.show_alert({ message: frappe.utils.escape_html(error.message), indicator: "red" });
    }
    loading = false;
  });
  button.classList.add("chatbot-pin-button");
  return button;
}

function ask_to_pin(answer, { title, steps, periods }, button) {
  const name = title_input(title);
  const choices = periods.map(period_choice);
  form_dialog({
    title: __("Pin this question"),
    action: __("Pin"),
    content: el(
      "div",
      {},
      field(__("Title"), name),
      choices.map((choice, at) => field(__("Period: {0}", [periods[at].days]), choice)),
      step_list(__("Steps, as they ran for this answer"), steps),
      hint(__("The pin keeps these steps, not the figures. It runs on current records, with no AI model.")),
    ),
    async save() {
      const chosen = choices.map((choice) => choice.value);
      await call("pins.create", { ...answer, title: name.value, periods: chosen });
      button.classList.add("chatbot-pinned");
      frappe.show_alert({ message: __("Pinned. Start a new chat to run it."), indicator: "green" });
    },
  });
}

function period_choice({ days, moving, chosen }) {
  const options = moving.map(({ value, label }) => [value, __("Moves with the date: {0}", [label])]);
  return select([...options, [FIXED, __("Stays fixed: {0}", [days])]], chosen);
}
