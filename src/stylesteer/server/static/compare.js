// The view "Compare": one sentence under several methods.

import { ask } from "./api.js";
import { marked } from "./changes.js";

const byId = (id) => document.getElementById(id);
const TICKED = ["prompt", "sneuron", "vector"];

// The last of `methods` is the pack's default.
export function offer(methods) {
  const labels = methods.map(({ name, about }, place) => {
    const checked = TICKED.includes(name) || place === methods.length - 1;
    const input = Object.assign(element("input"), { type: "checkbox", value: name, checked, title: about });
    return element("label", input, element("span", name, " ", element("small", about)));
  });
  byId("methods").lastElementChild.replaceChildren(...labels);
}

export async function compare(request, signal, say) {
  const ticked = [...byId("methods").querySelectorAll("input:checked")];
  if (!ticked.length) throw new Error("Tick at least one method.");
  byId("compared").replaceChildren();
  for (const { value, title } of ticked) {
    say(`Running ${value}…`);
    const [result] = (await ask("compare", { ...request, methods: [value] }, signal)).results;
    byId("compared").append(row(result, title));
    byId("scores-explained").hidden = false;
  }
  return "Done.";
}

function row({ method, input, output, flag, scores }, about) {
  const shown = { Style: scores.style_probability, Meaning: scores.meaning, Fluency: scores.fluency, Faithful: scores.faithful };
  const figures = Object.entries(shown).map(([name, value]) =>
    element("span", `${name} `, element("b", value == null ? "n/a" : (100 * value).toFixed(0))),
  );
  return element(
    "div.compared",
    element("h3", `${method} `, element("small", about)),
    element("p.output", ...marked(output, input)),
    element("p.scores", ...figures),
    flag ? element("p.reasons", `Flagged: ${flag.replace(/^sentence 1 \(“[^“”]*”\): /, "")}`) : "",
  );
}
