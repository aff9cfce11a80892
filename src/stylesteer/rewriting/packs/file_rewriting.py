"""Rewrite a user's file with a pack, a row at a time."""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from stylesteer.base.progress import progress
from stylesteer.base.provenance import code_digest, module_file
from stylesteer.base.registry import parts_in
from stylesteer.base.storage import digest
from stylesteer.files.formats import Document, Row
from stylesteer.files.writing import Results, write
from stylesteer.rewriting.packs.journal import Journal, keeping
from stylesteer.rewriting.packs.pack import StylePack
from stylesteer.rewriting.packs.results import Result
from stylesteer.rewriting.packs.settings import Job


def rewrite_file(
    pack: StylePack,
    pack_path: Path,
    job: Job,
    document: Document,
    count: int,
    out: Path | None,
    as_json: bool,
) -> None:
    """`count` is the document's number of rows. With `out`, an interrupted call can go on."""

    def results(skip: int) -> Iterator[Result]:
        restyler, rows = pack._restyler(job), document.rows()
        if document.kind == "txt":
            yield from restyler.lines((row.text + row.end for row in rows), skip)
        else:
            yield from restyler.texts((row.text for row in rows), skip)

    journal = Journal(out, _made_with(pack_path, job, document)) if out else None
    with keeping(journal, count) if journal else nullcontext():
        found = journal.results(results, count) if journal else results(0)
        watched = _watched(document, found, count)
        write(document, Results(watched, job.alternatives), out, as_json)


def _made_with(pack: Path, job: Job, document: Document) -> dict[str, str]:
    texts = hashlib.sha256(document.kind.encode())
    for row in document.rows():
        texts.update(repr(row[1:]).encode())
    with pack.open("rb") as file:
        of_pack = hashlib.file_digest(file, "sha256")
    settings = job.method.model_dump(mode="json"), job.settings.model_dump(mode="json")
    options = job.target, job.sources, job.alternatives, job.parser.format, job.parser.keep
    code = [module_file("stylesteer.rewriting.packs.restyling")]
    code += [file for part in parts_in(job.method) for file in part.files() if not part.built_in]
    return {
        "the input": texts.hexdigest(),
        "the pack": of_pack.hexdigest(),
        "the settings": digest([*settings, *options]),
        "the code of stylesteer or a plug-in": code_digest(code),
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
