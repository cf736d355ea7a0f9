import { el } from "../dom.js";

/** The site's own terms that the model was given for an answer. */
export function terms_used(terms) {
  return el(
    "div",
    { class: "chatbot-terms", role: "group", "aria-label": __("Site terms") },
    el("p", {}, el("bdi", {}, __("Site terms given to the model"))),
    el("dl", {}, terms.flatMap(definition)),
  );
}

function definition({ term, meaning, asked }) {
  const since = asked === "earlier" && el("i", {}, " ", el("bdi", {}, __("(from an earlier question)")));
  return [el("dt", {}, el("bdi", {}, term)), el("dd", {}, el("bdi", {}, meaning), since)];
}
