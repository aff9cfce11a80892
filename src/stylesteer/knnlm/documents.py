"""From a corpus entry to its documents, splits, subsets and prompts."""

import math
from collections.abc import Iterator
from functools import reduce

import numpy as np
import pandas as pd

from stylesteer.base.errors import UserError
from stylesteer.base.fingerprints import fingerprint
from stylesteer.base.storage import digest
from stylesteer.corpora.files import Locator, read_text, table_rows
from stylesteer.corpora.normalize import detokenize
from stylesteer.corpora.readers import read_score, within
from stylesteer.corpora.sources import Column
from stylesteer.files.formats import Row, line_rows
from stylesteer.files.json_tables import json_object
from stylesteer.files.text import split_lines
from stylesteer.knnlm.corpus import Corpus, Origin, Subset
from stylesteer.knnlm.words import replace_markup, to_text, to_words, wikitext_words

# Of the documents for training, where the workflow has to train a judge.
_JUDGE_SHARE = 0.3


def read_documents(corpus: Corpus, find: Locator, seed: int) -> pd.DataFrame:
    """In seeded order: `id`, `split`, `text`, `words`, `value`, `subsets`, and `style` where a
    document is in one of the two styles."""
    frame = pd.concat(_read(source, find) for source in corpus.sources)
    whole = [not any(mark in text for mark in corpus.placeholders) for text in frame["text"]]
    frame = frame.loc[whole].reset_index(drop=True)
    frame["id"] = [digest([seed, fingerprint(text) or text]) for text in frame["text"]]
    frame["split"] = _splits(frame, corpus, seed)
    frame = _distinct(frame, corpus.cased).sort_values("id").reset_index(drop=True)

    members: dict[str, pd.Series] = {}
    for name, subset in corpus.subsets.items():
        members[name] = _members(frame, subset, members)
    names, table = np.array(list(members)), np.stack(list(members.values()), axis=1)
    frame["subsets"] = [names[row].tolist() for row in table]
    frame["style"] = [next((s for s in corpus.styles if s in e), "") for e in frame["subsets"]]
    for name in (corpus.mixed, *corpus.styles):
        if absent := {"train", "validation", "test"} - set(frame["split"][members[name]]):
            raise UserError(
                f"The subset '{name}' of {corpus.name} has no {min(absent)} document. "
                "Add documents, or widen the subset."
            )
    return frame[["id", "split", "style", "text", "words", "value", "subsets"]]


def read_prompts(
    corpus: Corpus, documents: pd.DataFrame, find: Locator, seed: int, count: int
) -> pd.DataFrame:
    """`count` of each style: from the entry's prompts, or the first halves of test documents."""
    if corpus.prompts:
        given = _read(corpus.prompts.source, find, tokenize=False).drop_duplicates("text")
        given = given.assign(id=[digest([seed, text]) for text in given["text"]]).sort_values("id")
        parts = [
            given[within(given["value"], span)].assign(style=style)
            for style, span in corpus.prompts.styles.items()
        ]
        prompts = pd.concat(parts).drop_duplicates("id")
    else:
        prompts = documents[(documents["split"] == "test") & (documents["style"] != "")]
        words = prompts["text"].str.split()
        halves = words.map(lambda each: " ".join(each[: min(len(each) // 2, corpus.prompt_words)]))
        prompts = prompts.assign(text=halves)[words.map(len) >= 4]
    prompts = prompts.groupby("style").head(count)
    return prompts[["id", "style", "text"]].assign(words=prompts["text"].map(to_words))


def _read(source: Origin, find: Locator, tokenize: bool = True) -> pd.DataFrame:
    documents = []
    for number, row in enumerate(_rows(source, find)):
        value = read_score(row, source.score) if source.score else source.value
        if not row.text.strip() or math.isnan(value):
            continue
        if source.tokenized == "wikitext":
            words = wikitext_words(row.text)
            text = to_text(words)
        else:
            text = replace_markup(detokenize(row.text) if source.tokenized else row.text)
            words = to_words(text) if tokenize else ""
        # The two sides of a parallel table have one place, which keeps them in one split.
        place = row.place.removeprefix(str(find(source.file).parent)) if source.file else row.place
        group = place if source.table else fingerprint(text)
        group = f"{source.domain}:{number}" if source.aligned else group
        documents.append((text, words, value, source.domain, source.split, group))
    return pd.DataFrame(documents, columns=["text", "words", "value", "domain", "split", "group"])


def _rows(source: Origin, find: Locator) -> Iterator[Row]:
    if table := source.dataset or source.table:
        return table_rows(table, find, source.columns, source.quoted)
    assert source.file
    path = find(source.file)
    lines = line_rows(split_lines(read_text(source.file, path)), str(path))
    if source.lines:
        return lines
    return (_json_row(line, source.columns) for line in lines if line.text.strip())


def _json_row(line: Row, columns: list[Column]) -> Row:
    expected = f"JSON with the fields {columns}"
    fields = json_object(line, expected)
    try:
        cells = [reduce(dict.__getitem__, str(column).split("."), fields) for column in columns]
    except (KeyError, TypeError):
        raise UserError(f"{line.place} is not {expected}.") from None
    texts = ["" if cell is None else str(cell) for cell in cells]
    return Row(line.place, texts[0], dict(zip(columns, texts, strict=True)))


def _splits(frame: pd.DataFrame, corpus: Corpus, seed: int) -> pd.Series:
    free = frame["split"].isna()
    keys = frame["group"].map(lambda group: digest([seed, "split", group]))
    places = 100 * keys[free].rank(method="dense", pct=True)
    edges = [0, corpus.test, corpus.test + corpus.validation, 100]
    drawn = pd.cut(places, edges, labels=["test", "validation", "train"]).astype(object)
    splits = frame["split"].astype(object).where(~free, drawn)
    if corpus.styles and not corpus.classifier:
        judged = keys[splits == "train"].rank(method="dense", pct=True) <= _JUDGE_SHARE
        splits[judged[judged].index] = "judge"
    return splits


def _distinct(frame: pd.DataFrame, cased: bool) -> pd.DataFrame:
    # A document that is in two splits stays in the one that is scored.
    rank = frame["split"].map({"test": 0, "validation": 1, "judge": 2, "train": 3})
    frame = frame.loc[rank.sort_values(kind="stable").index]
    if cased:
        # The two sides of a pair may differ in nothing but case and punctuation.
        first = frame.groupby("id")[["group", "split", "text"]].transform("first")
        same = frame[first.columns] == first
        other_side = same["group"] & same["split"] & ~same["text"]
        sides = frame.loc[other_side, ["id", "text"]].to_numpy().tolist()
        frame.loc[other_side, "id"] = [*map(digest, sides)]
    return frame.drop_duplicates("id")


def _members(frame: pd.DataFrame, subset: Subset, earlier: dict[str, pd.Series]) -> pd.Series:
    values = frame["value"]
    in_range = within(values, subset.values) & within(values, subset.quantiles, as_quantiles=True)
    inside = pd.Series(in_range, frame.index)
    if subset.domain:
        inside &= frame["domain"] == subset.domain
    if subset.union:
        inside &= np.any([earlier[name] for name in subset.union], axis=0)
    if subset.as_many_as:
        quota = earlier[subset.as_many_as].groupby(frame["split"]).transform("sum")
        inside &= inside.groupby(frame["split"]).cumsum() <= quota
    return inside
