import { el, icon, icon_button } from "../dom.js";
import { ask_to_alert, ask_to_delete, ask_to_email, ask_to_rename, ask_to_share } from "./pin_dialogs.js";
import { alert_pause, email_pause, sharing_pause } from "./pauses.js";

/** One pin: run it, and change what this user may. With no `on_change` it can only be run. */
export function pin_row(pin, { roles, can_email, on_run, on_change }) {
  const is_own = !pin.approved_by;
  const details = [standing(pin), ...pin.periods, emailed(pin.email)].filter(Boolean);
  const pauses = [sharing_pause(pin), email_pause(pin), alert_pause(pin)].filter(Boolean);
  const action = (name, label, onclick) => {
    const control = icon_button(name, label, onclick);
    control.dataset.place = `${pin.pin} ${name}`;
    return control;
  };
  return el(
    "li",
    { class: "chatbot-pin", "data-pin": pin.pin },
    el(
      "button",
      { type: "button", class: "chatbot-pin-run", onclick: on_run },
      icon(pin.role && !pin.sharing_paused ? "line-success" : "line-pin"),
      el(
        "span",
        {},
        el("bdi", { class: "chatbot-pin-title" }, pin.title),
        details.length > 0 && el("span", { class: "chatbot-pin-detail" }, details.join(" · ")),
        pin.alert &&
          el(
            "span",
            { class: "chatbot-pin-alert" },
            icon("line-notifications"),
            el("bdi", {}, pin.alert.words),
          ),
        pauses.map((text) => el("span", { class: "chatbot-pin-paused" }, text)),
      ),
    ),
    on_change &&
      el(
        "div",
        { class: "chatbot-pin-actions", role: "group", "aria-label": pin.title },
        action("line-notifications", pin.alert ? __("Change alert") : __("Alert me"), () =>
          ask_to_alert(pin, on_change),
        ),
        action("line-email", __("Email me"), () => ask_to_email(pin, can_email, on_change)),
        is_own &&
          (roles.length > 0 || Boolean(pin.role)) &&
          action("line-add-people", __("Share"), () => ask_to_share(pin, roles, on_change)),
        is_own && action("line-edit", __("Rename pin"), () => ask_to_rename(pin, on_change)),
        is_own && action("line-delete", __("Delete pin"), () => ask_to_delete(pin, on_change)),
      ),
  );
}

function standing({ approved_by, role, sharing_paused }) {
  if (approved_by) return __("Approved by {0}", [approved_by]);
  return role && !sharing_paused && __("Shared with {0}", [__(role)]);
}

function emailed(email) {
  if (!email || email.paused) return null;
  const next = [frappe.datetime.str_to_user(email.next_on)];
  return {
    daily: __("Emailed daily, next on {0}", next),
    weekly: __("Emailed weekly, next on {0}", next),
    monthly: __("Emailed monthly, next on {0}", next),
  }[email.frequency];
}
