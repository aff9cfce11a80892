// The view "Compare": one sentence under several methods.

import { ask } from "./api.js";
import { marked } from "./changes.js";

const byId = (id) => document.getElementById(id);

export const action = "Compare";

export async function run(request, signal, say, show) {
  const ticked = [...byId("methods").querySelectorAll("input:checked")];
  if (!ticked.length) throw new Error("Tick at least one method.");
  const result = { title: `${request.to}: ${request.text.slice(0, 80)}`, rows: [] };
  for (const { value, title } of ticked) {
    say(`Running ${value}…`);
    const [made] = (await ask("compare", { ...request, methods: [value] }, signal)).results;
    const done = result.rows.push({ ...made, about: title });
    result.summary = `${done} of ${ticked.length} method${ticked.length === 1 ? "" : "s"} done.`;
    (done === 1 ? show : draw)(result);
  }
}

export function draw({ rows }) {
  byId("compared").replaceChildren(element("p.notes", `The original: ${rows[0].input}`), ...rows.map(row));
}

function row({ method, about, input, output, scores, why_zero, notes }) {
  const shown = { Style: scores.style_probability, Meaning: scores.meaning, Fluency: scores.fluency, Faithful: scores.faithful };
  const figures = Object.entries(shown).map(([name, value]) =>
    element("span", `${name} `, element("b", value == null ? "n/a" : Math.round(100 * value))),
  );
  if (why_zero) figures.at(-1).append(`: ${why_zero}.`);
  return element(
    "div.compared",
    element("h3", `${method} `, element("small", about)),
    element("p.output", ...marked(output, input), output === input ? element("small", " (unchanged)") : ""),
    element("p.scores", ...figures),
    ...notes.map((note) => element("p.reasons", note)),
  );
}
