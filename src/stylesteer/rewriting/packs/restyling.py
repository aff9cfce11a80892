"""Rewrite a stream of texts with a pack, a sentence at a time."""

from collections.abc import Iterable, Iterator

from stylesteer.engine.loop import Engine
from stylesteer.rewriting.candidates import Input, Output, rewrite_all
from stylesteer.rewriting.controls import control_output
from stylesteer.rewriting.facts import lost_facts
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.packs.examples import check_text
from stylesteer.rewriting.packs.models import evaluating
from stylesteer.rewriting.packs.results import FLAG_SEPARATOR, GAVE_UP, Result
from stylesteer.rewriting.packs.settings import RewriteSettings
from stylesteer.rewriting.paragraphs import pieces
from stylesteer.rewriting.rewriter import Rewriter
from stylesteer.scores.form import surface_flaw
from stylesteer.steering.component import StylePair

_Pieces = list[tuple[str, bool]]


def restyle(
    texts: Iterable[str], method: Method, pair: StylePair, settings: RewriteSettings
) -> Iterator[Result]:
    model = pair.models.language
    rewriter = Rewriter(Engine(model, settings.batch_size), settings, abandon=bool(method.choose))
    most = 2048 if model.device.type == "cuda" else 160
    for chunk in _chunks(texts, max(1, most // len(method.rounds[0])), settings.split_above):
        sentences = list(dict.fromkeys(p for each in chunk for p, wanted in each if wanted))
        if method.control:
            outputs = [_control(method.control, each, pair) for each in sentences]
        else:
            with evaluating(model):
                outputs = rewrite_all(rewriter, [Input(each, method, pair) for each in sentences])
        done = dict(zip(sentences, outputs, strict=True))
        for each in chunk:
            flags = (_flag(p, done[p], rewriter) for p, wanted in each if wanted)
            yield Result(
                "".join(piece for piece, _ in each),
                "".join(done[piece].output if wanted else piece for piece, wanted in each),
                FLAG_SEPARATOR.join(dict.fromkeys(filter(None, flags))),
            )


def _control(control: str, text: str, pair: StylePair) -> Output:
    output = control_output(control, text, pair.target.examples, pair.seed, text, ()) or ""
    return Output(output, output, "answer", 0, 0, False)


def _flag(source: str, output: Output, rewriter: Rewriter) -> str:
    if output.flagged:
        return GAVE_UP
    lost = lost_facts(source, output.output, rewriter.is_name)
    flaw = surface_flaw(source, output.output, output.stop == "length")
    return flaw or (f"lost {', '.join(lost)}" if lost else "")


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
