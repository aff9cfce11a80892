"""A pretrained model that gives logits for a text, or for a pair of texts."""

from collections.abc import Callable, Sequence
from typing import Any

import transformers
from torch import Tensor

from stylesteer.base.arrays import Floats
from stylesteer.models.batching import Text, checked, in_batches
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import load_pretrained
from stylesteer.models.positions import most_tokens
from stylesteer.models.precision import default_device, scores_in_bfloat16

# Their heads read only the first token, and their layers have the same parts.
_FIRST_TOKEN_ONLY = ("bert", "deberta-v2", "roberta", "xlm-roberta")


class SequenceClassifier:
    def __init__(self, snapshot: Snapshot, dtype: str = "float32") -> None:
        kind = transformers.AutoModelForSequenceClassification
        network, self._tokenizer = load_pretrained(kind, snapshot, dtype="float32")
        self.name, self._network = snapshot.name, network.to(default_device())
        if scores_in_bfloat16(dtype):
            network.bfloat16()
        _skip_unread_work(network)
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
                max_length=most_tokens(self._network, longest),
                split_special_tokens=True,
                return_tensors="pt",
            )
            return read(self._network(**inputs.to(self._network.device)).logits.float())

        return checked(in_batches(score, texts), self.name)


def _skip_unread_work(network: Any) -> None:
    """The logits stay the same. On sentences, this halves the time that DeBERTa takes."""
    if network.config.model_type not in _FIRST_TOKEN_ONLY:
        return
    layers = network.base_model.encoder.layer
    layers[-1].attention.output.register_forward_pre_hook(
        lambda module, states: tuple(each[:, :1] for each in states)
    )
    for attention in (layer.attention.self for layer in layers):
        if hasattr(attention, "pos_ebd_size"):
            attention.register_forward_pre_hook(_near_distances, with_kwargs=True)


def _near_distances(attention: Any, inputs: Any, options: dict[str, Any]) -> Any:
    """DeBERTa projects the embedding of every distance between tokens. Keep those that occur."""
    table = options["rel_embeddings"]  # [2 * farthest, width], with distance 0 in the middle
    middle = len(table) // 2
    attention.pos_ebd_size = span = min(middle, inputs[0].shape[1])
    return inputs, options | {"rel_embeddings": table[middle - span : middle + span]}
