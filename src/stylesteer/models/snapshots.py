"""The record of which files each model of a run is."""

from collections.abc import Iterable

from stylesteer.base.errors import UserError
from stylesteer.base.storage import Header, StrPath, read_json
from stylesteer.models.hub import Snapshot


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
