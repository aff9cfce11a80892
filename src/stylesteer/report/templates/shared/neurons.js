// A map of how many neurons each style has in each layer. A click on a cell opens its neurons.

// Light enough at its darkest for black text. The hues follow Okabe and Ito's.
function shade(place, amount) {
  const hue = ["86 180 233", "230 159 0", "0 190 140", "204 121 167", "240 228 66", "235 130 80"][place % 6];
  return `rgb(${hue} / ${Math.min(Math.max(amount, 0), 1)})`;
}

// `more(neuron)` may give a node to show under a neuron.
function neuronView({ rows, neurons }, more = () => "") {
  const [list, card] = [element("div.neuron-list"), element("div.neuron")];
  card.tabIndex = -1;

  function open(title, chosen) {
    const buttons = chosen.map((neuron) => {
      const node = Object.assign(element("button", `${neuron.layer}:${neuron.index}`), { type: "button" });
      node.addEventListener("click", () => {
        for (const each of buttons) each.ariaPressed = each === node;
        card.replaceChildren(...neuronCard(neuron), more(neuron));
      });
      return node;
    });
    list.replaceChildren(element("p", `${title}, by layer:index`), ...buttons);
    card.replaceChildren();
    buttons[0]?.click();
    buttons[0]?.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }

  const most = Math.max(1, ...rows.flatMap(({ counts }) => counts));
  function cell(style, place, count, layer) {
    if (!count) return element("td");
    const own = neurons.filter((neuron) => neuron.style === style && neuron.layer === layer);
    const node = Object.assign(element("button", count), { type: "button" });
    node.ariaLabel = `${style}, layer ${layer}: ${count} neurons`;
    node.style.background = shade(place, 0.1 + (0.9 * count) / most);
    const part = own.length < count ? `The ${own.length} most distinctive of the ${count}` : "The";
    node.addEventListener("click", () => open(`${part} neurons of “${style}” in layer ${layer}`, own));
    return element("td", node);
  }

  const table = element(
    "table.neuron-map",
    element("tr", element("th.words", "layer"), ...rows[0].counts.map((_, layer) => element("th", layer))),
    ...rows.map(({ style, counts }, place) =>
      element("tr", element("th.words", style), ...counts.map((count, layer) => cell(style, place, count, layer))),
    ),
  );
  return { node: element("div", element("div.scroll", table), list, card), open };
}

function neuronCard({ style, layer, index, mean, firing_rate: rates, promotes, contexts }) {
  const levels = Object.keys(mean).map((name) =>
    element("li", `In “${name}” text it fires on ${(100 * rates[name]).toFixed(0)}% of tokens, with a mean of ${mean[name].toFixed(2)}.`),
  );
  const words = contexts.map((each) =>
    element("li", each.before, element("mark", each.word), each.after, element("small", ` (${each.style}, ${each.activation})`)),
  );
  return [
    element("h3", `Layer ${layer}, neuron ${index}: a neuron of “${style}”`),
    element("ul", ...levels),
    element("h4", "The words that excite it most"),
    words.length ? element("ul", ...words) : element("p.notes", "There are no example sentences to show."),
    element("h4", "The tokens that it makes more likely"),
    element("p", ...promotes.flatMap((token) => [element("code", token.trim() || JSON.stringify(token)), " "])),
  ];
}
