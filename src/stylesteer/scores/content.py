"""Further scorers of content, for Table 11. Each gives a number for each (source, output)."""

from collections.abc import Sequence

import transformers
from torch import Tensor

from stylesteer.base.arrays import Floats
from stylesteer.models.batching import checked, in_batches
from stylesteer.models.encoder import Encoder
from stylesteer.models.hub import Snapshot, read_config
from stylesteer.models.language_model import default_device, load_pretrained


def content_scores(snapshot: Snapshot, sources: Sequence[str], outputs: Sequence[str]) -> Floats:
    """A regression model such as BLEURT reads the pair; any other is a sentence encoder."""
    architectures = read_config(snapshot.folder()).get("architectures") or []
    if not any(name.endswith("ForSequenceClassification") for name in architectures):
        return Encoder(snapshot).similarity(sources, outputs)
    network, tokenizer = load_pretrained(transformers.AutoModelForSequenceClassification, snapshot)
    network.to(default_device())

    def score(pairs: list[tuple[str, str]]) -> Tensor:
        first, second = map(list, zip(*pairs, strict=True))
        inputs = tokenizer(
            first, second, padding=True, truncation=True, max_length=128, return_tensors="pt"
        )
        return network(**inputs.to(network.device)).logits[:, 0]

    return checked(in_batches(score, list(zip(sources, outputs, strict=True))), snapshot.name)
