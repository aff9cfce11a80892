// The view "Rewrite": sentences as they arrive, and a choice for each.

import { listen } from "./api.js";
import { marked } from "./changes.js";

const byId = (id) => document.getElementById(id);
const LEFT = "no acceptable rewrite";

export async function rewrite(request, signal, say) {
  const options = { strength: +byId("strength").value, alternatives: +byId("alternatives").value };
  let parts = [];
  const chosen = [];
  const boxes = [];
  const choose = (place, text) => {
    chosen[place] = text;
    byId("whole").value = chosen.join("");
    byId("copied").textContent = "";
  };

  byId("sentences").replaceChildren();
  byId("result").hidden = true;

  let [done, count, leftAlone] = [0, 0, ""];
  const fates = { rewritten: 0, unchanged: 0, flagged: 0 };
  for await (const event of listen("sentences", { ...request, ...options, format: byId("format").value }, signal)) {
    if (event.error) throw new Error(event.error);
    if (event.parts) {
      [parts, leftAlone] = [event.parts, event.left_alone];
      parts.forEach((part, place) => {
        chosen[place] = part.source ?? part;
        if (part.source) boxes[place] = waiting(++count, part.source);
      });
      byId("whole").value = chosen.join("");
      byId("sentences").replaceChildren(...boxes.filter(Boolean));
      byId("result").hidden = false;
    } else {
      fill(boxes[event.part], parts[event.part].source, event, (text) => choose(event.part, text));
      fates[event.reasons.length ? "flagged" : event.versions[0] === parts[event.part].source ? "unchanged" : "rewritten"]++;
      done++;
    }
    say(`${done} of ${count} sentences done…`);
  }
  if (done < count) throw new Error("The server stopped before the last sentence.");
  const counts = Object.entries(fates).map(([fate, number]) => `${number} ${fate}`).join(", ");
  const said = count ? `${count} sentence${count === 1 ? "" : "s"}: ${counts}.` : "No sentence to rewrite.";
  return `${said} ${leftAlone}`.trimEnd();
}

function waiting(number, source) {
  return element("fieldset", element("legend", `Sentence ${number}`), element("span.waiting", source, " ", element("small", "(not rewritten yet)")));
}

function fill(box, source, { part, versions, reasons }, choose) {
  const option = (name, text, ...shown) => {
    const input = Object.assign(element("input"), { type: "radio", name: `part-${part}`, checked: text === versions[0] });
    input.addEventListener("change", () => choose(text));
    return element("label", input, element("span.version", ...shown), element("small", name));
  };
  const rewrites = versions
    .map((text, number) => text !== source && option(number ? "alternative" : "rewrite", text, ...marked(text, source)))
    .filter(Boolean);
  const original = option("original", source, ...marked(source, versions[0], "del"));
  box.replaceChildren(box.firstChild, ...rewrites, original);
  box.classList.toggle("flagged", reasons.length > 0);
  if (reasons.length) box.append(element("p.reasons", explained(reasons)));
  else if (versions[0] === source) box.append(element("small", "It already has this style."));
  choose(versions[0]);
}

function explained(reasons) {
  const causes = reasons.filter((reason) => reason !== LEFT).join("; ");
  return reasons.includes(LEFT) ? `Left as it was, since no rewrite passed the checks: ${causes}.` : `Check this one: ${causes}.`;
}

byId("strength").addEventListener("input", () => (byId("strength-shown").value = byId("strength").value));
byId("copy").addEventListener("click", async () => {
  byId("whole").select();
  // Browsers offer the clipboard only to a page from this machine, or over HTTPS.
  const copied = await navigator.clipboard?.writeText(byId("whole").value).then(() => true, () => false);
  byId("copied").textContent = copied || document.execCommand("copy") ? "Copied." : "Selected. Copy it with your keyboard.";
});
