// The form that the three views share: its choices, which the tab keeps, and its limits.

import { keep, kept } from "./kept.js";

const byId = (id) => document.getElementById(id);
const TICKED = ["prompt", "sneuron", "vector"];
const chosen = (kept.form ??= {}); // by a control's id
let packs = [];

function fill(select, options, usual = 0) {
  select.replaceChildren(...options.map(({ name, label }) => new Option(label ?? name, name)));
  const place = options.findIndex(({ name }) => name === chosen[select.id]);
  select.selectedIndex = place < 0 ? usual : place;
}

export function offer(all = packs) {
  fill(byId("pack"), (packs = all));
  byId("pack-choice").hidden = packs.length === 1;
  const { styles, methods, rankings, default_method } = packs[byId("pack").selectedIndex];
  fill(byId("style"), styles.map((name) => ({ name })), styles.length - 1);
  const labels = { sneuron: "their activity (sneuron)", attribution: "their effect (attribution)" };
  fill(byId("ranking"), rankings.map((name) => ({ name, label: labels[name] })));
  byId("ranking-choice").hidden = rankings.length === 1;
  const boxes = methods.map(({ name, about }) => {
    const [id, isDefault] = [`method-${name}`, name === default_method];
    const title = isDefault ? `the default, which Rewrite uses: ${about}` : about;
    const checked = chosen[id] ?? (isDefault || TICKED.includes(name));
    const input = Object.assign(element("input"), { type: "checkbox", id, value: name, checked, title });
    return element("label", input, element("span", name, " ", element("small", title)));
  });
  byId("methods").lastElementChild.replaceChildren(...boxes);
  byId("ask").hidden = false;
}

// Checked here, since a very long text would meet the server's limit on bytes before its own.
export function requested(view) {
  const { value: text, dataset } = byId("text");
  if (!text.trim()) throw new Error("Type or paste some text first.");
  const isMarkup = ["markdown", "html"].includes(byId("format").value);
  const [length, longest] = [[...text].length, view !== "rewrite" ? +dataset.longestSentence : isMarkup ? Infinity : +dataset.longestText];
  if (length > longest) {
    const advice = view === "rewrite" ? "Rewrite it in parts." : "Give it one sentence, or use Rewrite.";
    throw new Error(`This view takes up to ${longest.toLocaleString("en")} characters, and your text has ${length.toLocaleString("en")}. ${advice}`);
  }
  return { pack: byId("pack").value, to: byId("style").value, text };
}

const showStrength = () => (byId("strength-shown").value = byId("strength").value);
for (const id of ["text", "strength", "alternatives", "format"]) byId(id).value = chosen[id] ?? byId(id).value;
showStrength();

byId("ask").addEventListener("input", ({ target }) => {
  chosen[target.id] = target.type === "checkbox" ? target.checked : target.value;
  keep();
  showStrength();
  if (target.id === "pack") offer();
});
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("ask").requestSubmit();
});
