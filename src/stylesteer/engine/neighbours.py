"""kNN decoding: any rule that reads the model's logits, with a datastore mixed into them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace

from torch import Tensor, nn

from stylesteer.engine.interventions import Contrast
from stylesteer.engine.request import Request
from stylesteer.engine.rule import Needs, Rule
from stylesteer.engine.step import Step
from stylesteer.models.language_model import LanguageModel


def key_module(model: LanguageModel) -> nn.Module:
    """A key is the input of the last block's FFN, after its norm."""
    return model.blocks[-1].get_submodule("mlp")


def keys_of(model: LanguageModel, tapped: Tensor) -> Tensor:
    """OLMo has no norm before its FFN, and distances would follow the size of its raw stream."""
    if model.family.norm_before_ffn:
        return tapped
    return nn.functional.rms_norm(tapped.float(), tapped.shape[-1:], eps=1e-6)


class _MixedStep(Step):
    def logits(self) -> Tensor:
        logits, places = super().logits(), defaultdict(list)
        for place, row in enumerate(self.rows):
            if row.request.retrieval:
                places[row.request.retrieval].append(place)
        for retrieval, rows in places.items():
            keys = keys_of(self.model, self.tapped[rows, -1])
            if isinstance(retrieval, Contrast):
                texts = [(*self.rows[n].request.prompt, *self.rows[n].tokens) for n in rows]
                logits[rows] = retrieval.contrast(logits[rows], keys, texts)
            else:
                logits[rows] = retrieval.mix(logits[rows], keys)
        return logits


@dataclass(frozen=True)
class WithNeighbours:
    """Each row has its own `Request.retrieval`, or none."""

    rule: Rule

    def needs(self, model: LanguageModel) -> Needs:
        needs = self.rule.needs(model)
        return replace(needs, taps=[*needs.taps, key_module(model)], drafts=False)

    def choose(self, step: Step) -> Tensor:
        mixed = _MixedStep(*(getattr(step, each.name) for each in fields(step)))
        tokens = self.rule.choose(mixed)
        step.finite = mixed.finite
        return tokens

    def error(self, problem: str) -> Exception:
        return self.rule.error(problem)


def with_neighbours(rule: Rule, requests: Iterable[Request]) -> Rule:
    return WithNeighbours(rule) if any(request.retrieval for request in requests) else rule
