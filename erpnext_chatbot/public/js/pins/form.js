import { el, notice } from "../dom.js";

export const TITLE_LENGTH = 140;

/** Shows a desk dialog. `close()` settles once it has gone, and the focus is back where it was. */
export function show_dialog(options, body) {
  const opener = document.activeElement;
  const chat = opener?.closest(".chatbot");
  const dialog = new frappe.ui.Dialog(options);
  const [shown, hidden] = ["shown", "hidden"].map(
    (event) => new Promise((resolve) => dialog.$wrapper.one(`${event}.bs.modal`, resolve)),
  );
  // The desk takes the focus once the dialog has slid in, also from a user who is already typing.
  let focused;
  body.addEventListener("focusin", ({ target }) => (focused = target));
  shown.then(() => (focused ?? body.querySelector("input, select"))?.focus());
  hidden.then(() => {
    dialog.$wrapper.remove();
    // Saving may have drawn the opener anew, and its successor has the same `data-place`.
    const successor = chat?.querySelector(`[data-place="${opener.dataset.place}"]`);
    (successor ?? opener)?.focus();
  });
  dialog.$wrapper.attr({ role: "dialog", "aria-label": options.title });
  dialog.$body.append(body);
  dialog.show();
  // Bootstrap ignores a request to hide while the dialog is still sliding in.
  return { dialog, close: () => shown.then(() => dialog.hide()).then(() => hidden) };
}

/** A desk dialog around `content`. It stays open, with the reason, if `save` throws. */
export function form_dialog({ title, action, content, save, danger = false }) {
  const error = el("div", { role: "alert" });
  let saving = false;
  const submit = async () => {
    if (saving) return;
    saving = true;
    error.replaceChildren();
    try {
      await save();
      close();
    } catch (failure) {
      error.replaceChildren(notice("error", failure.message));
      saving = false;
    }
  };
  const options = {
    title,
    primary_action_label: action,
    primary_action: submit,
    secondary_action_label: __("Cancel"),
    secondary_action: () => dialog.hide(),
  };
  const onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing && event.target.type === "text") submit();
  };
  const body = el("div", { class: "chatbot-pin-form", onkeydown }, content, error);
  const { dialog, close } = show_dialog(options, body);
  if (danger) dialog.get_primary_btn().removeClass("btn-primary").addClass("btn-danger");
}

/** For a dialog that could not be opened. */
export function show_failure(error) {
  frappe.show_alert({ message: frappe.utils.escape_html(error.message), indicator: "red" });
}

export function field(label, control) {
  return el("label", { class: "chatbot-pin-field" }, el("span", {}, label), control);
}

export function title_input(value) {
  return el("input", { type: "text", class: "form-control", value, maxlength: TITLE_LENGTH, dir: "auto" });
}

/** `options` are pairs of a value and its label. */
export function select(options, chosen) {
  return el(
    "select",
    { class: "form-control" },
    options.map(([value, label]) => el("option", { value, selected: value === chosen }, label)),
  );
}

export function hint(text) {
  return el("p", { class: "chatbot-pin-hint", dir: "auto" }, text);
}

/** Each step is its name, and then the lines of its source. */
export function step_list(label, steps) {
  const items = steps.map(([name, ...lines]) =>
    el("li", {}, el("bdi", {}, name), el("span", { dir: "auto" }, lines.join(" · "))),
  );
  return el("div", { class: "chatbot-pin-field" }, el("span", {}, label), el("ul", {}, items));
}
