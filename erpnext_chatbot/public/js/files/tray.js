import { ApiError, call, upload } from "../api.js";
import { el, icon_button } from "../dom.js";
import { Chip, size_in_words } from "./chip.js";

/**
 * The files in one chat's question box, which are uploaded as soon as they are added.
 * `session_id()` resolves to the chat that takes them, and `on_error(null)` withdraws what was reported.
 */
export class Tray {
  constructor({ session_id, on_add, on_change, on_error }) {
    Object.assign(this, { session_id, on_add, on_change, on_error, entries: [], queue: null });
    this.node = el("ul", { class: "chatbot-files", "aria-label": __("Files to send") });
    const chooser = el("input", { type: "file", multiple: true, hidden: true });
    chooser.addEventListener("change", () => {
      this.add([...chooser.files]);
      // Or choosing the same file again would be no change.
      chooser.value = "";
    });
    this.controls = [icon_button("line-attachment", __("Add files"), () => chooser.click()), chooser];
  }

  add(files, folders = []) {
    const refusals = folders.map((name) => __("{0} is a folder. Bring the files in it.", [name]));
    const refuse = (text) => this.on_error({ message: [...new Set([...refusals, text])].join("\n") });
    this.on_error(refusals.length ? { message: refusals.join("\n") } : null);
    // If this fails, the server still refuses what is past a limit.
    const limits = call("files.get_limits").catch(() => ({}));
    for (const file of files) {
      const entry = { file, id: null, stop: new AbortController() };
      entry.chip = new Chip(file, {
        on_remove: () => this.remove(entry),
        on_retry: () => {
          this.on_error(null);
          this.start(entry);
        },
      });
      entry.chip.draw("uploading");
      entry.done = limits.then((most) => {
        const refusal = past_a_limit(file, this.entries.indexOf(entry), most);
        if (!refusal) return this.start(entry);
        refuse(refusal);
        refusals.push(refusal);
        return this.remove(entry);
      });
      this.entries.push(entry);
      this.node.append(entry.chip.node);
    }
    this.on_change();
    this.on_add();
  }

  /** Uploads go one at a time, so that the chat numbers its files in the order of their chips. */
  start(entry) {
    entry.has_failed = false;
    entry.chip.draw("uploading");
    return (entry.done = this.queue = Promise.resolve(this.queue).then(() => this.upload(entry)));
  }

  async upload(entry) {
    const { file, chip, stop } = entry;
    if (stop.signal.aborted) return;
    try {
      const options = { signal: stop.signal, on_progress: (share) => chip.draw("uploading", share) };
      entry.session_id = await this.session_id();
      const kept = await upload(
        "erpnext_chatbot.api.files.upload",
        file,
        { session_id: entry.session_id },
        options,
      );
      entry.id = kept.id;
      chip.draw("uploaded");
    } catch (error) {
      if (stop.signal.aborted) return;
      entry.has_failed = true;
      chip.draw("failed");
      const message = __("{0} was not uploaded. {1}", [file.name, error.message]);
      this.on_error(new ApiError(message, error.status, error.type));
    }
  }

  /** Waits for these entries, and gives their `id` and `name`, or null if one failed or was removed. */
  async uploaded(entries) {
    for (const entry of entries) if (entry.has_failed) this.start(entry);
    for (const entry of entries) await entry.done;
    if (!entries.every((entry) => entry.id && this.entries.includes(entry))) return null;
    return entries.map(({ id, file }) => ({ id, name: file.name }));
  }

  /** Hides the chips while their question is on its way, and brings them back if it is refused. */
  set_sending(entries, is_sending) {
    for (const { chip } of entries) chip.node.hidden = is_sending;
  }

  forget(entries) {
    const had_focus = entries.some(({ chip }) => chip.node.contains(document.activeElement));
    for (const { chip } of entries) chip.node.remove();
    this.entries = this.entries.filter((entry) => !entries.includes(entry));
    if (had_focus) this.controls[0].focus();
    this.on_change();
  }

  remove(entry) {
    entry.stop.abort();
    this.forget([entry]);
    if (entry.has_failed) this.on_error(null);
    // A file that stays behind is never read, and is deleted with the chat.
    if (entry.id) call("files.remove", { session_id: entry.session_id, file_id: entry.id }).catch(() => null);
  }

  /** Empties the tray, and gives its files for another to `add`. */
  take() {
    const { entries } = this;
    for (const entry of entries) this.remove(entry);
    return entries.map(({ file }) => file);
  }
}

function past_a_limit({ name, size }, place, most) {
  if (size === 0) return __("{0} is empty.", [name]);
  if (size > most.bytes) {
    return __("{0} is larger than {1}. Bring a smaller file.", [name, size_in_words(most.bytes)]);
  }
  return (
    place >= most.files && __("{0} was left out. A question takes at most {1} files.", [name, most.files])
  );
}
