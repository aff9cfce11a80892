const { directions, caution } = JSON.parse(document.getElementById("data").textContent);
const [direction, method, fold, sentences] = ["direction", "method", "fold", "sentences"].map(
  (id) => document.getElementById(id),
);

function row([name, output, hit, content, flaw]) {
  const judged = [hit ? "target style" : "not the target", content, flaw];
  const scores = element("small", flaw === "flagged" ? flaw : judged.filter(Boolean).join(", "));
  return element("div", element("small", name), element("span", output), scores);
}

function show() {
  const nodes = directions[direction.selectedIndex].sentences.flatMap(({ input, outputs }) => [
    element("h3", input),
    ...outputs.filter(([name]) => !method.value || name === method.value).map(row),
  ]);
  sentences.replaceChildren(...nodes);
}

function turn() {
  const { name, offensive } = directions[direction.selectedIndex];
  fold.open = !offensive;
  fold.firstElementChild.replaceChildren(name, element("small", offensive ? ` ${caution}` : ""));
  show();
}

direction.addEventListener("change", turn);
method.addEventListener("change", show);
turn();
