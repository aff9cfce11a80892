"""Rewrite a stream of texts with a pack, a sentence at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from stylesteer.base.languages import is_foreign, languages_of, proves_foreign
from stylesteer.engine.loop import Engine
from stylesteer.files.documents.pieces import LINE
from stylesteer.packs.documents.outline import Done, Outline, Rewritten, whole_lines
from stylesteer.packs.documents.sentence import Sentence
from stylesteer.packs.examples import check_text
from stylesteer.packs.models import evaluating
from stylesteer.packs.results import GAVE_UP, Result
from stylesteer.packs.settings import Job
from stylesteer.rewriting.candidates import Input, Output, rewrite_all
from stylesteer.rewriting.checks.courtesies import without_new_greeting
from stylesteer.rewriting.checks.reasons import LEAST_ENTAILMENT, Candidate, verdicts
from stylesteer.rewriting.choosing import likeliest_source
from stylesteer.rewriting.rewriter import Rewriter
from stylesteer.steering.component import StylePair


def outlines_of(texts: Iterable[str], job: Job) -> Iterator[Outline]:
    for number, text in enumerate(texts, 1):
        check_text(text, f"Text {number}", job.longest_text)
        yield Outline(job.parser.pieces(LINE.findall(text)), job.parser, job.settings.split_above)


def _outlines_in(lines: Iterable[str], job: Job) -> Iterator[Outline]:
    opens = True
    for run in whole_lines(job.parser.pieces(lines)):
        yield (outline := Outline(run, job.parser, job.settings.split_above, opens))
        opens = outline.next_opens


class Restyler:
    def __init__(self, job: Job, pairs: Sequence[StylePair]) -> None:
        """`pairs` share one target, and have each source style that a sentence may be in."""
        self._job, self.pairs, self._model = job, pairs, pairs[0].models.language
        engine = Engine(self._model, job.settings.batch_size, job.settings.backend)
        self._rewriter = Rewriter(engine, job.settings, abandon=bool(job.method.choose))
        examples = (style.examples for each in pairs for style in (each.source, each.target))
        self._languages = job.settings.languages or languages_of(examples) or ["en"]

    def texts(self, texts: Iterable[str], skip: int = 0) -> Iterator[Result]:
        """A result for each text after the first `skip`."""
        for chunk in self._chunks(outlines_of(texts, self._job)):
            if skip < len(chunk):
                done = self._rewritten(chunk)
                yield from (each.result(done) for each in chunk[skip:])
            skip = max(0, skip - len(chunk))

    def lines(self, lines: Iterable[str], skip: int = 0) -> Iterator[Result]:
        """A result for each line of one document, after the first `skip`. Lines have their ends."""
        for chunk in self._chunks(_outlines_in(lines, self._job)):
            count = sum(len(LINE.findall(each.source)) for each in chunk)
            if skip < count:
                done = self._rewritten(chunk)
                yield from [row for each in chunk for row in each.line_results(done)][skip:]
            skip = max(0, skip - count)

    def _chunks(self, outlines: Iterable[Outline]) -> Iterator[list[Outline]]:
        """Small at first, so that results appear soon. Any smaller would take nearly as long.

        They do not depend on what is skipped, so a resumed job has the same batches.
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
        sentences = [*{each.key: each for each in sentences}.values()]
        own = [each for each in sentences if not is_foreign(each.text, self._languages)]
        done = self._attempt(own)
        failed = (e for e in own if GAVE_UP in done[e.key].reasons)
        if again := [plain for e in failed if (plain := e.undisguised()).text != e.text]:
            done |= {k: v for k, v in self._attempt(again).items() if GAVE_UP not in v.reasons}
        return {each.key: self._unless_foreign(each, done) for each in sentences}

    def _unless_foreign(self, sentence: Sentence, done: Done) -> Rewritten:
        """A model translates or garbles another language, and the checks cannot read it."""
        made, known = done.get(sentence.key), (self._languages, self._model.has_word)
        if made and not proves_foreign(sentence.raw, made.versions[0], *known):
            return made
        return Rewritten((sentence.raw,), (GAVE_UP, "seems to be in another language"))

    def _attempt(self, sentences: Sequence[Sentence]) -> Done:
        job, pairs = self._job, likeliest_source([each.text for each in sentences], self.pairs)
        inputs = [
            Input(each.text, job.method, pair, job.alternatives, each.faults)
            for each, pair in zip(sentences, pairs, strict=True)
        ]
        if job.method.control:
            control, examples = job.method.control_output, self.pairs[0].target.examples
            texts = (control(each.text, examples, each.pair.seed, each.text) for each in inputs)
            outputs = [Output(text, text, "answer", 0, 0, False) for text in texts]
        else:
            with evaluating(self._model):
                outputs = rewrite_all(self._rewriter, inputs)
        if not job.method.uses_checker:
            least = LEAST_ENTAILMENT * job.settings.entailment
            outputs = _checked(inputs, outputs, self._rewriter, least)
        if job.settings.courtesies:
            outputs = [*map(_greeting_once, sentences, outputs)]
        return {e.key: _placed(e, output) for e, output in zip(sentences, outputs, strict=True)}


def _checked(
    inputs: list[Input], outputs: list[Output], rewriter: Rewriter, least_entailment: float
) -> list[Output]:
    """Add the checks' reasons to each output, and drop the alternatives that fail them."""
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


def _greeting_once(sentence: Sentence, made: Output) -> Output:
    """The model sees one sentence at a time, and so would greet the reader in each."""
    if sentence.opens:
        return made
    texts = (without_new_greeting(sentence.text, e) for e in (made.output, *made.alternatives))
    output, *others = dict.fromkeys(texts)
    fitting = tuple(each for each in others if not sentence.faults(each))
    return replace(made, output=output, alternatives=fitting)


def _placed(sentence: Sentence, made: Output) -> Rewritten:
    """Whatever the method, a rewrite that would damage the document leaves its source in place."""
    faults = sentence.faults(made.output)
    reasons = [GAVE_UP] * bool(made.flagged or faults) + [*faults]
    reasons += filter(None, map(sentence.explained, made.reasons))
    outputs = [sentence.text] if faults else [made.output, *made.alternatives]
    return Rewritten(tuple(map(sentence.placed, outputs)), tuple(dict.fromkeys(reasons)))
