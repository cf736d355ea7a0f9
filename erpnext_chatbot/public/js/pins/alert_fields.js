import { el } from "../dom.js";
import { field, hint, select } from "./form.js";
import { as_typed, from_typed } from "./typed_number.js";

export function takes_value(condition) {
  return ["above", "below"].includes(condition);
}

/**
 * The controls of an alert. `read()` returns the arguments of `set_alert`, or null for no alert,
 * and throws if the value is no number. With `is_optional`, no alert is one of the choices.
 */
export function alert_fields({ conditions, figures, can_email }, alert, { is_optional = true } = {}) {
  const labels = {
    has_rows: __("When it has rows"),
    new_rows: __("When new rows appear"),
    above: __("When a figure goes above a value"),
    below: __("When a figure falls below a value"),
  };
  // Saving must not change unseen what an alert has, even if that is no longer offered.
  const offered = [...new Set([...conditions, alert?.condition].filter(Boolean))];
  const never = is_optional ? [["", __("Never")]] : [];
  const condition = select([...never, ...offered.map((name) => [name, labels[name]])], alert?.condition);
  const named = figures.map(({ key, label, unit }) => [key, unit ? `${label} (${__(unit)})` : label]);
  if (alert?.figure && !figures.some(({ key }) => key === alert.figure))
    named.push([alert.figure, __("The figure chosen before")]);
  const figure = select(named, alert?.figure);
  const value = el("input", {
    type: "text",
    class: "form-control",
    value: alert?.value ? as_typed(alert.value) : "",
    autocomplete: "off",
    dir: "ltr",
    oninput: () => value.removeAttribute("aria-invalid"),
  });
  const frequency = select(
    [
      ["daily", __("Every day")],
      ["hourly", __("Every hour")],
    ],
    alert?.frequency,
  );
  const channels = [["desk", __("Desk notification")]];
  if (can_email || alert?.channel === "email") channels.push(["email", __("Email")]);
  const channel = select(channels, alert?.channel);

  const limit = pair(field(__("Figure"), figure), field(__("Value"), value));
  const details = el(
    "div",
    {},
    limit,
    pair(field(__("Check"), frequency), field(__("Arrives by"), channel)),
    hint(__("It runs with your permissions, and tells you once for each change.")),
  );
  const fold = () => {
    details.hidden = !condition.value;
    limit.hidden = !takes_value(condition.value);
  };
  condition.addEventListener("change", fold);
  fold();

  function read() {
    if (!condition.value) return null;
    const chosen = { condition: condition.value, frequency: frequency.value, channel: channel.value };
    if (!takes_value(condition.value)) return chosen;
    const number = from_typed(value.value);
    if (number !== null) return { ...chosen, figure: figure.value, value: number };
    value.setAttribute("aria-invalid", true);
    value.focus();
    throw new Error(__("Type the value as a number, such as {0}.", [as_typed("12500.75")]));
  }

  return {
    node: el("div", { class: "chatbot-alert-fields" }, field(__("Alert me"), condition), details),
    read,
  };
}

function pair(...fields) {
  return el("div", { class: "chatbot-pin-pair" }, fields);
}
