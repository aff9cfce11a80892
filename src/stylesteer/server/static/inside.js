// The view "Inside": what a sentence does to each style's neurons, and what they do to its rewrite.

import { ask } from "./api.js";
import { marked } from "./changes.js";
import { keep } from "./kept.js";

const byId = (id) => document.getElementById(id);
const maps = new Map(); // by query. They are large and hold no work of the user's, so the tab keeps none.
let shown = null;

export const action = "Look inside";

export async function run(request, signal, say, show) {
  const { pack, text } = request;
  const ranking = byId("ranking").value;
  const query = `neurons?${new URLSearchParams({ pack, ranking })}`;
  const words = await ask("excitation", { pack, text, ranking }, signal);
  say("Describing the neurons. The first time, this reads the pack's examples…");
  await mapOf(query, signal);
  show({ title: `${request.to}: ${text.slice(0, 80)}`, summary: "The words are coloured.", request, query, words, switched: [] });
}

async function mapOf(query, signal) {
  if (!maps.has(query)) maps.set(query, await ask(query, null, signal));
  return maps.get(query);
}

export function draw(result) {
  const { words } = (shown = result);
  let view = null;
  // `then` gets the map, once it is on the page.
  const withMap = async (then) => {
    try {
      const map = await mapOf(result.query);
      if (shown !== result) return;
      view ??= neuronView(map, (neuron) => switches(result, neuron, map.neurons));
      if (!view.node.isConnected) byId("neurons").replaceChildren(element("h3", "All neurons, by layer"), view.node);
      then?.(map);
    } catch (error) {
      if (shown === result) byId("neurons").replaceChildren(element("p.warning", `${error.message} Then click a word.`));
    }
  };

  const top = Math.max(2, ...words.flatMap(({ styles }) => Object.values(styles).map(({ level }) => level)));
  function button({ word, styles }, style, place) {
    const { level, neurons } = styles[style];
    const node = Object.assign(element("button", word), { type: "button", title: `level ${level}`, ariaLabel: `${word}, level ${level}` });
    // On a logarithmic scale, one very high word does not make the others pale.
    node.style.background = shade(place, Math.log1p(Math.max(level, 0)) / Math.log1p(top));
    const open = (map) => {
      const find = ([layer, index]) => map.neurons.filter((e) => e.style === style && e.layer === layer && e.index === index);
      view.open(`“${word}” has level ${level}. The “${style}” neurons that it excites most`, neurons.flatMap(find));
    };
    node.addEventListener("click", () => withMap(open));
    return node;
  }

  byId("top-level").textContent = top;
  byId("words").replaceChildren(
    ...Object.keys(words[0]?.styles ?? {}).flatMap((style, place) => [
      element("h3", `Neurons of the style “${style}”`),
      element("p.coloured", ...words.flatMap((word) => [word.before, button(word, style, place)])),
    ]),
  );
  byId("neurons").replaceChildren();
  byId("switched").replaceChildren(...result.switched.map(trial));
  withMap();
}

function switches(result, neuron, all) {
  const status = Object.assign(element("p"), { role: "status" });
  let latest;
  const control = (label, title, neurons) => {
    const node = Object.assign(element("button", label), { type: "button" });
    node.addEventListener("click", async () => {
      latest?.abort();
      const { signal } = (latest = new AbortController());
      status.replaceChildren("Rewriting…");
      try {
        const off = neurons.map(({ layer, index }) => [layer, index]);
        result.switched.unshift({ title, ...(await ask("switch", { ...result.request, off }, signal)) });
        keep();
        status.replaceChildren();
        if (shown !== result) return;
        byId("switched").prepend(trial(result.switched[0]));
        byId("switched").firstChild.scrollIntoView({ block: "nearest" });
      } catch (error) {
        if (signal.aborted) return;
        status.replaceChildren(element("span.reasons", error.message));
        if (byId("unlock").hidden) status.scrollIntoView({ block: "nearest" });
      }
    });
    return node;
  };
  const own = all.filter(({ style }) => style === neuron.style);
  const every = `all ${own.length} of “${neuron.style}”`;
  return element(
    "div.switches",
    element("h4", `What it does to the rewrite as “${result.request.to}”`),
    control("Switch it off", `With neuron ${neuron.index} of layer ${neuron.layer} switched off`, [neuron]),
    " ",
    control(`Switch off ${every}`, `With ${every} switched off`, own),
    status,
  );
}

function trial({ title, before, after, before_notes, after_notes }) {
  const version = (name, shown, notes) => [element("p", element("small", `${name}: `), ...shown), ...notes.map((note) => element("p.reasons", note))];
  return element(
    "div.switched",
    element("h4", title),
    ...version("As the model is (the method “prompt”)", marked(before, after, "del"), before_notes),
    ...version("Switched off", marked(after, before), after_notes),
    before === after ? element("p.notes", "The two are the same. That is usual: a model has many neurons for each job.") : "",
  );
}
