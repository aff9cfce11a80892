"""The work behind the routes. Whatever needs a model goes through the batcher."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import lru_cache, partial
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.packs.documents.outline import Done, Outline
from stylesteer.packs.documents.sentence import Sentence
from stylesteer.packs.examples import check_text
from stylesteer.packs.restyling import Restyler, outlines_of
from stylesteer.packs.results import Result, what_was_left
from stylesteer.packs.settings import Job, default_method, read_job
from stylesteer.report.method_words import WORDS
from stylesteer.report.neuron_list import neuron_map
from stylesteer.rewriting.inside import with_neurons_off
from stylesteer.server import messages, wording
from stylesteer.server.batching import Batcher
from stylesteer.server.guard import FAILED, log_failure
from stylesteer.server.shelf import Shelf

# A long request gives others a turn after this many sentences.
_SLICE = 32
_COMPARED = (
    "prompt",
    "sneuron",
    "zero-source",
    "few-shot",
    "vector",
    "shift",
    "attribution",
    "adapter",
)
_RANKINGS = ("sneuron", "attribution")


class Service:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._batcher = shelf, Batcher()
        self._restyler = lru_cache(8)(self._new_restyler)
        self.packs = [*map(self._described, shelf.packs)]

    async def rewrite(self, options: messages.Options, texts: Sequence[str]) -> list[Result]:
        outlines = await self.outlines(options, texts)
        done = await self._done(options, outlines)
        return [each.result(done) for each in outlines]

    async def outlines(self, options: messages.Options, texts: Sequence[str]) -> list[Outline]:
        job = self._job(options)
        for number, text in enumerate(texts, 1):
            place = f"Item {number} of 'texts'" if len(texts) > 1 else "The text"
            check_text(text, place, job.longest_text)
        parsing = outlines_of(texts, job)
        return await asyncio.to_thread(lambda: [*parsing])

    async def events(self, options: messages.Options, outline: Outline) -> AsyncIterator[str]:
        """Lines of JSON: first the text in parts, and then each sentence once it is done."""
        parts = [e if isinstance(e, str) else {"source": e.raw} for e in outline.parts]
        yield _line({"parts": parts, "left_alone": what_was_left(outline.left_alone)})
        try:
            async for done in self._rewritten(options, [outline], 2):
                for place, each in enumerate(outline.parts):
                    if isinstance(each, Sentence) and each.key in done:
                        own = done[each.key]
                        yield _line({"part": place, **own._asdict(), "note": wording.note(own)})
        except UserError as error:
            yield _line({"error": str(error)})
        except Exception as error:
            # Raising would cut the connection, and a browser then drops the lines it has not read.
            log_failure(error)
            yield _line({"error": FAILED})

    async def compare(self, request: messages.Comparison) -> list[dict[str, Any]]:
        name, pack = self._shelf.find(request.pack, request.to)
        asked = [messages.Options(pack=name, to=request.to, method=e) for e in request.methods]
        for options in asked:
            self._job(options)
        if not asked:
            return []
        [outline] = await self.outlines(asked[0], [request.text])
        made = [await self._done(options, [outline]) for options in asked]
        results = [*map(outline.result, made)]
        sources = [request.text] * len(results)
        frame = await self._batcher.call(partial(pack._score_rows, sources, results, request.to))
        scores = json.loads(frame.drop(columns=["input", "output"]).to_json(orient="records"))
        return [
            asdict(result)
            | {"alternatives": None, "method": method, "scores": own}
            | {"why_zero": wording.why_zero(own), "notes": wording.notes(outline, done)}
            for method, result, done, own in zip(
                request.methods, results, made, scores, strict=True
            )
        ]

    async def neurons(self, name: str | None, ranking: str) -> dict[str, Any]:
        _, pack = self._shelf.find(name)
        found = await self._batcher.call(partial(pack.neurons, ranking))
        return neuron_map(pack.styles, pack._contents.shape.layers, found)

    async def excitation(self, request: messages.Excitation) -> list[dict[str, Any]]:
        _, pack = self._shelf.find(request.pack)
        return await self._batcher.call(
            lambda: pack._inside(request.ranking).excitation(request.text)
        )

    async def switch(self, request: messages.Switch) -> messages.Switched:
        name, pack = self._shelf.find(request.pack, request.to)
        options = messages.Options(pack=name, to=request.to, method="prompt")
        job = self._job(options)
        job = replace(job, method=with_neurons_off(job.method, request.off, pack._contents.shape))
        [outline] = await self.outlines(options, [request.text])
        before = await self._done(options, [outline])
        after = await self._batcher.call(lambda: pack._restyler(job).rewritten(outline.sentences))
        return messages.Switched(
            before=outline.result(before).output,
            after=outline.result(after).output,
            before_notes=wording.notes(outline, before),
            after_notes=wording.notes(outline, after),
        )

    async def _done(self, options: messages.Options, outlines: Sequence[Outline]) -> Done:
        done: Done = {}
        async for part in self._rewritten(options, outlines, _SLICE):
            done |= part
        return done

    async def _rewritten(
        self, options: messages.Options, outlines: Sequence[Outline], size: int
    ) -> AsyncIterator[Done]:
        """A slice at a time, which starts at `size` sentences and doubles."""
        left = [*{e.key: e for outline in outlines for e in outline.sentences}.values()]
        kind = self._kind(options)

        def work(sentences: list[Sentence]) -> list[Any]:
            done = self._restyler(kind).rewritten(sentences)
            return [done[each.key] for each in sentences]

        while left:
            part, left, size = left[:size], left[size:], min(2 * size, _SLICE)
            found = await self._batcher.submit(kind, work, part)
            yield dict(zip((each.key for each in part), found, strict=True))

    def _kind(self, options: messages.Options) -> str:
        """Equal for requests that can share a batch. `keep` is applied before batching."""
        shared = options.model_dump(include={*messages.Options.model_fields} - {"keep"})
        name, _ = self._shelf.find(options.pack, options.to, options.source)
        return json.dumps(shared | {"pack": name})

    def _new_restyler(self, kind: str) -> Restyler:
        options = messages.Options.model_validate_json(kind)
        return self._shelf.find(options.pack)[1]._restyler(self._job(options))

    def _job(self, given: messages.Options) -> Job:
        contents = self._shelf.find(given.pack, given.to, given.source)[1]._contents
        settings = given.model_dump(include={"strength"}, exclude_none=True)
        options = given.source, given.alternatives, given.format, given.keep
        if settings and not read_job(contents, given.to, given.method, {}).method.choose:
            raise UserError(
                "strength only works with a method that makes several attempts, such as the "
                "default. Leave out strength or method."
            )
        return read_job(contents, given.to, given.method, settings | self._shelf.settings, *options)

    def _described(self, name: str) -> dict[str, Any]:
        """A pack, with those of the methods worth comparing that it can run."""
        pack, methods = self._shelf.packs[name], []
        default = default_method(pack._contents)
        for method in (*_COMPARED, default):
            with suppress(UserError):
                self._job(messages.Options(pack=name, to=pack.styles[0], method=method))
                methods.append({"name": method, "about": WORDS[method]})
        rankings = [each["name"] for each in methods if each["name"] in _RANKINGS]
        about = {"name": name, "styles": pack.styles, "about": repr(pack)}
        return about | {"methods": methods, "default_method": default, "rankings": rankings}


def _line(event: object) -> str:
    return json.dumps(event, ensure_ascii=False) + "\n"
