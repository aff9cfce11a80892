"""Rewrite a stream of texts with a pack, a sentence at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from stylesteer.engine.loop import Engine
from stylesteer.rewriting.candidates import Input, Output, rewrite_all
from stylesteer.rewriting.checks.reasons import LEAST_ENTAILMENT, Candidate, verdicts
from stylesteer.rewriting.choosing import likeliest_source
from stylesteer.rewriting.controls import control_output
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.packs.examples import check_text
from stylesteer.rewriting.packs.models import evaluating
from stylesteer.rewriting.packs.results import GAVE_UP, Result, flag_of
from stylesteer.rewriting.packs.settings import RewriteSettings
from stylesteer.rewriting.paragraphs import pieces
from stylesteer.rewriting.rewriter import Rewriter
from stylesteer.steering.component import StylePair

_Pieces = list[tuple[str, bool]]


def restyle(
    texts: Iterable[str],
    method: Method,
    pairs: Sequence[StylePair],
    settings: RewriteSettings,
    alternatives: int = 0,
) -> Iterator[Result]:
    """`pairs` lead to one style, from each that a sentence may have."""
    model = pairs[0].models.language
    rewriter = Rewriter(Engine(model, settings.batch_size), settings, abandon=bool(method.choose))
    most = 2048 if model.device.type == "cuda" else 160
    for chunk in _chunks(texts, max(1, most // len(method.rounds[0])), settings.split_above):
        sentences = list(dict.fromkeys(p for each in chunk for p, wanted in each if wanted))
        inputs = [
            Input(text, method, pair, alternatives)
            for text, pair in zip(sentences, likeliest_source(sentences, pairs), strict=True)
        ]
        if method.control:
            outputs = [_control(method.control, each) for each in inputs]
        else:
            with evaluating(model):
                outputs = rewrite_all(rewriter, inputs)
        if not method.uses_checker:
            outputs = _checked(inputs, outputs, rewriter, LEAST_ENTAILMENT * settings.entailment)
        done = dict(zip(sentences, outputs, strict=True))
        yield from (_joined(each, done) for each in chunk)


def _control(control: str, given: Input) -> Output:
    text, pair = given.text, given.pair
    output = control_output(control, text, pair.target.examples, pair.seed, text, ()) or ""
    return Output(output, output, "answer", 0, 0, False)


def _checked(
    inputs: list[Input], outputs: list[Output], rewriter: Rewriter, least_entailment: float
) -> list[Output]:
    """With their reasons for doubt, and without doubtful alternatives."""
    candidates = {
        (each.text, text): Candidate(each.text, text, not n and made.stop == "length", each.pair)
        for each, made in zip(inputs, outputs, strict=True)
        for n, text in enumerate([made.output, *made.alternatives])
    }
    found = verdicts([*candidates.values()], rewriter.is_name, least_entailment)
    reasons = {key: each.reasons for key, each in zip(candidates, found, strict=True)}
    return [
        replace(
            made,
            reasons=made.reasons or reasons[each.text, made.output],
            alternatives=tuple(e for e in made.alternatives if not reasons[each.text, e]),
        )
        for each, made in zip(inputs, outputs, strict=True)
    ]


def _joined(text: _Pieces, done: dict[str, Output]) -> Result:
    """A text's nth alternative has that of each sentence, or else its output."""
    made = [(piece, done[piece]) for piece, wanted in text if wanted]

    def version(number: int) -> str:
        return "".join(
            (done[piece].alternatives[number - 1 : number] or [done[piece].output])[0]
            if wanted
            else piece
            for piece, wanted in text
        )

    count = max((len(each.alternatives) for _, each in made), default=0)
    return Result(
        "".join(piece for piece, _ in text),
        version(0),
        flag_of((piece, (GAVE_UP,) * each.flagged + each.reasons) for piece, each in made),
        tuple(map(version, range(1, count + 1))),
    )


def _chunks(texts: Iterable[str], most: int, split_above: int) -> Iterator[list[_Pieces]]:
    """Small at first, so that results appear soon. Any smaller would take nearly as long."""
    chunk: list[_Pieces] = []
    size, count = min(16, most), 0
    for number, text in enumerate(texts, 1):
        check_text(text, f"Text {number}")
        whole = 0 < len(text) <= split_above and text == " ".join(text.split())
        chunk.append([(text, True)] if whole else pieces(text))
        count += sum(wanted for _, wanted in chunk[-1])
        if count >= size or len(chunk) >= 10_000:
            yield chunk
            chunk, size, count = [], min(4 * size, most), 0
    if chunk:
        yield chunk
