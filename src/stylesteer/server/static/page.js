// Runs the three views. Each has its own request, status and latest results.
//
// A view's `run` calls `show(result)` once it has something finished, so that a failure before then
// leaves the last result in place. A result is plain data, which `draw` shows again after a reload.
// Its `summary` says how far it got.

import { ask, secret } from "./api.js";
import * as compare from "./compare.js";
import { offer, requested } from "./form.js";
import * as inside from "./inside.js";
import { forget, keep, kept } from "./kept.js";
import * as rewrite from "./rewrite.js";

const byId = (id) => document.getElementById(id);
const VIEWS = { rewrite, compare, inside };
const MOST_RESULTS = 6; // of each view
const running = {}; // by view
const errors = {};

const view = () => Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "rewrite";
const current = (name) => kept[name].results[kept[name].shown];

function showStatus() {
  const [name, error] = [view(), errors[view()]];
  const status = running[name]?.progress ?? kept[name].status;
  if (byId("status").textContent !== status) byId("status").textContent = status;
  byId("stop").hidden = !running[name];
  byId("results").disabled = Boolean(running[name]);
  byId("error").hidden = !error;
  byId("error").textContent = error ?? "";
}

function showView() {
  for (const node of document.querySelectorAll("[data-view]")) node.hidden = node.dataset.view !== view();
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${view()}` ? "page" : null;
  byId("go").textContent = VIEWS[view()].action;
  const { results, shown } = kept[view()];
  byId("results").replaceChildren(...results.map(({ title }, place) => new Option(title, place, false, place === shown)));
  document.querySelector("main").hidden = !results.length;
  showStatus();
}

async function submit(event) {
  event.preventDefault();
  const [name, state] = [view(), kept[view()]];
  running[name]?.abort();
  const own = (running[name] = new AbortController());
  let made = null;
  const ending = (cause) => {
    const earlier = !made && current(name) ? "The earlier result is still below." : "";
    return [cause, earlier, current(name)?.summary].filter(Boolean).join(" ");
  };
  const say = (progress) => {
    own.progress = progress;
    state.status = ending("Stopped, since you left or reloaded the page.");
    keep();
    showStatus();
  };
  const show = (result) => {
    Object.assign(state, { results: [(made = result), ...state.results].slice(0, MOST_RESULTS), shown: 0 });
    VIEWS[name].draw(result);
    showView();
    // On a phone the form fills the screen.
    const isLow = byId("results").getBoundingClientRect().top > 0.6 * innerHeight;
    if (name === view() && isLow) byId("actions").scrollIntoView();
  };

  let [cause, error] = ["", (errors[name] = null)];
  say("Working…");
  try {
    await VIEWS[name].run(requested(name), own.signal, say, show);
  } catch (thrown) {
    [cause, error] = own.signal.aborted ? ["Stopped.", null] : ["That did not work.", thrown.message];
  }
  if (running[name] !== own) return;
  [running[name], errors[name], state.status] = [null, error, ending(cause)];
  keep();
  showStatus();
  if (error && name === view() && byId("unlock").hidden) byId("error").scrollIntoView({ block: "nearest" });
}

function drawAll() {
  for (const name in VIEWS) {
    errors[name] = null;
    if (current(name)) VIEWS[name].draw(current(name));
  }
}

async function start() {
  let problem = "";
  try {
    offer(await ask("packs"));
    if (!byId("unlock").hidden) drawAll(); // Inside needs the token for its map.
    byId("unlock").hidden = true;
  } catch (error) {
    // Where no token was tried, the form that asks for one says enough.
    if (secret.token || byId("unlock").hidden) problem = error.message;
  }
  byId("start-error").hidden = !problem;
  byId("start-error").textContent = problem;
  showStatus();
}

byId("ask").addEventListener("submit", submit);
byId("stop").addEventListener("click", () => running[view()].abort());
byId("forget").addEventListener("click", () => confirm("Remove your text and all results from this tab?") && forget());
byId("results").addEventListener("change", () => {
  const name = view();
  kept[name].shown = byId("results").selectedIndex;
  [kept[name].status, errors[name]] = [current(name).summary, null];
  VIEWS[name].draw(current(name));
  keep();
  showStatus();
});
byId("unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  // A pasted token may bring spaces or unseen characters along.
  secret.token = byId("token").value.replace(/\p{C}/gu, "").trim();
  start();
});
addEventListener("locked", () => {
  byId("unlock").hidden = false;
  byId("token").focus();
});
addEventListener("hashchange", showView);

for (const name in VIEWS) kept[name] ??= { results: [], shown: 0, status: "" };
drawAll();
showView();
start();
