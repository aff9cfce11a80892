"""The human evaluation: deal blind pairs to raters, and read what they send back."""

import math
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from stylesteer.base.errors import UserError
from stylesteer.base.storage import StrPath, digest, seed_for
from stylesteer.files.formats import Row, key_of
from stylesteer.files.reading import Options, opened
from stylesteer.knnlm.pairs import pairs

ASPECTS = ("fluency", "style")


def items(records: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The key of the survey, shuffled. `ours` is the side, A or B, of the expected winner."""
    frame = pairs(records)
    # Nobody can prefer one of two equal texts.
    frame = frame[frame["output"] != frame["output_other"]].reset_index(drop=True)
    content = ["question", "corpus", "source", "target", "store", "input", "output", "output_other"]
    # The letter keeps a spreadsheet from taking an id for a number.
    ids = pd.Series([f"q{digest([seed, *row])[:12]}" for row in frame[content].to_numpy().tolist()])
    # The side is drawn from columns that raters never see, so an item's id does not reveal it.
    hidden = frame[["question", "store", "id", "output"]].to_numpy().tolist()
    first = np.array([seed_for(seed, *row) % 2 == 0 for row in hidden], bool)
    key = frame[content[:-2]].assign(
        item=ids,
        ours=np.where(first, "A", "B"),
        A=frame["output"].where(first, frame["output_other"]),
        B=frame["output_other"].where(first, frame["output"]),
    )
    return key.drop_duplicates("item").sort_values("item").reset_index(drop=True)


def deal(count: int, raters: int, share: float, seed: int) -> list[list[int]]:
    """Each rater's items, in an order of their own. All get as many ratings, give or take one."""
    size, shuffler = math.ceil(share * count), random.Random(seed)
    dealt = [[(rater * size + place) % count for place in range(size)] for rater in range(raters)]
    return [shuffler.sample(each, len(each)) for each in dealt]


def read_answers(paths: Iterable[StrPath], key: pd.DataFrame) -> pd.DataFrame:
    """A row for each rating: the key's columns, `rater`, `aspect`, and `won` for our side."""
    known = set(key["item"])
    choices: dict[tuple[str, str, str], str] = {}
    for path in paths:
        for row in _answers(Path(path)):
            rater, item = (row.cells[name].casefold() for name in ("rater", "item"))
            if item not in known:
                raise UserError(
                    f"{row.place}: '{item}' is no item of this survey. The file belongs to "
                    "another run; move it away."
                )
            for aspect in ASPECTS:
                choice = row.cells[aspect].upper()
                if choice not in ("A", "B", ""):
                    raise UserError(f"{row.place}: {aspect} is '{choice}'. Write A, B or nothing.")
                if choice and choices.setdefault((rater, item, aspect), choice) != choice:
                    raise UserError(
                        f"{row.place}: {rater} also gave the other answer to {item}. Keep only "
                        "their last file."
                    )
    rows = [(*place, choice) for place, choice in choices.items()]
    ratings = pd.DataFrame(rows, columns=["rater", "item", "aspect", "choice"])
    ratings = ratings.merge(key, on="item")
    return ratings.assign(won=ratings["choice"] == ratings["ours"])


def _answers(path: Path) -> Iterator[Row]:
    """Without blank rows, and without the further headers of files that were joined."""
    with opened(path, Options("item"), needs_text=False) as (document, _):
        keys = {e: key_of(document.columns, e, str(path)) for e in ("rater", "item", *ASPECTS)}
        for row in document.rows():
            values = {name: row.cells.get(key) for name, key in keys.items()}
            cells = {name: "" if e is None else str(e).strip() for name, e in values.items()}
            if any(cells.values()) and cells != keys:
                yield row._replace(cells=cells)


def agreement(ratings: pd.DataFrame) -> tuple[float, float]:
    """The share of rater pairs that agree, and Krippendorff's alpha, on items rated by several."""
    counts = ratings.groupby("item")["won"].agg(["size", "sum"]).query("size > 1")
    if counts.empty:
        return math.nan, math.nan
    split = 2 * counts["sum"] * (counts["size"] - counts["sum"]) / (counts["size"] - 1)
    total, wins = counts["size"].sum(), counts["sum"].sum()
    observed, expected = split.sum() / total, 2 * wins * (total - wins) / (total * (total - 1))
    return 1 - observed, 1 - observed / expected if expected else math.nan
