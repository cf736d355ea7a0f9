import { el, icon } from "../dom.js";

/** Gives the files that are dropped on `node` or pasted in it to `tray()`, which is null if the chat takes none. */
export function take_files(node, tray) {
  const words = el("strong", { dir: "auto" });
  const target = el("div", { class: "chatbot-drop", hidden: true }, icon("line-attachment"), words);
  node.append(target);

  const on_files = (type, act) =>
    node.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // The browser would open the file, and the desk may attach it to the open record.
      event.preventDefault();
      event.stopPropagation();
      act(event);
    });
  const invite = ({ dataTransfer }) => {
    dataTransfer.dropEffect = tray() ? "copy" : "none";
    words.textContent = tray()
      ? __("Drop a statement, price list, bill or order")
      : __("This chat takes no more files");
    target.hidden = false;
  };
  on_files("dragenter", invite);
  on_files("dragover", invite);
  on_files("dragleave", ({ relatedTarget }) => (target.hidden = !node.contains(relatedTarget)));
  on_files("drop", ({ dataTransfer }) => {
    target.hidden = true;
    hand_over(dataTransfer, tray());
  });
  node.addEventListener("paste", (event) => {
    if (!tray() || !is_of_files(event.clipboardData)) return;
    event.preventDefault();
    hand_over(event.clipboardData, tray());
  });
}

function hand_over({ items }, tray) {
  const given = [...items].filter(({ kind }) => kind === "file");
  const folders = given.filter((item) => item.webkitGetAsEntry()?.isDirectory);
  tray?.add(
    given.filter((item) => !folders.includes(item)).map((item) => item.getAsFile()),
    folders.map((item) => item.getAsFile().name),
  );
}

/** Cells copied from a spreadsheet come with a picture of themselves, and a copied file with its name as text. */
function is_of_files(clipboard) {
  const [files, text] = [[...clipboard.files], clipboard.getData("text/plain").trim()];
  return files.length > 0 && (!text || files.every(({ name }) => text.includes(name)));
}
