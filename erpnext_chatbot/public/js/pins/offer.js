import { call } from "../api.js";
import { button, el, icon, notice } from "../dom.js";
import { alert_fields, takes_value } from "./alert_fields.js";
import { form_dialog } from "./form.js";
import { alert_pause } from "./pauses.js";
import { ask_to_alert } from "./pin_dialogs.js";
import { pin_fields, period_words } from "./pin_fields.js";
import { as_typed } from "./typed_number.js";

/** Draws a card in each slot where an answer offers an alert. A repeated offer gets none. */
export function show_offers(article, session_id, seq) {
  const seen = new Set();
  for (const slot of article.querySelectorAll("[data-offer]")) {
    const offer = Number(slot.dataset.offer);
    if (seen.has(offer)) slot.remove();
    else slot.replaceWith(new OfferCard({ session_id, seq, offer }).node);
    seen.add(offer);
  }
}

class OfferCard {
  constructor(which) {
    this.which = which;
    this.error = el("div", { role: "alert" });
    const attributes = { class: "chatbot-offer", role: "group", "aria-label": __("Alert"), tabindex: -1 };
    this.node = el("div", attributes);
    this.draw(__("Loading"));
    this.load();
  }

  async load() {
    try {
      this.show(await call("offers.preview", this.which));
    } catch (error) {
      const again = error.is_temporary && button(__("Try again"), () => this.load());
      const title = again ? __("The alert could not be loaded") : __("No alert can be set here");
      this.draw(title, line(error.message), again && actions(again));
    }
  }

  show(offer) {
    this.node.classList.toggle("chatbot-offer-set", Boolean(offer.pin?.alert && !offer.pin.alert.paused));
    if (offer.pin) this.show_pin(offer);
    else this.show_offer(offer);
  }

  show_offer(offer) {
    const { alert, steps, periods } = offer;
    const lacks_email = alert.channel === "email" && !offer.can_email;
    if (lacks_email) alert.channel = "desk";
    const dates = periods.map((period) => period_words(period, period.chosen));
    const is_whole = alert.condition && (alert.value || !takes_value(alert.condition));
    const change = (label, style) =>
      placed(
        button(label, () => this.ask_to_change(offer), style),
        this.which,
      );
    this.draw(
      __("No alert is set yet"),
      line(is_whole ? when(offer) : __("Choose when you want to be told."), "chatbot-offer-when"),
      el(
        "dl",
        {},
        fact(
          __("Watches"),
          steps.map((about) => about.join(" · ")),
        ),
        fact(__("Period"), dates.length > 0 ? dates : [__("As it stands at each check")]),
        fact(__("Checks"), [alert.frequency === "hourly" ? __("Every hour") : __("Every day")]),
        fact(__("Arrives by"), [alert.channel === "email" ? __("Email") : __("Desk notification")]),
      ),
      lacks_email && line(__("This site cannot send email."), "chatbot-offer-note"),
      is_whole
        ? actions(
            button(__("Set alert"), () => this.confirm(alert), "btn-primary"),
            change(__("Change first")),
          )
        : actions(change(__("Set up alert"), "btn-primary")),
    );
  }

  show_pin({ pin }) {
    const change = button(__("Change alert"), () => ask_to_alert(pin, () => this.load()));
    const pause = alert_pause(pin);
    this.draw(
      pin.alert ? __("Alert set") : __("This alert was removed"),
      pin.alert && line(pin.alert.words, "chatbot-offer-when"),
      pause && notice("warning", pause),
      line(__("Your pinned question: {0}", [pin.title]), "chatbot-offer-note"),
      actions(placed(change, this.which)),
    );
  }

  async confirm(alert) {
    if (this.is_saving) return;
    this.is_saving = true;
    this.error.replaceChildren();
    await this.accept({ alert }).catch((error) => this.error.replaceChildren(notice("error", error.message)));
    this.is_saving = false;
  }

  ask_to_change(offer) {
    const alert = alert_fields(offer, offer.alert, { is_optional: false });
    const pin = pin_fields(offer, alert.node);
    form_dialog({
      title: __("Set an alert"),
      action: __("Set alert"),
      content: pin.node,
      save: () => this.accept({ ...pin.read(), alert: alert.read() }),
    });
  }

  async accept(choices) {
    this.show(await call("offers.accept", { ...this.which, ...choices }));
  }

  draw(title, ...parts) {
    // The button that was pressed is about to go, and would take the focus with it.
    if (this.node.contains(document.activeElement)) this.node.focus({ preventScroll: true });
    const head = el("div", { class: "chatbot-offer-head" }, icon("line-notifications"), title);
    this.error.replaceChildren();
    this.node.replaceChildren(head, ...parts.filter(Boolean), this.error);
  }
}

function when({ alert, figures }) {
  if (alert.condition === "has_rows") return __("Tell me when this has rows.");
  if (alert.condition === "new_rows") return __("Tell me when new rows appear.");
  const { label, unit } = figures.find(({ key }) => key === alert.figure);
  const words = [label, unit ? `${as_typed(alert.value)}\u00a0${__(unit)}` : as_typed(alert.value)];
  return alert.condition === "above"
    ? __("Tell me when {0} goes above {1}.", words)
    : __("Tell me when {0} falls below {1}.", words);
}

function line(text, style) {
  return el("div", { class: style, dir: "auto" }, text);
}

function fact(label, texts) {
  return [
    el("dt", {}, label),
    el(
      "dd",
      {},
      texts.map((text) => line(text)),
    ),
  ];
}

function actions(...buttons) {
  return el("div", { class: "chatbot-offer-actions" }, buttons);
}

function placed(control, { seq, offer }) {
  control.dataset.place = `offer ${seq} ${offer}`;
  return control;
}
