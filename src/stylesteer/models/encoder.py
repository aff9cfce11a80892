"""Sentence embeddings."""

from collections.abc import Callable, Sequence
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import torch
import transformers
from torch import Tensor
from torch.nn.functional import normalize

from stylesteer.base.arrays import Floats
from stylesteer.models.batching import checked, in_batches
from stylesteer.models.folders import read_settings
from stylesteer.models.hub import Snapshot, split_revision
from stylesteer.models.language_model import load_pretrained, loading
from stylesteer.models.positions import most_tokens
from stylesteer.models.precision import default_device, scores_in_bfloat16

_BERTS = ("bert", "mpnet", "roberta", "xlm-roberta")
_PLAIN_MODULES = [("Transformer", ""), ("Pooling", "1_Pooling"), ("Normalize", "2_Normalize")]


class Encoder:
    def __init__(self, snapshot: Snapshot, dtype: str = "float32") -> None:
        self._name, level = snapshot.name, transformers.logging.get_verbosity()
        # transformers would warn of the weights that an encoder leaves unused, such as a head.
        transformers.logging.set_verbosity_error()
        try:
            plain = _is_mean_of_bert(Path(snapshot.folder()))
            self._model = _MeanOfBert(snapshot) if plain else _SentenceTransformer(snapshot)
        finally:
            transformers.logging.set_verbosity(level)
        if scores_in_bfloat16(dtype):
            self._model.network.bfloat16()

    def embed(self, texts: Sequence[str]) -> Floats:
        """[texts, width], of unit length."""
        return self._vectors(lambda batch: normalize(self._model.embed(batch).float()), texts)

    def layer_means(self, texts: Sequence[str]) -> Floats:
        """[texts, width]: hidden states, averaged over tokens and layers. A sentence embedding is
        trained to drop the style, which the lower layers still have."""
        return self._vectors(self._model.layer_means, texts)

    def similarity(self, sources: Sequence[str], outputs: Sequence[str]) -> Floats:
        """The cosine of each pair; 0 for an empty output."""
        first, second = np.split(self.embed([*sources, *outputs]), 2)
        return np.where([bool(text.strip()) for text in outputs], (first * second).sum(1), 0.0)

    def _vectors(self, read: Callable[[list[str]], Tensor], texts: Sequence[str]) -> Floats:
        return checked(in_batches(read, texts, np.float32), self._name)


_IN_USE: WeakValueDictionary[tuple[Snapshot, bool], Encoder] = WeakValueDictionary()


def shared_encoder(snapshot: Snapshot, dtype: str = "float32") -> Encoder:
    """A judge and the similarity score usually have the same model, which is then loaded once."""
    key = snapshot, scores_in_bfloat16(dtype)
    return _IN_USE.setdefault(key, _IN_USE.get(key) or Encoder(snapshot, dtype))


class _MeanOfBert:
    """The commonest kind of encoder. It needs no sentence-transformers, which is slow to import."""

    def __init__(self, snapshot: Snapshot) -> None:
        kind = transformers.AutoModel
        network, self._tokenizer = load_pretrained(
            kind, snapshot, dtype="float32", add_pooling_layer=False
        )
        self.network = network.to(default_device())
        settings = read_settings(Path(snapshot.folder(), "sentence_bert_config.json"))
        wanted = settings.get("max_seq_length") or self._tokenizer.model_max_length
        self._longest = most_tokens(network, wanted)

    def embed(self, texts: list[str]) -> Tensor:
        return self._mean(texts, slice(-1, None))

    def layer_means(self, texts: list[str]) -> Tensor:
        return self._mean(texts, slice(1, None))

    def _mean(self, texts: list[str], layers: slice) -> Tensor:
        inputs = self._tokenizer(
            texts, padding=True, truncation=True, max_length=self._longest, return_tensors="pt"
        ).to(self.network.device)
        states = self.network(**inputs, output_hidden_states=True).hidden_states
        return _mean(states[layers], inputs["attention_mask"])


class _SentenceTransformer:
    def __init__(self, snapshot: Snapshot) -> None:
        from sentence_transformers import SentenceTransformer

        with loading(snapshot) as folder:
            self.network = SentenceTransformer(
                folder,
                device=default_device(),
                trust_remote_code=False,
                local_files_only=True,
                model_kwargs={"dtype": torch.float32},
            ).float()  # A static embedding ignores `dtype`.
        if (inner := self.network.transformers_model) and (wanted := self.network.max_seq_length):
            self.network.max_seq_length = most_tokens(inner, wanted)

    def embed(self, texts: list[str]) -> Tensor:
        return self.network.encode(
            texts, batch_size=len(texts), convert_to_tensor=True, show_progress_bar=False
        )

    def layer_means(self, texts: list[str]) -> Tensor:
        from sentence_transformers.util import batch_to_device

        if config := getattr(self.network.transformers_model, "config", None):
            config.output_hidden_states = True
        found = self.network(batch_to_device(self.network.preprocess(texts), self.network.device))
        if layers := found.get("all_layer_embeddings"):
            return _mean(layers[1:], found["attention_mask"])
        return found["sentence_embedding"]  # A static embedding has no layers.


def _mean(layers: Sequence[Tensor], real: Tensor) -> Tensor:
    """Of [texts, tokens, width] each, over the layers and the tokens that are not padding."""
    states, real = torch.stack([*layers]).float().mean(0), real[..., None]
    return (states * real).sum(1) / real.sum(1).clamp_min(1)


def _is_mean_of_bert(folder: Path) -> bool:
    """Whether sentence-transformers would only average the last hidden states of this model."""

    def settings(name: str) -> set[str]:
        return {key for key, value in read_settings(folder / name).items() if value}

    if read_settings(folder / "config.json").get("model_type") not in _BERTS:
        return False
    if not (folder / "modules.json").exists():
        return not settings("adapter_config.json") and not settings("sentence_bert_config.json")
    listed = read_settings(folder / "modules.json")
    modules = [(e["type"].removeprefix("sentence_transformers.models."), e["path"]) for e in listed]
    modes = {key for key in settings("1_Pooling/config.json") if key.startswith("pooling_mode")}
    return (
        modules in (_PLAIN_MODULES[:2], _PLAIN_MODULES)
        and modes == {"pooling_mode_mean_tokens"}
        and settings("sentence_bert_config.json") == {"max_seq_length"}
        and not settings("config_sentence_transformers.json")
        & {"default_prompt_name", "truncate_dim"}
    )


class Embedder:
    """Keeps embeddings until `forget`, so that callers can embed all their texts in one batch."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._encoder = Encoder(snapshot)
        # E5 models were trained with this before every text.
        self._prefix = "query: " * ("e5-" in split_revision(snapshot.name)[0].casefold())
        self._known: dict[str, Floats] = {}

    def __call__(self, texts: Sequence[str]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            vectors = self._encoder.embed([self._prefix + text for text in new])
            self._known.update(zip(new, vectors, strict=True))
        return np.array([self._known[text] for text in texts])

    def forget(self) -> None:
        self._known.clear()
