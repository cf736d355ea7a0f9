import { el, icon } from "../dom.js";

export function source_name({ kind, name }) {
  if (kind === "search") return __("Search in {0}", [__(name)]);
  if (kind === "analysis") return name ? __("Analysis of {0}", [__(name)]) : __("Calculation");
  return kind === "report" ? __("{0} report", [__(name)]) : __(name);
}

export function source_notes({ company, filters, notes, narrowed, statements = [] }) {
  const facts = [
    [__("Company"), company ? [company] : []],
    [__("Filters"), filters],
    [__("Notes"), notes],
    [__("SQL"), statements],
  ].filter(([, lines]) => lines.length > 0);

  return el(
    "div",
    { class: "chatbot-source" },
    facts.length > 0 && el("dl", {}, facts.flatMap(fact)),
    narrowed &&
      el(
        "p",
        { class: "chatbot-narrowed" },
        icon("line-lock"),
        el("bdi", {}, __("Limited to the records that you may see. Others may get different figures.")),
      ),
  );
}

function fact([label, lines]) {
  return [el("dt", {}, label), ...lines.map((line) => el("dd", {}, el("bdi", {}, line)))];
}
