// The address holds the menus' choices, so that links, Back and reload all show what they say.
const { directions, caution } = JSON.parse(document.getElementById("data").textContent);
const [outputs, direction, method, show, fold, count, sentences] = [
  "outputs", "direction", "method", "show", "fold", "count", "sentences",
].map((id) => document.getElementById(id));
const menus = [direction, method, show];
const PREFIX = "#outputs?";

const everyReason = directions.flatMap((each) => each.sentences).flatMap((each) => each.outputs).flatMap((each) => each[3]);
show.append(...[...new Set(everyReason)].sort().map((reason) => new Option(reason)));

function row([name, output, outcome, reasons]) {
  return element("div", element("small", name), element("span", output), element(reasons.length ? "small.miss" : "small", outcome));
}

function draw() {
  const { name, offensive, sentences: all } = directions[direction.selectedIndex];
  fold.firstElementChild.replaceChildren(name, element("small", offensive ? ` ${caution}` : ""));
  const ofMethod = ([name]) => !method.value || name === method.value;
  const wanted = ([, , , reasons]) => !show.value || (show.value === "misses" ? reasons.length : reasons.includes(show.value));
  const rows = all.map((each) => each.outputs.filter(ofMethod));
  const kept = rows.map((each) => each.filter(wanted));
  count.textContent = `${kept.flat().length} of ${rows.flat().length} outputs`;
  // Folded text stays out of the page, where a search for a word would unfold it.
  const nodes = fold.open ? kept.flatMap((each, place) => (each.length ? [element("h3", all[place].input), ...each.map(row)] : [])) : [];
  sentences.replaceChildren(...nodes);
}

function turn() {
  fold.open = !directions[direction.selectedIndex].offensive;
  draw();
}

function follow() {
  const linked = location.hash.startsWith(PREFIX);
  const chosen = new URLSearchParams(location.hash.slice(PREFIX.length));
  for (const menu of linked ? menus : []) {
    menu.selectedIndex = Math.max(0, [...menu.options].findIndex(({ value }) => value === chosen.get(menu.id)));
  }
  turn();
  if (linked) outputs.scrollIntoView();
}

for (const menu of menus) {
  menu.addEventListener("change", () => {
    history.replaceState(null, "", PREFIX + new URLSearchParams(menus.map(({ id, value }) => [id, value])));
    (menu === direction ? turn : draw)();
  });
}
fold.addEventListener("toggle", draw);
addEventListener("hashchange", follow);
addEventListener("pageshow", follow);
