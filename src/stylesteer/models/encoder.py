"""Sentence embeddings."""

from collections.abc import Sequence

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.util import batch_to_device

from stylesteer.base.arrays import Floats
from stylesteer.models.batching import checked
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import loading
from stylesteer.models.precision import default_device, narrow


class Encoder:
    def __init__(self, snapshot: Snapshot, dtype: str = "float32") -> None:
        self._name = snapshot.name
        with loading(snapshot) as folder:
            self._model = SentenceTransformer(
                folder, device=default_device(), trust_remote_code=False
            )
        narrow(self._model, dtype)

    def embed(self, texts: Sequence[str]) -> Floats:
        """[texts, width], of unit length."""
        unique = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        vectors = self._model.encode(
            list(unique), normalize_embeddings=True, show_progress_bar=False
        )
        vectors = checked(np.asarray(vectors, np.float32), self._name)
        return vectors[[unique[text] for text in texts]]

    @torch.inference_mode()
    def layer_means(self, texts: Sequence[str]) -> Floats:
        """[texts, width]: hidden states, averaged over tokens and layers. A sentence embedding is
        trained to drop the style, which the lower layers still have."""
        if config := getattr(self._model.transformers_model, "config", None):
            config.output_hidden_states = True
        unique, means = sorted(set(texts), key=lambda text: (len(text), text)), []
        for start in range(0, len(unique), 64):
            batch = self._model.preprocess(unique[start : start + 64])
            found = self._model(batch_to_device(batch, self._model.device))
            mean = found["sentence_embedding"]  # A static embedding has no layers.
            if layers := found.get("all_layer_embeddings"):
                real = found["attention_mask"][..., None]
                mean = (torch.stack(layers[1:]).float().mean(0) * real).sum(1)
                mean /= real.sum(1).clamp_min(1)
            means += list(mean.float().cpu().numpy())
        by_text = dict(zip(unique, means, strict=True))
        return checked(np.array([by_text[text] for text in texts]), self._name)

    def similarity(self, sources: Sequence[str], outputs: Sequence[str]) -> Floats:
        """The cosine of each pair; 0 for an empty output."""
        first, second = np.split(self.embed([*sources, *outputs]), 2)
        return np.where([bool(text.strip()) for text in outputs], (first * second).sum(1), 0.0)


class Embedder:
    """Remembers texts until `forget`, so that one large call makes the small ones after it free."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._encoder = Encoder(snapshot)
        # E5 models were trained with this before every text.
        self._prefix = "query: " * ("e5-" in snapshot.name.casefold())
        self._known: dict[str, Floats] = {}

    def __call__(self, texts: Sequence[str]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            vectors = self._encoder.embed([self._prefix + text for text in new])
            self._known.update(zip(new, vectors, strict=True))
        return np.array([self._known[text] for text in texts])

    def forget(self) -> None:
        self._known.clear()
