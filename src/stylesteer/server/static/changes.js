// The words in which two texts differ, by their longest common subsequence.

const words = (text) => text.match(/\s*(?:[\p{L}\p{N}'’]+|\S)/gu) ?? [];

// `text`, with the words that `other` lacks inside elements of `tag`.
export function marked(text, other, tag = "ins") {
  const [before, after] = [words(other), words(text)];
  const same = (i, j) => before[i].trim() === after[j].trim();
  const common = Array.from({ length: before.length + 1 }, () => Array(after.length + 1).fill(0));
  for (let i = before.length - 1; i >= 0; i--)
    for (let j = after.length - 1; j >= 0; j--)
      common[i][j] = same(i, j) ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);

  const runs = [];
  const add = (isNew, word) => (runs.at(-1)?.isNew === isNew ? (runs.at(-1).text += word) : runs.push({ isNew, text: word }));
  for (let i = 0, j = 0; j < after.length; ) {
    const isNew = i === before.length || !same(i, j);
    if (isNew && i < before.length && common[i + 1][j] >= common[i][j + 1]) i++;
    else {
      add(isNew, after[j++]);
      if (!isNew) i++;
    }
  }
  return runs.flatMap(({ isNew, text }) => (isNew ? [text.match(/^\s*/)[0], element(tag, text.trimStart())] : [text]));
}
