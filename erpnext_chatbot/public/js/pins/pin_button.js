import { call } from "../api.js";
import { icon_button } from "../dom.js";
import { alert_fields } from "./alert_fields.js";
import { form_dialog, show_failure } from "./form.js";
import { pin_fields } from "./pin_fields.js";

/** Only an answer that read records has anything to run again. A card or a file is never run again. */
export function pin_button(message, session_id) {
  const runs_again = ({ source }) => !source.prepared && !source.offer && !source.files?.length;
  if (!message.results?.some(runs_again)) return null;
  const answer = { session_id, seq: message.seq };
  let loading = false;
  const button = icon_button("line-pin", __("Pin this question"), async () => {
    if (loading) return;
    loading = true;
    try {
      const [preview, choices] = await Promise.all([
        call("pins.preview", answer),
        call("pins.alert_choices", answer),
      ]);
      ask_to_pin(answer, preview, choices, button);
    } catch (error) {
      show_failure(error);
    }
    loading = false;
  });
  button.classList.add("chatbot-pin-button");
  return button;
}

function ask_to_pin(answer, preview, choices, button) {
  const alert = choices.conditions.length > 0 ? alert_fields(choices, null) : null;
  const pin = pin_fields(preview, alert?.node);
  form_dialog({
    title: __("Pin this question"),
    action: __("Pin"),
    content: pin.node,
    async save() {
      const chosen = alert?.read();
      await call("pins.create", { ...answer, ...pin.read(), alert: chosen });
      button.classList.add("chatbot-pinned");
      const message = chosen
        ? __("Pinned, and the alert is set.")
        : __("Pinned. Start a new chat to run it.");
      frappe.show_alert({ message, indicator: "green" });
    },
  });
}
