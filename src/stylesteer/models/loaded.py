"""The models that styles are learnt and applied with, each loaded when it is first needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from stylesteer.base.storage import Header
from stylesteer.models.hub import Snapshot

if TYPE_CHECKING:
    from stylesteer.models.classifier import SequenceClassifier
    from stylesteer.models.encoder import Embedder
    from stylesteer.models.language_model import LanguageModel


@dataclass
class Models:
    identity: Header  # of the language model
    load: Callable[[], "LanguageModel"]
    find_encoder: Callable[[], Snapshot]
    find_checker: Callable[[], Snapshot | None] = lambda: None
    # The language model's files; None if the caller loaded it.
    snapshot: Snapshot | None = None

    @cached_property
    def language(self) -> "LanguageModel":
        return self.load()

    @cached_property
    def embed(self) -> "Embedder":
        """The selector's sentence encoder."""
        from stylesteer.models.encoder import Embedder

        return Embedder(self.find_encoder())

    @cached_property
    def checker(self) -> "SequenceClassifier | None":
        """The NLI model that checks whether a rewrite keeps its meaning."""
        from stylesteer.models.classifier import SequenceClassifier

        snapshot = self.find_checker()
        return SequenceClassifier(snapshot) if snapshot else None

    def trainable(self) -> "LanguageModel":
        """The language model, or a copy of it in floats if it is in int8."""
        from stylesteer.models.language_model import load
        from stylesteer.models.precision import fastest_float

        if self.snapshot and self.language.is_int8:
            return load(self.snapshot, fastest_float())
        return self.language

    @contextmanager
    def with_gradients(self) -> Iterator["Models"]:
        """The same with a language model in floats, whose weights are frozen meanwhile."""
        import torch

        model = self.trainable()
        weights = [each for each in model.network.parameters() if each.requires_grad]
        try:
            for each in weights:
                each.requires_grad = False
            with torch.inference_mode(False), torch.enable_grad():
                yield replace(self, load=lambda: model)
        finally:
            for each in weights:
                each.requires_grad = True
