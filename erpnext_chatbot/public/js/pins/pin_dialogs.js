import { call } from "../api.js";
import { el, notice } from "../dom.js";
import { alert_fields } from "./alert_fields.js";
import { field, form_dialog, hint, select, show_failure, step_list, title_input } from "./form.js";
import { alert_pause, email_pause, sharing_pause } from "./pauses.js";

let is_loading = false;

export function ask_to_rename(pin, on_change) {
  const name = title_input(pin.title);
  form_dialog({
    title: __("Rename pin"),
    action: __("Save"),
    content: field(__("Title"), name),
    save: () => call("pins.rename", { pin: pin.pin, title: name.value }).then(on_change),
  });
}

export function ask_to_delete(pin, on_change) {
  form_dialog({
    title: __("Delete this pin?"),
    action: __("Delete"),
    danger: true,
    content: el(
      "div",
      {},
      heading(pin),
      hint(
        pin.role
          ? __("Everyone it is shared with loses it too, and all its emails and alerts stop.")
          : __("Its emails and alert stop. Your chats are kept."),
      ),
    ),
    save: () => call("pins.delete", { pin: pin.pin }).then(on_change),
  });
}

export function ask_to_share(pin, roles, on_change) {
  const options = [["", __("Nobody")], ...roles.map((role) => [role, __(role)])];
  const role = select(options, pin.role ?? "");
  const names_one = pin.companies.length === 1;
  const is_usual = pin.companies[0] === frappe.defaults.get_user_default("Company");
  const own = el("input", { type: "checkbox", checked: pin.role ? pin.own_company : names_one && is_usual });
  const own_label = __("Use each reader's own company instead of {0}", pin.companies);
  form_dialog({
    title: __("Share as an approved question"),
    action: __("Save"),
    content: el(
      "div",
      {},
      heading(pin),
      field(__("Share with"), role),
      names_one && el("label", { class: "chatbot-pin-check" }, own, own_label),
      step_list(__("Readers can see your name, the title and these steps"), pin.steps),
      hint(__("Each reader gets figures under their own permissions, never yours.")),
      pin.sharing_paused && notice("warning", sharing_pause(pin)),
    ),
    save: () =>
      call("pins.share", { pin: pin.pin, role: role.value, own_company: own.checked }).then(on_change),
  });
}

export function ask_to_email(pin, can_email, on_change) {
  const options = [
    ["", __("Never")],
    ["daily", __("Every day")],
    ["weekly", __("On the first day of each week")],
    ["monthly", __("On the first day of each month")],
  ];
  const frequency = select(can_email ? options : options.slice(0, 1), pin.email?.frequency ?? "");
  const no_account = __(
    "This site cannot send email. Ask your administrator to set up a default outgoing Email Account.",
  );
  form_dialog({
    title: __("Email me this question"),
    action: __("Save"),
    content: el(
      "div",
      {},
      heading(pin),
      field(__("Send"), frequency),
      can_email
        ? hint(__("It goes to {0} in the morning, with that day's figures.", [frappe.session.user_email]))
        : notice("warning", no_account),
      can_email && pin.email?.paused && notice("warning", email_pause(pin)),
    ),
    save: () => call("pins.set_email", { pin: pin.pin, frequency: frequency.value }).then(on_change),
  });
}

export async function ask_to_alert(pin, on_change) {
  if (is_loading) return;
  is_loading = true;
  // An alert whose pin no longer runs can still be removed.
  const choices = await call("pins.alert_choices", { pin: pin.pin }).catch((error) =>
    pin.alert && !error.is_temporary ? { conditions: [], figures: [] } : show_failure(error),
  );
  is_loading = false;
  if (!choices) return;
  const alert = alert_fields(choices, pin.alert);
  const pause = alert_pause(pin);
  form_dialog({
    title: __("Alert on this question"),
    action: __("Save"),
    content: el("div", {}, heading(pin), alert.node, pause && notice("warning", pause)),
    save: () => call("pins.set_alert", { pin: pin.pin, ...alert.read() }).then(on_change),
  });
}

function heading(pin) {
  return el("p", { class: "chatbot-pin-heading" }, el("bdi", {}, pin.title));
}
