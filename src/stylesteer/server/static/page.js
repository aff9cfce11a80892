// What the three views share: the form, the packs, and one request at a time.

import { ask, secret } from "./api.js";
import { compare, offer } from "./compare.js";
import { inside } from "./inside.js";
import { rewrite } from "./rewrite.js";

const byId = (id) => document.getElementById(id);
const VIEWS = {
  rewrite: { action: "Rewrite", run: rewrite },
  compare: { action: "Compare", run: compare },
  inside: { action: "Look inside", run: inside },
};
let packs = [];
let running = null;

const view = () => Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "rewrite";
const say = (text) => (byId("status").textContent = text);
const fill = (select, names) => select.replaceChildren(...names.map((name) => new Option(name, name)));

function complain(error) {
  const unreachable = error instanceof TypeError;
  byId("error").hidden = !error;
  byId("error").textContent = unreachable ? "The server cannot be reached. Is it still running?" : (error?.message ?? "");
}

function showView() {
  for (const node of document.querySelectorAll("[data-view]")) node.hidden = node.dataset.view !== view();
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${view()}` ? "page" : null;
  byId("go").textContent = VIEWS[view()].action;
  complain(null);
}

function showPack() {
  const { styles, methods, rankings } = packs[byId("pack").selectedIndex];
  fill(byId("style"), styles);
  byId("style").selectedIndex = styles.length - 1;
  offer(methods);
  fill(byId("ranking"), rankings);
  byId("ranking-choice").hidden = rankings.length === 1;
}

async function start() {
  try {
    packs = await ask("packs");
    fill(byId("pack"), packs.map(({ name }) => name));
    byId("pack-choice").hidden = packs.length === 1;
    showPack();
    complain(null);
  } catch (error) {
    if (error.status !== 401) complain(error);
    else if (secret.token) complain(new Error("That is not this server's token."));
    byId("unlock").hidden = error.status !== 401;
  }
  byId("ask").hidden = !packs.length;
  if (packs.length) byId("unlock").hidden = true;
}

async function submit(event) {
  event.preventDefault();
  running?.abort();
  const own = (running = new AbortController());
  const request = { pack: byId("pack").value, to: byId("style").value, text: byId("text").value };
  complain(null);
  say("Working…");
  byId("stop").hidden = false;
  try {
    say(await VIEWS[view()].run(request, own.signal, say));
  } catch (error) {
    if (running === own) say(own.signal.aborted ? "Stopped." : "");
    if (!own.signal.aborted) complain(error);
  }
  if (running === own) byId("stop").hidden = true;
}

byId("ask").addEventListener("submit", submit);
byId("stop").addEventListener("click", () => running.abort());
byId("pack").addEventListener("change", showPack);
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("ask").requestSubmit();
});
byId("unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  secret.token = byId("token").value;
  start();
});
addEventListener("hashchange", showView);
showView();
start();
