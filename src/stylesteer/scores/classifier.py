"""A pretrained style classifier as the judge."""

from collections.abc import Mapping, Sequence

import transformers
from torch import Tensor

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.models.batching import checked, in_batches
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import default_device, load_pretrained


class PretrainedJudge:
    def __init__(self, snapshot: Snapshot, labels: Mapping[str, str]) -> None:
        """`labels` maps each style to its name in the classifier's `id2label`."""
        kind = transformers.AutoModelForSequenceClassification
        network, self._tokenizer = load_pretrained(kind, snapshot)
        self._name = snapshot.name
        self._network = network.to(default_device())
        known = {name.casefold(): index for index, name in network.config.id2label.items()}
        for style, label in labels.items():
            if label.casefold() not in known:
                raise UserError(
                    f"{snapshot.name} has no label '{label}' for the style '{style}'. Its labels "
                    f"are {', '.join(network.config.id2label.values())}: put the right one in "
                    "the benchmark's classifier.labels."
                )
        self._index = {style: known[label.casefold()] for style, label in labels.items()}

    def probability(self, texts: Sequence[str], style: str) -> Floats:
        def score(batch: list[str]) -> Tensor:
            inputs = self._tokenizer(
                batch, padding=True, truncation=True, max_length=512, return_tensors="pt"
            )
            logits = self._network(**inputs.to(self._network.device)).logits
            return logits.float().softmax(-1)[:, self._index[style]]

        return checked(in_batches(score, texts), self._name)
