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
