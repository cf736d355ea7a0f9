import { el, notice } from "../dom.js";

/** What goes above a file's table: its own text above the header, and what the user must still settle. */
export function above_table({ heading = [], question }) {
  const lines = heading.map((line) => el("p", { dir: "auto" }, line));
  return el(
    "div",
    { class: "chatbot-file-heading", hidden: lines.length === 0 && !question },
    lines,
    question && notice("warning", question),
  );
}

/** The handles of one chat's results that rest on a file. Give it every result, in order. */
export class FromFiles extends Set {
  note(results = []) {
    for (const { id, source } of results) {
      const has_such_input = source.inputs?.some((input) => this.has(input.split("_")[0]));
      if (has_such_input || ["file", "reconciliation"].includes(source.kind)) this.add(id);
    }
  }
}
