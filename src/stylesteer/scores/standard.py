"""The standard scores, which every record of a run has, and the further ones."""

from stylesteer.base.errors import UserError
from stylesteer.scores.per_sentence.accuracy import Accuracy
from stylesteer.scores.per_sentence.copy_rate import CopyRate
from stylesteer.scores.per_sentence.faithful import Faithful
from stylesteer.scores.per_sentence.fluency import Fluency
from stylesteer.scores.per_sentence.generation import FlagRate, MaskSize, Tokens
from stylesteer.scores.per_sentence.joint import Joint
from stylesteer.scores.per_sentence.meaning import Meaning
from stylesteer.scores.per_sentence.overlap import Bleu, Chrf
from stylesteer.scores.per_sentence.perplexity import MedianPerplexity, Perplexity
from stylesteer.scores.per_sentence.similarity import Similarity
from stylesteer.scores.per_sentence.well_formed import WellFormed
from stylesteer.scores.score import SCORES, Score

MAIN_SCORES = (
    Accuracy(),
    Similarity(),
    Perplexity(),
    CopyRate(),
    Joint(),
    Meaning(),
    Fluency(),
    Faithful(),
)
# The other standard scores that need no human reference.
SIDE_SCORES = (MedianPerplexity(), WellFormed(), FlagRate())
STANDARD = {
    score.name: score
    for score in (*MAIN_SCORES, *SIDE_SCORES, Bleu(), Chrf(), Tokens(), MaskSize())
}

_TAKEN = {*STANDARD, *(score.column for score in STANDARD.values()), "n", "no_perplexity"}
_TAKEN |= {"model", "benchmark", "source", "target", "method", "split", "id", "input", "output"}
_TAKEN |= {"references", "raw", "stop", "candidates", "k", "scale", "flag", "seed"}
_TAKEN |= {"style_probability", "source_probability", "moved"}


def further_scores(*more: Score) -> list[Score]:
    """Every other registered score that needs no setting, and `more`. They are shown wherever the
    standard ones are."""
    scores = [
        kind()
        for name, kind in SCORES.items()
        if name not in STANDARD and not any(f.is_required() for f in kind.model_fields.values())
    ]
    labels = [score.label for score in (*scores, *more)]
    if taken := [label for label in labels if label in _TAKEN or labels.count(label) > 1]:
        raise UserError(f"The column '{taken[0]}' is taken. Give that score another name.")
    return [*scores, *more]
