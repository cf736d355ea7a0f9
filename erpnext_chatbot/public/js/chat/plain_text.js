/** An answer as text to paste elsewhere. The warning about unverified figures goes with it. */
export function plain_text({ html, unverified = [] }) {
  // A parsed document runs and loads nothing.
  const { body } = new DOMParser().parseFromString(html, "text/html");
  const blocks = [...body.children].map((node) => block(node).trim());
  if (unverified.length > 0) blocks.push(__("Not verified: {0}", [unverified.join("; ")]));
  return blocks.filter(Boolean).join("\n\n");
}

function block(node) {
  if (node.matches("[data-offer]"))
    return __("An alert is offered here. It runs only if confirmed in the chat.");
  if (node.matches("table")) {
    return [...node.rows].map((row) => [...row.cells].map((cell) => cell.textContent).join("\t")).join("\n");
  }
  if (node.matches("ul, ol")) {
    const mark = (at) => (node.matches("ol") ? `${node.start + at}.` : "-");
    return [...node.children].map((item, at) => `${mark(at)} ${list_item(item)}`).join("\n");
  }
  return node.textContent;
}

function list_item(item) {
  const parts = [...item.childNodes].map((node) =>
    node.matches?.("ul, ol") ? block(node) : node.textContent,
  );
  return parts.join("").trim().replace(/\n+/g, "\n  ");
}
