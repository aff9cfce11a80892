"""The record of which files each model of a run is."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from stylesteer.base.errors import UserError
from stylesteer.base.storage import Header, StrPath, read_json, write_json
from stylesteer.models.hub import Snapshot, fetch


def pin(name: str, out: StrPath) -> None:
    write_json(out, "model snapshot", asdict(fetch(name, recheck=True)))


def restore(paths: Iterable[StrPath]) -> None:
    """Download what the Hub's cache has lost of each, at the same commit."""
    for snapshot in map(read_snapshot, paths):
        if not Path(snapshot.name).is_dir():
            fetch(snapshot.name, snapshot.revision)


def read_snapshot(path: StrPath) -> Snapshot:
    return Snapshot(**read_json(path, "model snapshot"))


def read_snapshots(paths: Iterable[StrPath]) -> dict[str, Snapshot]:
    return {snapshot.name: snapshot for snapshot in map(read_snapshot, paths)}


def check_made_by(snapshot: Snapshot, made_by: Header, path: StrPath) -> None:
    if made_by["revision"] != snapshot.revision:
        raise UserError(
            f"{path} was made with {made_by['name']} ({made_by['revision'][:12]}), not with "
            f"{snapshot.name} ({snapshot.revision[:12]}). Use that model, or make the file again."
        )
