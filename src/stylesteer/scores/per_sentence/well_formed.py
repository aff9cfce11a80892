"""Whether an output has no flaw. Without this, loops and chatter pass for style."""

from typing import TYPE_CHECKING, Any

from stylesteer.base.language_names import ENGLISH, UNDETERMINED
from stylesteer.base.languages import is_foreign, languages_of
from stylesteer.base.registry import register
from stylesteer.base.shorthand import has_shorthand, spelt_out
from stylesteer.scores.form import surface_flaw
from stylesteer.scores.per_sentence.perplexity import Perplexity
from stylesteer.scores.per_sentence.similarity import Similarity
from stylesteer.scores.score import PERCENT, Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels

# Below this, most outputs that a judge accepts are chatter or an unrelated sentence.
LEAST_SIMILARITY = 0.3


@register("well_formed")
class WellFormed(Score):
    title = "Well-formed"
    scale = 100
    limits = PERCENT
    needs = (Similarity, Perplexity)
    stored_as = "flaw"

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> list[str]:
        return [_flaw(row, scorer) for row in records.itertuples()]

    def values(self, records: "pd.DataFrame") -> "pd.Series":
        return float(self.scale) * (records["flaw"] == "")


def _flaw(row: Any, scorer: "ScoringModels") -> str:
    if flaw := surface_flaw(row.input, row.output, row.stop == "length"):
        return flaw
    language = scorer.language(row.benchmark)
    if _is_translated(row.input, row.output, language):
        return "translated"
    ceiling = scorer.judges[row.benchmark]["ceilings"][row.target]
    if ceiling is not None and not row.perplexity <= ceiling:
        return "improbable"
    similarity = row.similarity
    # The encoder does not know that "thx" is "thanks".
    doubtful = language == ENGLISH and similarity < LEAST_SIMILARITY
    if doubtful and has_shorthand(f"{row.input} {row.output}"):
        [similarity] = scorer.encoder.similarity([spelt_out(row.input)], [spelt_out(row.output)])
    return "off-topic" if similarity < LEAST_SIMILARITY else ""


def _is_translated(source: str, output: str, language: str) -> bool:
    """A multilingual encoder gives a translation full marks. An English one does not."""
    if language == UNDETERMINED:
        return is_foreign(source, [ENGLISH]) and is_foreign(output, languages_of([[source]]))
    return language != ENGLISH and is_foreign(output, [language]) > is_foreign(source, [language])
