"""The work behind the routes. Whatever needs a model goes through the batcher."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache, partial
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.packs.documents.outline import Done, Outline
from stylesteer.packs.documents.sentence import Sentence
from stylesteer.packs.restyling import Restyler, outlines_of
from stylesteer.packs.results import Result, what_was_left
from stylesteer.packs.settings import Job, default_method, read_job
from stylesteer.report.method_words import WORDS
from stylesteer.report.neuron_list import neuron_map
from stylesteer.rewriting.choosing import likeliest_source
from stylesteer.server import messages
from stylesteer.server.batching import Batcher
from stylesteer.server.guard import FAILED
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
        done: Done = {}
        async for part in self._rewritten(options, outlines, _SLICE):
            done |= part
        return [each.result(done) for each in outlines]

    async def outlines(self, options: messages.Options, texts: Sequence[str]) -> list[Outline]:
        parsing = outlines_of(texts, self._job(options))
        return await asyncio.to_thread(lambda: [*parsing])

    async def events(self, options: messages.Options, outline: Outline) -> AsyncIterator[str]:
        """Lines of JSON: first the text in parts, and then each sentence once it is done."""
        parts = [e if isinstance(e, str) else {"source": e.raw} for e in outline.parts]
        yield _line({"parts": parts, "left_alone": what_was_left(outline.left_alone)})
        try:
            async for done in self._rewritten(options, [outline], 2):
                for place, each in enumerate(outline.parts):
                    if isinstance(each, Sentence) and each.pieces in done:
                        yield _line({"part": place, **done[each.pieces]._asdict()})
        except UserError as error:
            yield _line({"error": str(error)})
        except Exception:
            yield _line({"error": FAILED})
            raise

    async def compare(self, request: messages.Comparison) -> list[dict[str, Any]]:
        name, pack = self._shelf.find(request.pack, request.to)
        asked = [messages.Options(pack=name, to=request.to, method=e) for e in request.methods]
        for options in asked:
            self._job(options)
        results = [(await self.rewrite(options, [request.text]))[0] for options in asked]
        if not results:
            return []
        sources = [request.text] * len(results)
        frame = await self._batcher.call(partial(pack._score_rows, sources, results, request.to))
        scores = json.loads(frame.drop(columns=["input", "output"]).to_json(orient="records"))
        return [
            asdict(result) | {"alternatives": None, "method": method, "scores": own}
            for method, result, own in zip(request.methods, results, scores, strict=True)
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

    async def switch(self, request: messages.Switch) -> list[str]:
        name, pack = self._shelf.find(request.pack, request.to)
        options = messages.Options(pack=name, to=request.to, method="prompt")
        job, text = self._job(options), request.text

        def rewrites() -> list[str]:
            [pair] = likeliest_source([text], self._restyler(self._kind(options)).pairs)
            places = pair.source.place, pair.target.place
            return pack._inside().rewrites(text, *places, request.off, job.settings)

        return await self._batcher.call(rewrites)

    async def _rewritten(
        self, options: messages.Options, outlines: Sequence[Outline], size: int
    ) -> AsyncIterator[Done]:
        """A slice at a time, which starts at `size` sentences and doubles."""
        left = [*{e.pieces: e for outline in outlines for e in outline.sentences}.values()]
        kind = self._kind(options)

        def work(sentences: list[Sentence]) -> list[Any]:
            done = self._restyler(kind).rewritten(sentences)
            return [done[each.pieces] for each in sentences]

        while left:
            part, left, size = left[:size], left[size:], min(2 * size, _SLICE)
            found = await self._batcher.submit(kind, work, part)
            yield dict(zip((each.pieces for each in part), found, strict=True))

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
                "strength only works with the default method. Leave out strength or method."
            )
        return read_job(contents, given.to, given.method, settings | self._shelf.settings, *options)

    def _described(self, name: str) -> dict[str, Any]:
        """A pack, with those of the methods worth comparing that it can run."""
        pack, methods = self._shelf.packs[name], []
        for method in (*_COMPARED, default_method(pack._contents)):
            with suppress(UserError):
                self._job(messages.Options(pack=name, to=pack.styles[0], method=method))
                methods.append({"name": method, "about": WORDS[method]})
        rankings = [each["name"] for each in methods if each["name"] in _RANKINGS]
        about = {"name": name, "styles": pack.styles, "about": repr(pack)}
        return about | {"methods": methods, "rankings": rankings}


def _line(event: object) -> str:
    return json.dumps(event, ensure_ascii=False) + "\n"
