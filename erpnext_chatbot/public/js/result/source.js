import { el, icon } from "../dom.js";
import { desk_notes } from "./desk_link.js";
import { with_user_dates } from "./format.js";

export function source_name({ kind, name }) {
  if (kind === "search") return __("Search in {0}", [__(name)]);
  if (kind === "prepared") return __("Unsaved {0}", [__(name)]);
  if (kind === "analysis") return name ? __("Analysis of {0}", [__(name)]) : __("Calculation");
  if (kind === "file") return name;
  return kind === "report" ? __("{0} report", [__(name)]) : __(name);
}

/** How far a result's figures are known to mean what they seem to. The weakest comes first. */
export function bases() {
  return {
    unchecked: __("Meaning not checked, so read the source and its notes"),
    file: __("Read from a file, not checked against the books"),
    records: __("Taken from records, not tied to the ledger"),
    ledger: __("Tied to the ledger"),
  };
}

/** A reconciliation has the basis of its file, yet it is the very check against the books. */
export function basis_in_words(basis, kind) {
  if (basis === "file" && kind === "reconciliation")
    return __("Their side is from a file, ours from the ledger");
  return bases()[basis];
}

export function source_notes(source) {
  const { kind, basis, company, filters, notes, narrowed, statements = [] } = source;
  const facts = [
    [__("Company"), company ? [company] : []],
    [kind === "file" ? __("Details") : __("Filters"), filters.map((line) => without_handles(line, source))],
    [__("Notes"), notes.map((line) => without_handles(line, source))],
    [__("Basis"), basis ? [basis_in_words(basis, kind)] : []],
    [__("SQL"), statements],
    [__("In the desk"), desk_notes(source)],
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

/** A calculation names its inputs as the model knows them: r1, r2_items. */
function without_handles(line, { kind, inputs = [] }) {
  if (kind !== "analysis") return line;
  return line.replace(/(?<=^|[\s(])r(\d+)(?:_\w+)?(?=[\s)])/g, (handle, number, at) =>
    inputs.includes(handle) || line[at - 1] === "(" ? __("table {0}", [number]) : handle,
  );
}

function fact([label, lines]) {
  return [
    el("dt", {}, label),
    ...lines.map((line) => el("dd", {}, el("bdi", {}, label === __("SQL") ? line : with_user_dates(line)))),
  ];
}
