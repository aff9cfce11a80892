"""How far each layer is from the last, at each token of one plain rewrite."""

import torch
from torch import Tensor

from stylesteer.base.storage import Inputs, write_json
from stylesteer.corpora.benchmark import Direction
from stylesteer.corpora.stored import Splits
from stylesteer.engine.loop import Engine
from stylesteer.engine.rule import Needs
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast, divergence
from stylesteer.engine.step import Step
from stylesteer.models.language_model import LanguageModel, load
from stylesteer.models.snapshots import read_snapshot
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


def write_trace(
    direction: Direction, words: tuple[str, str], generation: Generation, inputs: Inputs, out: str
) -> None:
    snapshot, (benchmark, source, _) = read_snapshot(inputs["model"][0]), direction
    [text] = Splits(inputs["splits"]).texts(benchmark, "test", source, 1)
    model, tracer = load(snapshot, generation.dtype), Tracer()
    engine = Engine(model)
    rewriter = Rewriter(engine, generation)
    task = Task(text, *words, Greedy())
    [completion] = engine.complete([rewriter.request(task)], tracer, rewriter.penalty(task))
    trace = {
        "model": snapshot.identity,
        "direction": direction,
        "input": text,
        "tokens": [model.tokenizer.decode([token]) for token in completion.tokens],
        "published": tracer.published,
        "normed": tracer.normed,
    }
    write_json(out, "layer trace", trace)
