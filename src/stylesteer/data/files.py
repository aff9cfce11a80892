"""Finding, downloading and checking the files of a corpus."""

import hashlib
from pathlib import Path

from stylesteer.data.entry import Entry
from stylesteer.data.sources import File
from stylesteer.data.text import decode
from stylesteer.errors import UserError

SAMPLE_DIR = Path(__file__).parent / "sample"


def locate(file: File, data_dir: Path, download_dir: Path) -> Path:
    """Where `file` lies: in the package, under `data_dir`, or else where it is downloaded to."""
    if file.bundled:
        return SAMPLE_DIR / file.path
    local = _local(file, data_dir)
    if local.is_file() or not (file.url and file.sha256):
        return local
    # The checksum keeps two corpora that both have a train.txt apart.
    return download_dir / file.sha256[:16] / local.name


def missing_message(entry: Entry, data_dir: Path) -> str | None:
    """Say where to get and put the files that are absent and cannot be downloaded, if any."""
    paths = [_local(f, data_dir) for f in entry.files() if not (f.url or f.bundled)]
    absent = "".join(f"\n  {path.absolute()}" for path in paths if not path.is_file())
    if not absent:
        return None
    request = f" {entry.request.strip()}" if entry.request else ""
    return (
        f"{type(entry).__name__} '{entry.name}' needs files of {entry.corpus} that cannot be "
        f"downloaded automatically.{request}\n"
        f"Put them here, or set data_dir to the folder that has them:{absent}"
    )


def download(file: File, destination: Path) -> None:
    """Fetch `file`. `destination` appears only once the whole of it has the right checksum."""
    import pooch  # Slow to import, and planning the DAG does not need it.

    by_hand = f"or put your own copy at {file.path} under data_dir"
    if not file.url:
        raise UserError(f"{file.path} has no url. Add one to the benchmark, {by_hand}.")
    try:
        pooch.retrieve(
            file.url, f"sha256:{file.sha256}", fname=destination.name, path=destination.parent
        )
    except OSError as error:  # The errors of requests are OSErrors too.
        raise UserError(
            f"Could not download {file.url}: {error}\nCheck the connection, {by_hand}."
        ) from None
    except ValueError:
        raise UserError(
            f"The download of {file.url} does not have the sha256 {file.sha256}, so it was "
            f"discarded. Try again, {by_hand}."
        ) from None


def read_text(file: File, path: Path) -> str:
    """Read `file` from `path`, checking its sha256 where the benchmark gives one."""
    try:
        data = path.read_bytes()
    except OSError as error:
        hint = f"Download it from {file.url}" if file.url else "Check the path and data_dir"
        raise UserError(f"Cannot read {path}: {error.strerror}. {hint}.") from None
    if file.sha256 and (found := hashlib.sha256(data).hexdigest()) != file.sha256:
        fix = "Remove it to download the original" if file.url else "Restore the original"
        raise UserError(
            f"{path} has the sha256 {found}, but the benchmark expects {file.sha256}. "
            f"{fix}, or change sha256 in the benchmark if this is the file you mean."
        )
    return decode(data, str(path), file.encoding)


def _local(file: File, data_dir: Path) -> Path:
    return data_dir / Path(file.path).expanduser()
