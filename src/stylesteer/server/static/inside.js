// The view "Inside": what a sentence does to each style's neurons, and what they do to its rewrite.

import { ask } from "./api.js";
import { marked } from "./changes.js";

const byId = (id) => document.getElementById(id);
const maps = new Map(); // by query

export async function inside(request, signal, say) {
  const { pack, text } = request;
  const ranking = byId("ranking").value;
  const query = `neurons?${new URLSearchParams({ pack, ranking })}`;
  byId("words").replaceChildren();
  byId("neurons").replaceChildren();
  const words = await ask("excitation", { pack, text, ranking }, signal);
  say("Describing the neurons. The first time, this reads the pack's examples…");
  if (!maps.has(query)) maps.set(query, await ask(query, null, signal));
  const map = maps.get(query);
  const view = neuronView(map, (neuron) => switches(request, neuron, map.neurons));
  byId("neurons").replaceChildren(element("h3", "All neurons, by layer"), view.node);
  const note = "A darker word excites that style's neurons more. Click a word to see the neurons that it excites most.";
  byId("words").replaceChildren(
    element("p.notes", note),
    ...map.rows.flatMap(({ style }, place) => [
      element("h3", `Neurons of the style “${style}”`),
      element("p.coloured", ...words.flatMap((word) => [word.before, button(word, style, place, map, view)])),
    ]),
  );
  return "Done.";
}

function button({ word, styles }, style, place, map, view) {
  const { level, neurons } = styles[style];
  const node = Object.assign(element("button", word), { type: "button", title: `level ${level}` });
  node.setAttribute("aria-label", `${word}, level ${level}`);
  node.style.background = shade(place, level / 2);
  const find = ([layer, index]) => map.neurons.find((e) => e.style === style && e.layer === layer && e.index === index);
  node.addEventListener("click", () => view.open(`The “${style}” neurons that “${word}” excites most`, neurons.map(find)));
  return node;
}

function switches(request, neuron, all) {
  const result = element("div.switched");
  result.setAttribute("role", "status");
  let latest;
  const control = (label, neurons) => {
    const node = Object.assign(element("button", label), { type: "button" });
    node.addEventListener("click", async () => {
      latest?.abort();
      const { signal } = (latest = new AbortController());
      result.replaceChildren("Rewriting…");
      try {
        const off = neurons.map(({ layer, index }) => [layer, index]);
        const { before, after } = await ask("switch", { ...request, off }, signal);
        result.replaceChildren(
          element("p", element("small", "As the model is: "), ...marked(before, after, "del")),
          element("p", element("small", `With ${off.length} switched off: `), ...marked(after, before)),
          before === after ? element("p.notes", "The rewrite did not change. That is usual: a model has many neurons for each job.") : "",
        );
      } catch (error) {
        if (!signal.aborted) result.replaceChildren(element("p.warning", error.message));
      }
    });
    return node;
  };
  const own = all.filter(({ style }) => style === neuron.style);
  return element(
    "div",
    element("h4", `What it does to the rewrite as “${request.to}”`),
    control("Switch it off", [neuron]),
    " ",
    control(`Switch off all ${own.length} of “${neuron.style}”`, own),
    result,
  );
}
