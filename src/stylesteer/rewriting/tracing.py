"""How far each layer is from the last, at each token of one plain rewrite."""

import torch
from torch import Tensor

from stylesteer.base.storage import Header
from stylesteer.engine.loop import Engine
from stylesteer.engine.rule import Needs
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast, divergence
from stylesteer.engine.step import Step
from stylesteer.models.language_model import LanguageModel
from stylesteer.rewriting.rewriter import Rewriter, Task
from stylesteer.rewriting.settings import Generation


class Tracer(Greedy):
    """Greedy decoding of one row, which notes the divergences in both forms on its way."""

    published: list[list[float]] = []  # [token][layer]
    normed: list[list[float]] = []

    def needs(self, model: LanguageModel) -> Needs:
        return LayerContrast(layers=tuple(range(model.shape.layers))).needs(model)

    def choose(self, step: Step) -> Tensor:
        model, final = step.model, step.logits().log_softmax(-1)
        raw = model.scaled(step.head(step.tapped[0]))
        normed = model.cap(step.head(model.normed(step.tapped[0])))
        self.published.append(divergence(final, torch.log_softmax(raw, -1), False).tolist())
        self.normed.append(divergence(final, torch.log_softmax(normed, -1), True).tolist())
        return super().choose(step)


def trace(model: LanguageModel, generation: Generation, task: Task) -> Header:
    engine, tracer = Engine(model, backend=generation.backend), Tracer()
    rewriter = Rewriter(engine, generation)
    [completion] = engine.complete([rewriter.request(task)], tracer, rewriter.penalty(task))
    return {
        "input": task.text,
        "tokens": [model.tokenizer.decode([token]) for token in completion.tokens],
        "published": tracer.published,
        "normed": tracer.normed,
    }
