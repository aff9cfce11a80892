"""Rewrite a user's file with a pack, a row at a time."""

import hashlib
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from stylesteer.base.plugins import plugin_digests
from stylesteer.base.progress import progress
from stylesteer.base.storage import digest
from stylesteer.base.versions import VERSIONS, __version__
from stylesteer.files.formats import Document, Row
from stylesteer.packs.journal import Journal, keeping
from stylesteer.packs.pack import StylePack
from stylesteer.packs.results import Result, summary
from stylesteer.packs.settings import Job
from stylesteer.packs.writing import Results


@contextmanager
def rewritten(
    pack: StylePack, job: Job, document: Document, count: int, out: Path | None
) -> Iterator[Results]:
    """The document's `count` rows, to write in the block. With `out`, a stopped call can go on.

    The last line on standard error says what was rewritten, and what was left alone.
    """
    sentences: Counter[str] = Counter()
    left_alone: Counter[str] = Counter()

    def counted(found: Iterable[Result]) -> Iterator[Result]:
        for result in found:
            sentences.update(result.sentences)
            left_alone.update(result.left_alone)
            yield result

    def results(skip: int) -> Iterator[Result]:
        restyler, rows = pack._restyler(job), document.rows()
        if document.kind == "txt":
            yield from restyler.lines((row.text + row.end for row in rows), skip)
        else:
            yield from restyler.texts((row.text for row in rows), skip)

    journal = Journal(out, _made_with(pack, job, document)) if out else None
    with keeping(journal, count) if journal else nullcontext():
        found = journal.results(results, count) if journal else results(0)
        yield Results(_watched(document, counted(found), count), job.alternatives)
    print(summary(sentences, left_alone), file=sys.stderr)


def _made_with(pack: StylePack, job: Job, document: Document) -> dict[str, str]:
    texts = hashlib.sha256(document.kind.encode())
    for row in document.rows():
        texts.update(repr(row[1:]).encode())
    # The ready-made pack has no file. It follows from its models and the code.
    of_pack = pack._file.read_bytes() if pack._file else repr(pack._contents.models).encode()
    settings = job.method.model_dump(mode="json"), job.settings.model_dump(mode="json")
    options = job.target, job.sources, job.alternatives, job.parser.format, job.parser.keep
    code = plugin_digests(job.method)
    return {
        "the input": texts.hexdigest(),
        "the pack": hashlib.sha256(of_pack).hexdigest(),
        "the settings": digest([*settings, *options]),
        "the code of stylesteer or a plug-in": digest([__version__, VERSIONS["outputs"], *code]),
    }


def _watched(
    document: Document, results: Iterable[Result], count: int
) -> Iterator[tuple[Row, Result]]:
    with progress(count, "Rewriting", "lines" if document.kind == "txt" else "rows") as bar:
        for row, result in zip(document.rows(), results, strict=True):
            if sys.stderr.isatty():
                bar.clear()
            yield row, result
            if result.flag:
                print(f"Warning: {row.place}: {result.flag}", file=sys.stderr)
            bar.update()
