import { call } from "../api.js";
import { button, el, icon, notice } from "../dom.js";
import { lock_words } from "../party/lock.js";
import { pin_row } from "../pins/pin_row.js";

const ICONS = {
  sales: "line-chart",
  purchases: "line-chart",
  receivables: "line-overdue",
  payables: "line-overdue",
  profit: "line-payments",
  stock_value: "line-tiles",
  check_books: "line-success",
};

/**
 * What an empty chat shows: the user's pins, and starter questions that they can run.
 * A chat with a `lock` shows the pins only on request, since their titles may name other parties.
 * `point_at(pin)` marks one pin and gives it the focus, ready to run.
 */
export function welcome({ chat, on_ask }) {
  const body = el("div", { class: "chatbot-start-body" });
  const scope = el(
    "p",
    { dir: "auto" },
    __("Answers come from the records that you may see, and show their source. Only you can save changes."),
  );
  const reveal = button("", () => show_pins(!with_pins), "chatbot-reveal");
  reveal.hidden = true;
  let with_pins = false;
  let in_sight = false;
  let latest = 0;
  let drawn = null;
  let wanted = null;

  function point_at(pin) {
    [wanted, drawn] = [pin, null];
    if (in_sight) load();
  }

  function mark_wanted() {
    const row = [...body.querySelectorAll(".chatbot-pin")].find((each) => each.dataset.pin === wanted);
    wanted = null;
    if (!row) {
      const gone = notice(
        "warning",
        __("This pinned question does not exist, or is no longer shared with you."),
      );
      body.prepend(el("div", { role: "alert" }, gone));
      return;
    }
    row.classList.add("chatbot-pin-wanted");
    row.querySelector(".chatbot-pin-run").focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }

  function show_pins(shown) {
    with_pins = shown;
    reveal.textContent = shown ? __("Hide pinned questions") : __("Show pinned questions");
    if (chat.lock && !shown) {
      for (const list of body.querySelectorAll(".chatbot-pins")) list.parentNode.remove();
      drawn = null;
    }
    if (in_sight) load();
  }

  async function load() {
    const own = ++latest;
    reveal.hidden = !chat.lock;
    if (chat.lock) {
      const { scope: reach, aliases } = lock_words(chat.lock);
      scope.textContent = `${reach} ${aliases}`;
    }
    try {
      const overview = await call(
        "pins.overview",
        chat.lock ? { session_id: chat.session_id, with_pins } : {},
      );
      // Drawing the same again would take the focus away.
      if (own !== latest || drawn === JSON.stringify(overview)) return;
      drawn = JSON.stringify(overview);
      body.replaceChildren(...sections(overview, on_ask, chat.lock ? null : load).filter(Boolean));
      if (wanted) mark_wanted();
    } catch (error) {
      drawn = null;
      body.replaceChildren(notice("quiet", error.message, button(__("Try again"), load)));
    }
  }

  const node = el(
    "div",
    { class: "chatbot-start" },
    el(
      "div",
      { class: "chatbot-start-head" },
      el("div", { class: "chatbot-start-mark" }, icon("line-chat-alt")),
      el("h2", { dir: "auto" }, __("What would you like to know?")),
      scope,
      el("p", { dir: "auto" }, __("You can also bring a statement, price list, bill or order.")),
    ),
    body,
    reveal,
  );
  // Every chat has a welcome, few show it, and the pins may have changed since it last was in sight.
  new window.IntersectionObserver((entries) => {
    in_sight = entries.at(-1).isIntersecting;
    // The mark on a pin, or the word that it has gone, is for one visit.
    if (!in_sight && body.querySelector(".chatbot-pin-wanted, [role=alert]")) drawn = null;
    show_pins(false);
  }).observe(node);
  return { node, point_at };
}

function sections({ starters, pins, roles, can_email, has_model, is_admin }, on_ask, on_change) {
  const row = (pin) => {
    const on_run = () => on_ask(pin.title, { saved: { pin: pin.pin } });
    return pin_row(pin, { roles, can_email, on_run, on_change });
  };
  const card = ({ key, question, measure }) => {
    const onclick = () => on_ask(question, { saved: { starter: key } });
    const content = [icon(ICONS[measure] ?? "line-inbox"), el("bdi", {}, question)];
    return el("li", {}, el("button", { type: "button", onclick }, content));
  };
  return [
    !has_model && setup_hint(is_admin),
    section(__("Your pinned questions"), "chatbot-pins", pins.filter((pin) => !pin.approved_by).map(row)),
    section(__("Approved questions"), "chatbot-pins", pins.filter((pin) => pin.approved_by).map(row)),
    section(__("Starter questions"), "chatbot-starters", starters.map(card)),
    !pins.length &&
      !starters.length &&
      el(
        "p",
        { class: "chatbot-start-none", dir: "auto" },
        __("Starter questions appear here if your roles cover sales, purchases, stock or accounts."),
      ),
  ];
}

function section(label, style, items) {
  if (!items.length) return null;
  return el("section", { "aria-label": label }, el("h3", {}, label), el("ul", { class: style }, items));
}

function setup_hint(is_admin) {
  const command = `bench --site ${frappe.boot.sitename ?? "SITE"} set-config gemini_api_key YOUR_KEY`;
  const advice = is_admin
    ? __("To answer typed questions, add a Gemini API key to Site Config:")
    : __("For the rest, ask your administrator.");
  return el(
    "div",
    { class: "chatbot-setup", role: "note" },
    icon("line-settings"),
    el(
      "div",
      {},
      el("strong", { dir: "auto" }, __("No AI model is set up yet")),
      el(
        "p",
        { dir: "auto" },
        __("Starter and pinned questions, spreadsheets and e-invoices work without one."),
        " ",
        advice,
      ),
      is_admin && el("code", { dir: "ltr" }, command),
    ),
  );
}
