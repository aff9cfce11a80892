"""Rewrite a stream of texts with a pack, a sentence at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from stylesteer.engine.loop import Engine
from stylesteer.files.documents.pieces import LINE, Piece
from stylesteer.rewriting.candidates import Input, Output, rewrite_all
from stylesteer.rewriting.checks.reasons import LEAST_ENTAILMENT, Candidate, verdicts
from stylesteer.rewriting.choosing import likeliest_source
from stylesteer.rewriting.controls import control_output
from stylesteer.rewriting.documents.outline import Done, Outline, Rewritten, whole_lines
from stylesteer.rewriting.documents.sentence import Sentence
from stylesteer.rewriting.packs.examples import check_text
from stylesteer.rewriting.packs.models import evaluating
from stylesteer.rewriting.packs.results import GAVE_UP, Result
from stylesteer.rewriting.packs.settings import Job
from stylesteer.rewriting.rewriter import Rewriter
from stylesteer.steering.component import StylePair


def outlines_of(texts: Iterable[str], job: Job) -> Iterator[Outline]:
    for number, text in enumerate(texts, 1):
        check_text(text, f"Text {number}", job.longest_text)
        yield _outline(job.parser.pieces(LINE.findall(text)), job)


def _outline(pieces: Iterable[Piece], job: Job) -> Outline:
    return Outline(pieces, job.parser.escape, job.settings.split_above)


class Restyler:
    def __init__(self, job: Job, pairs: Sequence[StylePair]) -> None:
        """`pairs` lead to one style, from each that a sentence may have."""
        self._job, self.pairs, self._model = job, pairs, pairs[0].models.language
        engine = Engine(self._model, job.settings.batch_size)
        self._rewriter = Rewriter(engine, job.settings, abandon=bool(job.method.choose))

    def texts(self, texts: Iterable[str], skip: int = 0) -> Iterator[Result]:
        """A result for each text after the first `skip`."""
        for chunk in self._chunks(outlines_of(texts, self._job)):
            if skip < len(chunk):
                done = self._rewritten(chunk)
                yield from (each.result(done) for each in chunk[skip:])
            skip = max(0, skip - len(chunk))

    def lines(self, lines: Iterable[str], skip: int = 0) -> Iterator[Result]:
        """A result for each line of one document, after the first `skip`. Lines have their ends."""
        runs = whole_lines(self._job.parser.pieces(lines))
        for chunk in self._chunks(_outline(run, self._job) for run in runs):
            count = sum(len(LINE.findall(each.source)) for each in chunk)
            if skip < count:
                done = self._rewritten(chunk)
                yield from [row for each in chunk for row in each.line_results(done)][skip:]
            skip = max(0, skip - count)

    def _chunks(self, outlines: Iterable[Outline]) -> Iterator[list[Outline]]:
        """Small at first, so that results appear soon. Any smaller would take nearly as long.

        They do not depend on what is skipped, so work that goes on has the batches it had before.
        """
        rows = 2048 if self._model.device.type == "cuda" else 160
        most = max(1, rows // len(self._job.method.rounds[0]))
        chunk: list[Outline] = []
        size, count = min(16, most), 0
        for outline in outlines:
            chunk.append(outline)
            count += len(outline.sentences)
            if count >= size or len(chunk) >= 10_000:
                yield chunk
                chunk, size, count = [], min(4 * size, most), 0
        if chunk:
            yield chunk

    def _rewritten(self, chunk: Sequence[Outline]) -> Done:
        return self.rewritten([sentence for outline in chunk for sentence in outline.sentences])

    def rewritten(self, sentences: Sequence[Sentence]) -> Done:
        """A sentence that fails with stand-ins gets another try with its own protected spans."""
        sentences = [*{each.pieces: each for each in sentences}.values()]
        done = self._attempt(sentences)
        failed = (e for e in sentences if GAVE_UP in done[e.pieces].reasons)
        again = [plain for e in failed if (plain := e.undisguised()).text != e.text]
        if not again:
            return done
        return done | {k: v for k, v in self._attempt(again).items() if GAVE_UP not in v.reasons}

    def _attempt(self, sentences: Sequence[Sentence]) -> Done:
        job, pairs = self._job, likeliest_source([each.text for each in sentences], self.pairs)
        inputs = [
            Input(each.text, job.method, pair, job.alternatives, each.faults)
            for each, pair in zip(sentences, pairs, strict=True)
        ]
        if job.method.control:
            outputs = [_control(job.method.control, each) for each in inputs]
        else:
            with evaluating(self._model):
                outputs = rewrite_all(self._rewriter, inputs)
        if not job.method.uses_checker:
            least = LEAST_ENTAILMENT * job.settings.entailment
            outputs = _checked(inputs, outputs, self._rewriter, least)
        return {e.pieces: _placed(e, output) for e, output in zip(sentences, outputs, strict=True)}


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


def _placed(sentence: Sentence, made: Output) -> Rewritten:
    """Whatever the method, a rewrite that would damage the document leaves its source in place."""
    faults = sentence.faults(made.output)
    reasons = [GAVE_UP] * bool(made.flagged or faults) + [*faults]
    reasons += filter(None, map(sentence.explained, made.reasons))
    outputs = [sentence.text] if faults else [made.output, *made.alternatives]
    return Rewritten(tuple(map(sentence.placed, outputs)), tuple(dict.fromkeys(reasons)))
