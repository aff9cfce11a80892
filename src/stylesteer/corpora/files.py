"""Finding, checking and reading the files of a corpus."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from stylesteer.base.errors import UserError
from stylesteer.base.storage import digest, read_frame
from stylesteer.corpora.entry import Entry
from stylesteer.corpora.sources import Column, Dataset, File
from stylesteer.files.delimited import delimited_rows
from stylesteer.files.formats import Row
from stylesteer.files.text import decode

SAMPLE_DIR = Path(__file__).parent.parent / "data" / "sample"

Locator = Callable[[File | Dataset], Path]


def locate(file: File | Dataset, data_dir: Path, download_dir: Path) -> Path:
    """Where `file` lies: in the package, under `data_dir`, or else where it is downloaded to."""
    if isinstance(file, Dataset):
        return download_dir / "hub" / f"{digest(file.model_dump())}.parquet"
    if file.bundled:
        return SAMPLE_DIR / file.path
    local = _local(file, data_dir)
    if local.is_file() or not (file.url and file.sha256):
        return local
    # The checksum keeps two corpora that both have a train.txt apart.
    return download_dir / file.sha256[:16] / re.sub(r"^\.+|[^\w.-]", "_", local.name or "file")


def missing_message(entry: Entry, data_dir: Path) -> str | None:
    """Say where to get and put the files that are absent and cannot be downloaded, if any."""
    paths = [_local(f, data_dir) for f in entry.files() if not (f.url or f.bundled)]
    absent = "".join(f"\n  {path.absolute()}" for path in paths if not path.is_file())
    if not absent:
        return None
    request = f" {entry.request.strip()}" if entry.request else ""
    kind = entry.word.capitalize() or type(entry).__name__
    return (
        f"{kind} '{entry.name}' needs files of {entry.corpus} that cannot be "
        f"downloaded automatically.{request}\n"
        f"Put them here, or set data_dir to the folder that has them:{absent}"
    )


def table_rows(
    table: File | Dataset, find: Locator, columns: Sequence[Column], quoted: bool
) -> Iterator[Row]:
    """The rows of a delimited file or a downloaded Hub dataset. The first column is their text."""
    path = find(table)
    if isinstance(table, File):
        yield from delimited_rows(read_text(table, path), str(path), columns, quoted)
        return
    frame, _ = read_frame(path, "dataset")
    for number, cells in enumerate(zip(*(frame[column] for column in columns), strict=True), 1):
        place = f"{table.hub.path}, row {number}"
        yield Row(place, cells[0], dict(zip(columns, cells, strict=True)))


def read_text(file: File, path: Path) -> str:
    return decode(read_bytes(file, path), str(path), file.encoding, "the key `encoding`")


def read_bytes(file: File, path: Path) -> bytes:
    """Read `file` from `path`, checking its sha256 where the benchmark gives one."""
    try:
        data = path.read_bytes()
    except OSError as error:
        hint = f"Download it from {file.url}" if file.url else "Check the path and data_dir"
        raise UserError(f"Cannot read {path}: {error.strerror}. {hint}.") from None
    if file.sha256 and (found := hashlib.sha256(data).hexdigest()) != file.sha256:
        fix = "Move it away to download the original" if file.url else "Restore the original"
        raise UserError(
            f"{path} has the sha256 {found}, but the benchmark expects {file.sha256}. "
            f"{fix}, or change sha256 in the benchmark if this is the file you mean."
        )
    return data


def _local(file: File, data_dir: Path) -> Path:
    return data_dir / Path(file.path).expanduser()
