import { download } from "../api.js";
import { el, icon, icon_button, notice } from "../dom.js";
import { number } from "../result/format.js";

/** A file in the question box. */
export class Chip {
  constructor(file, { on_remove, on_retry }) {
    this.size = size_in_words(file.size);
    this.detail = el("bdi", { class: "chatbot-file-size" });
    this.bar = el("progress", { max: 1, "aria-label": __("Uploading {0}", [file.name]) });
    this.retry = icon_button("line-reload", __("Upload {0} again", [file.name]), on_retry);
    this.node = el(
      "li",
      { class: "chatbot-file" },
      icon("line-filetype"),
      name_of(file),
      this.detail,
      this.retry,
      icon_button("line-close", __("Remove {0}", [file.name]), on_remove),
      this.bar,
    );
  }

  /** `state` is "uploading", "uploaded" or "failed". */
  draw(state, share = 0) {
    this.node.dataset.state = state;
    this.detail.textContent = state === "failed" ? __("Not uploaded") : this.size;
    this.retry.hidden = state !== "failed";
    this.bar.hidden = state !== "uploading";
    this.bar.value = share;
  }
}

/** The files of a question that was sent. Each is a button that downloads it. */
export function sent_files(files, session_id) {
  const error = el("div", { role: "alert" });
  const save = (file) => {
    error.replaceChildren();
    download("files.download", { session_id, file_id: file.id }).catch(({ message }) =>
      error.replaceChildren(notice("error", message)),
    );
  };
  const item = (file) =>
    el(
      "li",
      {},
      el(
        "button",
        {
          type: "button",
          class: "chatbot-file",
          "aria-label": __("Download {0}", [file.name]),
          onclick: () => save(file),
        },
        icon("line-filetype"),
        name_of(file),
      ),
    );
  return [el("ul", { class: "chatbot-files", "aria-label": __("Files") }, files.map(item)), error];
}

export function size_in_words(bytes) {
  if (bytes < 2 ** 20) return __("{0} KB", [number(Math.ceil(bytes / 2 ** 10), 0)]);
  const megabytes = Math.round((bytes / 2 ** 20) * 10) / 10;
  return __("{0} MB", [number(megabytes, Number.isInteger(megabytes) ? 0 : 1)]);
}

/** A long name is cut in the middle, since files often differ only in their last words and their ending. */
function name_of({ name }) {
  const [, start, end] = name.match(/^(.*?)(.{0,10})$/su);
  // Text that runs right to left cannot be put together from two boxes.
  const parts = /^[\p{scx=Latin}\P{L}]*$/u.test(name) ? [start, end] : [name];
  return el(
    "span",
    { class: "chatbot-file-name", title: name, dir: "auto" },
    parts.map((part) => el("span", {}, part)),
  );
}
