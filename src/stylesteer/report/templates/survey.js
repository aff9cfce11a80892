const { rater, survey, items } = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("items");
const storageKey = `stylesteer ${survey} ${rater}`;
const aspects = ["fluency", "style"];

// append() takes strings as text, never as markup.
function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function question(name, words) {
  const choice = (value) => make("label", {}, make("input", { type: "radio", name, value }), ` ${value}`);
  return make("fieldset", {}, make("legend", {}, words), choice("A"), choice("B"));
}

function pair(each, index) {
  const side = (name) => make("p", {}, make("b", {}, `${name}: `), make("i", {}, each.prompt), each[name]);
  return make(
    "section",
    {},
    make("h2", {}, `${index + 1} of ${items.length}`),
    side("A"),
    side("B"),
    question(`${each.item} fluency`, "Which is more fluent?"),
    question(`${each.item} style`, `Which is more ${each.style}?`),
  );
}

const answers = ({ item }) => aspects.map((aspect) => form.elements[`${item} ${aspect}`].value);

function count() {
  const done = items.filter((each) => answers(each).every(Boolean)).length;
  document.getElementById("count").textContent = `${done} of ${items.length} answered`;
}

function store() {
  count();
  try {
    localStorage.setItem(storageKey, JSON.stringify([...new FormData(form)]));
  } catch {
    // Where storage is off, the page still works until it is closed.
  }
}

function restore() {
  try {
    for (const [name, value] of JSON.parse(localStorage.getItem(storageKey)) ?? []) {
      form.elements[name].value = value;
    }
  } catch {
    // Storage is off.
  }
  count();
}

function save() {
  const rows = [["rater", "item", ...aspects], ...items.map((each) => [rater, each.item, ...answers(each)])];
  const file = new Blob(rows.map((row) => `${row.join(",")}\n`), { type: "text/csv" });
  make("a", { href: URL.createObjectURL(file), download: `${rater}.csv` }).click();
}

form.append(...items.map(pair));
// Chromium may give a local file a throwaway storage if the script reads it, or listens for its
// changes, too early. A round trip to the browser is long enough, and the lock query is only that.
const restored = Promise.allSettled([navigator.locks?.query()]).then(() => {
  restore();
  addEventListener("storage", restore); // Or this tab would overwrite another's answers.
});
form.addEventListener("change", () => restored.then(store));
document.getElementById("save").addEventListener("click", save);
