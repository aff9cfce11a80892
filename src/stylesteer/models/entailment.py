"""Natural language inference (NLI): whether one text follows from another."""

from collections.abc import Sequence

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.models.classifier import SequenceClassifier


def entailments(
    model: SequenceClassifier, pairs: Sequence[tuple[str, str]], temperature: float = 1
) -> Floats:
    """[2, pairs]: the probability each way. Added facts lower the first, lost ones the other."""
    places = [n for n, name in model.labels.items() if name.casefold().startswith("entail")]
    if len(places) != 1:
        raise UserError(
            f"{model.name} has the labels {', '.join(model.labels.values())}, and none of them is "
            "'entailment'. Give an NLI model, or name its labels under id2label in its config.json."
        )
    both = [*pairs, *((second, first) for first, second in pairs)]
    found = model.scores(both, lambda logits: (logits / temperature).softmax(-1)[:, places[0]])
    return np.reshape(found, (2, -1))
