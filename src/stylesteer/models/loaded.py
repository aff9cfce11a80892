"""The models that styles are learnt and applied with, each loaded when it is first needed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from stylesteer.base.storage import Header
from stylesteer.models.hub import Snapshot

if TYPE_CHECKING:
    from stylesteer.models.encoder import Embedder
    from stylesteer.models.language_model import LanguageModel


@dataclass
class Models:
    identity: Header  # of the language model
    load: Callable[[], "LanguageModel"]
    find_encoder: Callable[[], Snapshot]

    @cached_property
    def language(self) -> "LanguageModel":
        return self.load()

    @cached_property
    def embed(self) -> "Embedder":
        """The selector's sentence encoder."""
        from stylesteer.models.encoder import Embedder

        return Embedder(self.find_encoder())
