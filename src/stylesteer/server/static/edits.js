// A text in parts, such that typing in the whole text changes only the parts that it touches.

// The parts of `typed`, from the earlier ones. What is typed between two joins one that is `liked`.
export function retyped(texts, typed, liked) {
  const old = texts.join("");
  const most = Math.min(old.length, typed.length);
  let [start, tail] = [0, 0];
  while (start < most && old[start] === typed[start]) start++;
  while (start + tail < most && old.at(-1 - tail) === typed.at(-1 - tail)) tail++;
  const end = old.length - tail;

  let place = 0;
  const spans = texts.map((text) => [place, (place += text.length)]);
  const touches = ([from, to]) => (start < end ? from < end && start < to : from <= start && start <= to);
  const favourite = spans.findIndex((span, number) => touches(span) && liked(number));
  const taker = favourite < 0 ? spans.findIndex(touches) : favourite;
  return texts.map((text, number) => {
    const [before, after] = [start, end].map((edge) => Math.max(0, edge - spans[number][0]));
    return text.slice(0, before) + (number === taker ? typed.slice(start, typed.length - tail) : "") + text.slice(after);
  });
}
