"""Which continuations are empty, on each side of the paper's questions."""

import pandas as pd

from stylesteer.knnlm.pairs import QUESTIONS, pairs
from stylesteer.scores.significance import Strata


def empty_sides(records: pd.DataFrame) -> dict[tuple[str, str], dict[str, Strata]]:
    """By backbone and question, as `verdicts.decide` takes it."""
    return {
        (backbone, question): {
            f"the {name} side": {
                corpus: (flaws == "empty").to_numpy(float, na_value=0)
                for corpus, flaws in asked.groupby("corpus")[column]
            }
            for name, column in zip(QUESTIONS[question], ("flaw", "flaw_other"), strict=True)
        }
        for (backbone, question), asked in pairs(records).groupby(["backbone", "question"])
    }
