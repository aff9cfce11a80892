// The view "Rewrite": sentences as they arrive, a choice for each, and the whole text to edit.
//
// Each part of a result has its `text` as it now stands. A sentence also has its `source`, then its
// `versions` once it is done, and the `edit` that the user last made of it.

import { listen } from "./api.js";
import { marked } from "./changes.js";
import { retyped } from "./edits.js";
import { keep } from "./kept.js";

const byId = (id) => document.getElementById(id);
let parts = []; // of the result that is shown
let boxes = []; // by a sentence's place among them

export const action = "Rewrite";

export async function run(request, signal, say, show) {
  const [strength, alternatives, format] = [+byId("strength").value, +byId("alternatives").value, byId("format").value];
  const result = { title: `${request.to}, strength ${strength}: ${request.text.slice(0, 80)}` };
  const fates = { rewritten: 0, unchanged: 0, flagged: 0 };
  let [done, count, leftAlone] = [0, null, ""];
  for await (const event of listen("sentences", { ...request, strength, alternatives, format }, signal)) {
    if (event.error) throw new Error(event.error);
    if (event.parts) {
      result.parts = event.parts.map((part) => ({ source: part.source, text: part.source ?? part }));
      [count, leftAlone] = [result.parts.filter(({ source }) => source).length, event.left_alone];
      if (!count) show(result);
    } else {
      if (!done++) show(result);
      const part = Object.assign(result.parts[event.part], { versions: event.versions, note: event.note });
      fates[part.note ? "flagged" : part.versions[0] === part.source ? "unchanged" : "rewritten"]++;
      if (part.edit === undefined) choose(event.part, part.versions[0]);
      fill(event.part);
    }
    const counts = Object.entries(fates).map(([fate, number]) => `${number} ${fate}`).join(", ");
    const all = `${count} sentence${count === 1 ? "" : "s"}`;
    const said = done < count ? `${done} of ${all} done.` : count ? `${all}: ${counts}.` : "No sentence to rewrite.";
    result.summary = `${said} ${leftAlone}`.trimEnd();
    say(`${done} of ${all} done…`);
  }
  if (done !== count) throw new Error("The server stopped before the last sentence.");
}

export function draw(result) {
  let number = 0;
  parts = result.parts;
  boxes = parts.map(({ source }) => source && element("fieldset", element("legend", `Sentence ${++number}`)));
  boxes.forEach((box, place) => box && fill(place));
  byId("sentences").replaceChildren(...boxes.filter(Boolean));
  byId("whole").value = parts.map(({ text }) => text).join("");
  changed();
}

function fill(place) {
  const [{ source, text, versions = [], note, edit }, box] = [parts[place], boxes[place]];
  const option = (name, own, ...shown) => {
    const input = Object.assign(element("input"), { type: "radio", name: `part-${place}`, checked: own === text });
    input.addEventListener("change", () => choose(place, own));
    return element("label", input, element("span.version", ...shown), element("small", name));
  };
  const rewrites = versions.map((own, number) => own !== source && option(number ? "alternative" : "rewrite", own, ...marked(own, source)));
  const original = option("original", source, ...marked(source, versions[0] ?? source, "del"));
  const edited = ![undefined, source, ...versions].includes(edit) && option("your edit", edit, edit || element("small", "(removed)"));
  box.replaceChildren(box.firstChild, ...[...rewrites, original, edited].filter(Boolean));
  box.classList.toggle("flagged", Boolean(note));
  if (note) box.append(element("p.reasons", note));
  else if (!versions.length) box.append(element("small", "Not rewritten yet."));
  else if (versions[0] === source) box.append(element("small", "It already has this style."));
}

function choose(place, text) {
  const start = parts.slice(0, place).reduce((sum, part) => sum + part.text.length, 0);
  // This leaves the caret in place for someone who types while sentences arrive.
  byId("whole").setRangeText(text, start, start + parts[place].text.length, "preserve");
  parts[place].text = text;
  changed();
}

function changed() {
  byId("copied").textContent = "";
  keep();
}

byId("whole").addEventListener("input", () => {
  const texts = retyped(parts.map(({ text }) => text), byId("whole").value, (place) => boxes[place]);
  texts.forEach((text, place) => {
    if (text === parts[place].text) return;
    Object.assign(parts[place], { text, edit: text });
    if (boxes[place]) fill(place);
  });
  changed();
});
byId("copy").addEventListener("click", async () => {
  const text = byId("whole").value;
  byId("whole").select();
  // Browsers offer the clipboard only to a page from this machine, or over HTTPS.
  const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  if (text !== byId("whole").value) return;
  byId("copied").textContent = copied || document.execCommand("copy") ? "Copied." : "Selected. Copy it with your keyboard.";
});
