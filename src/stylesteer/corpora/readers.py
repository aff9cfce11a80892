"""From a benchmark's sources to raw examples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stylesteer.base.errors import UserError
from stylesteer.base.settings import unknown
from stylesteer.corpora.benchmark import Benchmark
from stylesteer.corpora.examples import Example, Sentence
from stylesteer.corpora.files import Locator, locate, read_text, table_rows
from stylesteer.corpora.sources import Column, File, LineSource, OfficialSplit, Range, TableSource
from stylesteer.files.formats import Row
from stylesteer.files.text import split_lines

_SPLITS: dict[str, OfficialSplit] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "tune"), "validation"),
    "test": "test",
}


def read_examples(benchmark: Benchmark, data_dir: Path, download_dir: Path) -> Iterator[Example]:
    """Yield the examples of every source, in file order and not yet cleaned."""
    find = partial(locate, data_dir=data_dir, download_dir=download_dir)
    for source in benchmark.sources:
        if isinstance(source, LineSource):
            yield from _read_lines(source, find)
        else:
            yield from _read_table(source, benchmark.styles, find)


def _read_lines(source: LineSource, find: Locator) -> Iterator[Example]:
    groups = [list(source.files)] if source.aligned else [[style] for style in source.files]
    for styles in groups:
        files = [source.files[style] for style in styles]
        files += (file for style in styles for file in source.references.get(style, ()))
        lines = {file: _lines(file, find(file), source.label_prefix) for file in files}
        if len({len(each) for each in lines.values()}) > 1:
            counts = "".join(f"\n  {find(f)}: {len(each)} lines" for f, each in lines.items())
            raise UserError(
                f"These files must match line for line, but their numbers of lines differ:{counts}"
            )
        for i in range(len(lines[files[0]])):
            texts = {style: lines[source.files[style]][i] for style in styles}
            references = {s: [lines[f][i] for f in source.references.get(s, ())] for s in styles}
            yield _example(texts, references, source.split)


def _lines(file: File, path: Path, label_prefix: bool) -> list[str]:
    lines = split_lines(read_text(file, path).rstrip())
    return ["".join(line.split(maxsplit=1)[1:]) for line in lines] if label_prefix else lines


def _read_table(source: TableSource, styles: Sequence[str], find: Locator) -> Iterator[Example]:
    table = source.dataset or source.table
    assert table
    rows = table_rows(table, find, source.named_columns(), source.quoted)
    styled: Iterable[tuple[Row, str | None]]
    if source.score:
        styled = _styles_by_score(source, source.score, list(rows))
    elif source.label:
        labels = source.labels or {style: (style,) for style in styles}
        styled = _styles_by_label(labels, source.label, rows)
    else:
        styled = ((row, None) for row in rows)
    for row, style in styled:
        split = _split(row, source.split_column) if source.split_column else source.split
        references = {s: [row.cells[c] for c in each] for s, each in source.references.items()}
        if not source.text:
            yield _example({s: row.cells[c] for s, c in source.columns.items()}, references, split)
        elif style:
            yield _example({style: row.cells[source.text]}, references, split)
        else:
            yield Example((Sentence(None, row.cells[source.text]),))


def _example(
    texts: Mapping[str, str], references: Mapping[str, list[str]], split: OfficialSplit
) -> Example:
    """The other side of a pair is a sentence's first reference. Blank cells are not sentences."""
    sentences = []
    for style, text in texts.items():
        other_side = [other for other_style, other in texts.items() if other_style != style]
        if text.strip():
            sentences.append(Sentence(style, text, (*other_side, *references.get(style, ()))))
    return Example(tuple(sentences), split)


def _styles_by_label(
    labels: Mapping[str, Sequence[str]], column: Column, rows: Iterable[Row]
) -> Iterator[tuple[Row, str | None]]:
    style_of = {label.casefold(): style for style, each in labels.items() for label in each}
    seen = set()
    for row in rows:
        seen.add(label := row.cells[column].casefold())
        yield row, style_of.get(label)
    for style, each in labels.items():
        if seen.isdisjoint(label.casefold() for label in each):
            raise UserError(
                f"No row has {' or '.join(map(repr, each))} in the column '{column}', which holds "
                f"{', '.join(map(repr, sorted(seen)[:20]))}. Set labels.{style} to one of those."
            )


def _styles_by_score(
    source: TableSource, column: Column, rows: list[Row]
) -> Iterator[tuple[Row, str | None]]:
    scores = [read_score(row, column) for row in rows]
    spans = source.thresholds or source.quantiles
    hits = {style: within(scores, span, bool(source.quantiles)) for style, span in spans.items()}
    for i, row in enumerate(rows):
        styles = [style for style in hits if hits[style][i]]
        # Ranges can touch, as quantiles of tied scores do. A row in both shows neither style.
        yield row, styles[0] if len(styles) == 1 else None


def within(values: ArrayLike, span: Range, as_quantiles: bool = False) -> NDArray[np.bool_]:
    """Which of `values` lie in `span`. NaN never does."""
    scores = np.asarray(values, dtype=float)
    inside = ~np.isnan(scores)
    known = scores[inside]
    for bound, compare in ((span.min, np.greater_equal), (span.max, np.less_equal)):
        if bound is None or not known.size:
            continue
        if as_quantiles:
            inside &= compare(scores, np.quantile(known, bound))
        else:
            # A file that was written from float32 has 0.8999999761581421 for 0.9.
            inside &= compare(scores, bound) | (scores == np.float32(bound))
    return inside


def read_score(row: Row, column: Column) -> float:
    cell = row.cells[column]
    try:
        return float(cell.replace(",", ".").replace("−", "-") or "nan")
    except ValueError:
        raise UserError(
            f"{row.place}: the score {cell!r} in column {column!r} is not a number. "
            "Write it like -1.5, or leave it blank to skip the row."
        ) from None


def _split(row: Row, column: Column) -> OfficialSplit:
    name = row.cells[column].casefold()
    if name not in _SPLITS:
        raise UserError(f"{row.place}: {unknown('split', name, _SPLITS)}")
    return _SPLITS[name]
