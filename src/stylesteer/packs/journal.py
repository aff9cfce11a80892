"""The finished rows of `rewrite --out`, kept so that an interrupted command can go on."""

import json
import logging
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path

from stylesteer.base.errors import UserError
from stylesteer.packs.results import Result

log = logging.getLogger(__name__)

_FORMAT = {"format": "rewrite progress", "version": 1}
_START = b'{"format": "rewrite progress"'


class Journal:
    """JSON Lines: digests of all that the results depend on, and then a result on each line."""

    def __init__(self, out: Path, made_with: Mapping[str, str]) -> None:
        """The keys of `made_with` name each digest in messages."""
        self.path = out.with_name(f"{out.name}.progress")
        self._made_with = made_with
        self.count, self._size = self._finished() if self.path.exists() else (0, 0)

    def results(self, rest: Callable[[int], Iterable[Result]], total: int) -> Iterator[Result]:
        """The saved results, and then those of `rest(number saved)`."""
        if self.count:
            log.warning("Going on after %d finished rows, from %s.", self.count, self.path)
            with self.path.open("rb") as file:
                yield from map(_result, islice(file, 1, 1 + self.count))
        if self.count >= total:
            return
        results = iter(rest(self.count))
        first = [*islice(results, 1)]  # Before truncating, so that a failed start loses nothing.
        # Only the owner may read the journal, since it holds their text.
        with os.fdopen(os.open(self.path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            self.path.chmod(0o600)
            file.truncate(self._size)
            file.seek(self._size)
            if not self._size:
                file.write(_line({**_FORMAT, "made with": self._made_with}))
            for result in chain(first, results):
                file.write(_line(asdict(result)))
                file.flush()
                self.count += 1
                yield result

    def _finished(self) -> tuple[int, int]:
        """How many results can be used, and where they end."""
        with self.path.open("rb") as file:
            first = file.readline(10_000)
            if not _START.startswith(first[: len(_START)]):
                raise UserError(
                    f"{self.path} already exists, and stylesteer needs that name to save its "
                    "progress. Move the file, or give another --out."
                )
            count = size = 0
            try:
                then = json.loads(first)["made with"]
                changed = [name for name, now in self._made_with.items() if then.get(name) != now]
                if changed:
                    reason = " and ".join(changed)
                    log.warning("Starting again from the first row, because %s changed.", reason)
                    return 0, 0
                size = len(first) * first.endswith(b"\n")
                for line in file:
                    _result(line)
                    count, size = count + 1, size + len(line)
            except (ValueError, TypeError, KeyError):
                pass  # A kill or a full disk cut that line short.
        return count, size


@contextmanager
def keeping(journal: Journal, total: int) -> Iterator[None]:
    """Delete the journal on success. After an error or a signal, keep it and say so."""
    on_main = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGTERM, _leave) if on_main else None
    try:
        yield
    except BaseException as error:
        if journal.count:
            log.warning(
                "Stopped after %d of %d rows. They are kept in %s, and the same command goes on "
                "from there.",
                *(journal.count, total, journal.path),
            )
        elif not isinstance(error, Exception):
            log.warning("Stopped before any row was finished.")
        raise
    finally:
        if before is not None:
            signal.signal(signal.SIGTERM, before)
    journal.path.unlink(missing_ok=True)


def _leave(number: int, frame: object) -> None:
    raise SystemExit(128 + number)


def _line(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode() + b"\n"


def _result(line: bytes) -> Result:
    if not line.endswith(b"\n"):
        raise ValueError("cut short")
    fields = json.loads(line)
    return Result(**fields | {"alternatives": tuple(fields["alternatives"])})
