import { el } from "../dom.js";
import { field, hint, select, step_list, title_input } from "./form.js";

const FIXED = "fixed";

/** The controls of a new pin, around those of its alert. `read()` returns its title and periods. */
export function pin_fields({ title, steps, periods }, alert_node) {
  const name = title_input(title);
  const choices = periods.map(period_choice);
  const node = el(
    "div",
    {},
    field(__("Title"), name),
    choices.map((choice, at) => field(__("Period: {0}", [periods[at].days]), choice)),
    alert_node,
    step_list(__("Steps, as they ran for this answer"), steps),
    hint(__("The pin keeps these steps, not the figures. It runs on current records, with no AI model.")),
  );
  return { node, read: () => ({ title: name.value, periods: choices.map((choice) => choice.value) }) };
}

export function period_words({ days, moving }, choice) {
  if (choice === FIXED) return __("Stays fixed: {0}", [days]);
  return __("Moves with the date: {0}", [moving.find(({ value }) => value === choice).label]);
}

function period_choice(period) {
  const choices = [...period.moving.map(({ value }) => value), FIXED];
  return select(
    choices.map((choice) => [choice, period_words(period, choice)]),
    period.chosen,
  );
}
