"""A pretrained model that gives logits for a text, or for a pair of texts."""

from collections.abc import Callable, Sequence

import transformers
from torch import Tensor

from stylesteer.base.arrays import Floats
from stylesteer.models.batching import Text, checked, in_batches
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import load_pretrained
from stylesteer.models.precision import default_device, narrow


class SequenceClassifier:
    def __init__(self, snapshot: Snapshot, dtype: str = "float32") -> None:
        kind = transformers.AutoModelForSequenceClassification
        network, self._tokenizer = load_pretrained(kind, snapshot)
        self.name, self._network = snapshot.name, network.to(default_device())
        narrow(network, dtype)
        self.labels: dict[int, str] = network.config.id2label

    def scores(
        self, texts: Sequence[Text], read: Callable[[Tensor], Tensor], longest: int = 512
    ) -> Floats:
        """`read` takes [texts, labels] of logits to a number for each text."""

        def score(batch: list[Text]) -> Tensor:
            inputs = self._tokenizer(
                batch,
                padding=True,
                truncation=True,
                max_length=longest,
                split_special_tokens=True,
                return_tensors="pt",
            )
            return read(self._network(**inputs.to(self._network.device)).logits.float())

        return checked(in_batches(score, texts), self.name)
