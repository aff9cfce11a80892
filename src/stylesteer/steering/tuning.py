"""The values of k and the scale that a run chose on validation."""

from collections.abc import Iterable

from stylesteer.base.storage import Header, StrPath, read_json, write_json
from stylesteer.models.hub import Snapshot
from stylesteer.models.snapshots import check_made_by

ChosenK = dict[tuple[str, str, str], int]  # by sweep, benchmark and source style


def write_chosen_k(
    path: StrPath, model: Header, ranking: str, by: str, directions: list[Header]
) -> None:
    # The stored key for the ranking is `selector`.
    choice = {"model": model, "selector": ranking, "by": by, "directions": directions}
    write_json(path, "chosen k", choice)


def read_chosen_k(paths: Iterable[StrPath], snapshot: Snapshot) -> ChosenK:
    return {key: row["k"] for key, row in read_choices(paths, snapshot).items()}


def read_choices(
    paths: Iterable[StrPath], snapshot: Snapshot
) -> dict[tuple[str, str, str], Header]:
    """Each has `k` and `scale`."""
    chosen = {}
    for path in paths:
        choice = read_json(path, "chosen k")
        check_made_by(snapshot, choice["model"], path)
        for row in choice["directions"]:
            chosen[choice["selector"], row["benchmark"], row["source"]] = row
    return chosen
