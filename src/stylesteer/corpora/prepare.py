"""From a benchmark entry to its table of sentences, with an account of what was dropped."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from stylesteer.base.errors import UserError
from stylesteer.base.language_names import name_of
from stylesteer.base.languages import is_foreign, language_of
from stylesteer.corpora.benchmark import Benchmark
from stylesteer.corpora.cleaning import clean
from stylesteer.corpora.examples import Example, digest
from stylesteer.corpora.files import missing_message
from stylesteer.corpora.readers import read_examples
from stylesteer.corpora.splits import fingerprints, split_examples

COLUMNS = ("id", "style", "split", "text", "pair", "references")
_FILTERS = ("no_style", "equal_sides", "too_long", "placeholder", "symbol_heavy")
REASONS = (*_FILTERS, "in_both_styles", "duplicate", "overlaps_another_split", "unused")
# The fewest sentences of a style that train and judge may have.
_FEWEST = 5
_FEWEST_TO_TELL = 20  # a language, in spite of a few stray lines


def prepare(
    benchmark: Benchmark, data_dir: Path, download_dir: Path, seed: int
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Read, clean and split a corpus whose files are already on disk.

    Returns the sentences, in an order such that the first n of a split and style are a random
    sample, and a report in which `read` equals `kept` plus all of `dropped`.
    """
    if message := missing_message(benchmark, data_dir):
        raise UserError(message)
    examples = list(read_examples(benchmark, data_dir, download_dir))
    dropped = Counter(dict.fromkeys(REASONS, 0))
    splits = split_examples(clean(examples, benchmark, seed, dropped), benchmark, seed, dropped)
    if "judge" in splits and benchmark.cleaning.judge_length:
        splits["judge"] += (longer := _longer(examples, benchmark, seed, splits))
        dropped["too_long"] -= len(longer)
    rows = [row for name, split in splits.items() for e in split for row in _rows(e, name)]
    counts = Counter((split, style) for _, style, split, *_ in rows)
    report = {
        "benchmark": benchmark.name,
        "seed": seed,
        "read": sum(len(example.sentences) for example in examples),
        "dropped": dict(dropped),
        "kept": len(rows),
        "splits": {name: {s: counts[name, s] for s in benchmark.styles} for name in splits},
    }
    _check_sizes(benchmark, report)
    # Object columns keep an absent pair as None, which pandas would otherwise make NaN.
    frame = pd.DataFrame(rows, columns=COLUMNS, dtype=object)
    _check_language(benchmark, frame)
    return frame, report


def _longer(
    examples: list[Example], benchmark: Benchmark, seed: int, splits: dict[str, list[Example]]
) -> list[Example]:
    """Sentences that are too long to rewrite, but that a small corpus's judge can learn from.
    Pairs are left out, since their other side may be a test sentence."""
    cleaning = benchmark.cleaning
    loose = cleaning.model_copy(update={"max_length": cleaning.judge_length})
    train = (each for each in examples if each.split == "train")
    lone = [each for each in train if not any(any(s.references) for s in each.sentences)]
    used = {key for split in splits.values() for each in split for key in fingerprints(each)}
    cleaned = clean(lone, benchmark.model_copy(update={"cleaning": loose}), seed, Counter())
    long = (each for each in cleaned if len(each.sentences[0].text) > cleaning.max_length)
    return [each for each in long if used.isdisjoint(fingerprints(each))]


def _rows(example: Example, split: str) -> Iterator[tuple[object, ...]]:
    ids = [digest(sentence.style, sentence.text) for sentence in example.sentences]
    pair = digest(*sorted(ids)) if len(ids) == 2 else None
    for id_, sentence in zip(ids, example.sentences, strict=True):
        yield id_, sentence.style, split, sentence.text, pair, list(sentence.references)


def _check_language(benchmark: Benchmark, frame: pd.DataFrame) -> None:
    stated = benchmark.language
    # A small test split in another language must not hide behind a large train split.
    parts = frame.groupby(["style", frame["split"] == "test"])["text"]
    large = (texts.tolist() for _, texts in parts if len(texts) >= _FEWEST_TO_TELL)
    by_style = (texts.tolist() for _, texts in frame.groupby("style")["text"])
    if (found := language_of([*by_style, *large], stated)) != stated:
        example = next(text for text in frame["text"] if is_foreign(text, [stated]))
        raise UserError(
            f"Benchmark '{benchmark.name}' is taken to be in {name_of(stated)}, but much of its "
            f"text is in {name_of(found)}, such as {example!r}. Write `language: '{found}'` in "
            "the benchmark, or remove that text."
        )


def _check_sizes(benchmark: Benchmark, report: dict[str, Any]) -> None:
    fewest = min(_FEWEST, benchmark.train or _FEWEST)
    needs = {"test": benchmark.test, "validation": benchmark.validation}
    for split, needed in (needs | {"train": fewest, "judge": fewest}).items():
        for style, count in report["splits"].get(split, {}).items():
            if count < needed:
                losses = ", ".join(f"{n} {why}" for why, n in report["dropped"].items() if n)
                raise UserError(
                    f"Benchmark '{benchmark.name}' has too few '{style}' sentences: {split} needs "
                    f"{needed} and gets {count}. Of {report['read']} sentences read, it dropped "
                    f"{losses or 'none'}. Add sentences, lower `validation` "
                    f"({benchmark.validation}) and `test` ({benchmark.test}), or loosen `cleaning`."
                )
