import { call } from "../api.js";
import { el } from "../dom.js";

// One list and one choice, for every chat on the page.
const shared = { models: [], chosen: null, loading: null };

/** Picks the model that is asked first. It shows only when the site has two or more. */
export class ModelPicker {
  constructor({ on_error }) {
    this.on_error = on_error;
    this.node = el("select", {
      class: "chatbot-model",
      title: __("AI model"),
      "aria-label": __("AI model"),
      hidden: true,
      onchange: () => this.choose(this.node.value),
    });
  }

  /** Never fails: without the list, questions go to the models in the site's order. */
  async load({ afresh = false } = {}) {
    if (afresh) shared.loading = null;
    shared.loading ??= call("list_models").then(
      (offer) => Object.assign(shared, offer),
      () => (shared.loading = null),
    );
    await shared.loading;
    this.draw();
  }

  /** A question's context, with the model that is picked now in place of any earlier one. */
  async added_to(context) {
    await shared.loading;
    return { ...context, model: shared.chosen ?? undefined };
  }

  choose(model) {
    shared.chosen = model;
    call("choose_model", { model }).catch(this.on_error);
  }

  draw() {
    const { models, chosen } = shared;
    this.node.hidden = models.length < 2;
    this.node.replaceChildren(...models.map((model) => el("option", { value: model }, label(model, models))));
    this.node.value = chosen ?? models[0];
  }
}

/** Without its provider, unless that is all that tells two apart. */
function label(model, models) {
  const short = (name) => name.split("/").pop();
  return models.some((other) => other !== model && short(other) === short(model)) ? model : short(model);
}
