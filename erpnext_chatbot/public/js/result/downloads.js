import { download } from "../api.js";
import { button, el } from "../dom.js";

export function downloads(address, show_error) {
  const label = el("span", { role: "status" }, __("Download"));
  const buttons = [button(__("CSV"), () => save("csv")), button(__("Excel"), () => save("xlsx"))];
  let busy = false;

  function set_busy(value) {
    busy = value;
    label.textContent = busy ? __("Preparing the file") : __("Download");
    for (const each of buttons) each.ariaDisabled = busy;
  }

  async function save(file_format) {
    if (busy) return;
    set_busy(true);
    show_error(null);
    try {
      await download("export_result", { ...address, file_format });
    } catch (error) {
      show_error(error.message);
    }
    set_busy(false);
  }

  return el(
    "div",
    { class: "chatbot-downloads", role: "group", "aria-label": __("Download") },
    label,
    buttons,
  );
}
