"""Rewrite a stream of texts with a pack, a sentence at a time."""

import random
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from stylesteer.base.storage import seed_for
from stylesteer.engine.loop import Engine
from stylesteer.knnlm.settings import Search
from stylesteer.models.language_model import LanguageModel
from stylesteer.rewriting.candidates import Order, Outcome, fulfil
from stylesteer.rewriting.facts import lost_facts
from stylesteer.rewriting.guide import Guide
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.packs.contents import Contents
from stylesteer.rewriting.packs.examples import check_text
from stylesteer.rewriting.packs.models import evaluating
from stylesteer.rewriting.packs.results import GAVE_UP, Result
from stylesteer.rewriting.packs.settings import RewriteSettings
from stylesteer.rewriting.paragraphs import pieces
from stylesteer.rewriting.prompt import ANSWER_FRAME
from stylesteer.rewriting.rewriter import Rewriter
from stylesteer.scores.form import surface_flaw
from stylesteer.steering.datastore.build import build

if TYPE_CHECKING:
    from stylesteer.rewriting.selector import Embedder

# With no validation set to tune on, masks take this k, or a tenth of a smaller model.
_K = 2000
_Pieces = list[tuple[str, bool]]


def restyle(
    contents: Contents,
    model: LanguageModel,
    embedder: "Embedder | None",
    texts: Iterable[str],
    target: int,
    method: Method,
    settings: RewriteSettings,
) -> Iterator[Result]:
    rewriter = Rewriter(Engine(model, settings.batch_size), settings, abandon=bool(method.choose))
    guide = _guide(contents, target, settings.seed, min(_K, model.shape.neurons // 10), embedder)
    with tempfile.TemporaryDirectory() as folder:
        if "store" in method.needs:
            with evaluating(model):
                made_with, place = {"name": model.name, "revision": ""}, Path(folder, "store")
                guide.store, _ = build(
                    model, made_with, guide.examples, [], Search(), place, ANSWER_FRAME
                )
        most = 2048 if model.device.type == "cuda" else 160
        for chunk in _chunks(texts, most // len(method.rounds[0])):
            sentences = list(dict.fromkeys(p for each in chunk for p, wanted in each if wanted))
            with evaluating(model):
                outcomes = _run(rewriter, [Order(each, method, guide) for each in sentences])
            done = dict(zip(sentences, outcomes, strict=True))
            for each in chunk:
                flags = (_flag(p, done[p], rewriter) for p, wanted in each if wanted)
                yield Result(
                    "".join(piece for piece, _ in each),
                    "".join(done[piece].output if wanted else piece for piece, wanted in each),
                    "; ".join(dict.fromkeys(filter(None, flags))),
                )


def _guide(
    contents: Contents, target: int, seed: int, k: int, embedder: "Embedder | None"
) -> Guide:
    source = 1 - target
    guide = Guide(
        (contents.descriptions[source], contents.descriptions[target]),
        seed,
        (contents.statistics(source), contents.statistics(target)),
        dict.fromkeys(("sneuron", "frequency-difference"), k),
        examples=contents.examples[target] if contents.examples else (),
        embedder=embedder,
    )
    if embedder:
        from stylesteer.rewriting.selector import Selector

        selector = Selector(contents.arrays["selector/weights"], contents.arrays["selector/centre"])
        guide.selector = selector if target else selector.reversed()
    return guide


def _run(rewriter: Rewriter, orders: list[Order]) -> list[Outcome]:
    if not orders or not orders[0].method.control:
        return fulfil(rewriter, orders)
    outputs = (
        each.text
        if each.method.control == "copy"
        else random.Random(seed_for(each.guide.seed, each.text)).choice(each.guide.examples)
        for each in orders
    )
    return [Outcome(output, output, "answer", 0, 0, False) for output in outputs]


def _flag(source: str, outcome: Outcome, rewriter: Rewriter) -> str:
    if outcome.flagged:
        return GAVE_UP
    lost = lost_facts(source, outcome.output, rewriter.is_name)
    flaw = surface_flaw(source, outcome.output, outcome.stop == "length")
    return flaw or (f"lost {', '.join(lost)}" if lost else "")


def _chunks(texts: Iterable[str], most: int) -> Iterator[list[_Pieces]]:
    """Small at first, so that results appear soon. Any smaller would take nearly as long."""
    chunk: list[_Pieces] = []
    size, count = min(16, most), 0
    for number, text in enumerate(texts, 1):
        check_text(text, f"Text {number}")
        chunk.append(pieces(text))
        count += sum(wanted for _, wanted in chunk[-1])
        if count >= size or len(chunk) >= 10_000:
            yield chunk
            chunk, size, count = [], min(4 * size, most), 0
    if chunk:
        yield chunk
