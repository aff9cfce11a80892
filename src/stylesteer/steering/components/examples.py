"""Show the model the target style's sentences that are most like the one to rewrite."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field, model_validator

from stylesteer.base.arrays import Floats
from stylesteer.base.fingerprints import fingerprint
from stylesteer.base.registry import register
from stylesteer.steering.component import Component, StylePair


@register("examples")
class FewShot(Component):
    provides = "examples"
    uses_encoder = True

    count: int = Field(ge=1, le=32)

    @model_validator(mode="before")
    @classmethod
    def _accept_a_bare_count(cls, given: Any) -> Any:
        return given if isinstance(given, Mapping) else {"count": given}

    def prepare(self, pair: StylePair) -> Floats:
        return pair.models.embed(pair.target.shown)

    def steer(self, pair: StylePair, text: str) -> tuple[str, ...]:
        """The nearest comes last, next to the sentence."""
        if not (examples := pair.target.shown):
            return ()
        order = np.argsort(-pair.prepared(self) @ pair.models.embed([text])[0], kind="stable")
        nearest = (examples[place] for place in order[: self.count + 1])
        return tuple(e for e in nearest if fingerprint(e) != fingerprint(text))[: self.count][::-1]
