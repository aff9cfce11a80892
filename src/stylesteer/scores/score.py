"""A score is a number for each sentence. Everything in a table is an average of these."""

import math
from abc import abstractmethod
from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator

from stylesteer.base.registry import Part, Registry
from stylesteer.base.settings import parse

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels


PERCENT = (0.0, 100.0)
# Of the roles that the faithful score needs.
DEFAULT_MODELS = {
    "nli": "cross-encoder/nli-deberta-v3-small",
    "sts": "cross-encoder/stsb-roberta-base",
    "fluency": "FacebookAI/roberta-base",
}


class Score(Part):
    title: ClassVar[str]
    higher_is_better: ClassVar[bool] = True
    scale: ClassVar[float] = 1  # what its values are multiplied by to be shown
    # The least and the most that can be shown. Without them, an interval knows only its sample.
    limits: ClassVar[tuple[float, float] | None] = None
    statistic: ClassVar[Literal["mean", "median"]] = "mean"
    stored_as: ClassVar[str] = ""  # its column in records, if that is not its name
    # The scores whose columns it reads.
    needs: ClassVar[tuple[type["Score"], ...]] = ()
    # The roles, such as `perplexity`, that need a model. Where one has none, the score is left out.
    roles: ClassVar[tuple[str, ...]] = ()
    # A flagged row's output is a copy of its source, which would get full marks for content.
    skips_flagged: ClassVar[bool] = False

    @classmethod
    def check_declarations(cls) -> None:
        parse(tuple[type[Score], ...], cls.needs, f"{cls.__name__}.needs")
        parse(tuple[str, ...], cls.roles, f"{cls.__name__}.roles")
        parse(tuple[float, float] | None, cls.limits, f"{cls.__name__}.limits")  # type: ignore[arg-type]
        parse(Literal["mean", "median"], cls.statistic, f"{cls.__name__}.statistic")  # type: ignore[arg-type]

    @abstractmethod
    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> Any:
        """A value for each record, NaN where it has none; or a mapping of columns to such."""

    @property
    def label(self) -> str:
        """Its name in tables."""
        return self.name

    @property
    def column(self) -> str:
        return self.stored_as or self.label

    @property
    def models(self) -> list[str]:
        """Hub ids or folders, which a run fetches and `scorer.snapshot` then finds."""
        return []

    @property
    def all_models(self) -> list[str]:
        return [*self.models, *(name for kind in self.needs for name in kind().all_models)]

    def lacks(self, filled: Collection[str]) -> list[str]:
        """Those of its roles that are not among the `filled` ones."""
        return [role for role in self.roles if role not in filled]

    def values(self, records: "pd.DataFrame") -> "pd.Series":
        return self.scale * finite(records[self.column])


SCORES = Registry(Score, "score", "stylesteer.scores.per_sentence")  # type: ignore[type-abstract]
NamedScore = Annotated[Score, BeforeValidator(SCORES.parse)]


def finite(column: "pd.Series") -> "pd.Series":
    numbers = column.astype(float)
    return numbers.where(numbers.abs() < math.inf)
