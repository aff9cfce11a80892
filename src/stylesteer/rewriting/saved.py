"""Completions kept on disk under a hash of everything that they depend on.

So a killed job goes on from its last saved part, and nothing is generated twice.
"""

import time
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from stylesteer.base.batches import JobBatches
from stylesteer.base.plugins import plugin_digests
from stylesteer.base.storage import digest, read_json, write_json
from stylesteer.base.versions import VERSIONS
from stylesteer.engine.interventions import Lora
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Completion, Prefix, Request
from stylesteer.engine.rule import DecodingRule
from stylesteer.engine.step import Penalty

# Requests that are generated and saved as a whole, where an output may depend on its batch mates.
_GPU_PART, _CPU_PART = 8192, 256


class SavedCompletions:
    def __init__(self, folder: Path, model: Any, seconds_between_parts: float = 20) -> None:
        """`model` is anything that identifies the weights, their precision and the tokenizer."""
        self._folder, self._model, self._interval = folder, model, seconds_between_parts

    def generate(
        self, engine: Engine, requests: Sequence[Request], rule: DecodingRule, penalty: Penalty
    ) -> Iterator[tuple[int, Completion]]:
        """Yield the saved completions, and those that the engine has to make."""
        code = [VERSIONS["outputs"], plugin_digests(rule)]
        common = [self._model, rule.model_dump(mode="json"), penalty.strength, code]
        keys = _keys(requests, rule, common + [engine.backend] * (engine.backend != "auto"))
        way = self._in_parts if engine.fixes_batches else self._one_by_one
        return way(engine, requests, rule, penalty, keys)

    def _in_parts(
        self,
        engine: Engine,
        requests: Sequence[Request],
        rule: DecodingRule,
        penalty: Penalty,
        keys: Sequence[tuple[str, str]],
    ) -> Iterator[tuple[int, Completion]]:
        """A part has the same batches whatever was saved before, by this job or another."""
        assert engine.job
        size = _GPU_PART if engine.model.device.type == "cuda" else _CPU_PART
        for start in range(0, len(requests), size):
            part, job = slice(start, start + size), JobBatches(engine.job.rows)
            name = digest([keys[part], engine.batch_size or job.rows, size])
            if (path := self._folder / "parts" / f"{name}.json").exists():
                saved = read_json(path, "completions")
                for place, each in saved["completions"].items():
                    yield start + int(place), Completion(**each)
            else:
                saved = {"completions": {}, "batches": job.used}
                for place, done in replace(engine, job=job).generate(requests[part], rule, penalty):
                    saved["completions"][str(place)] = asdict(done)
                    yield start + place, done
                write_json(path, "completions", saved)
            engine.job.note(saved["batches"])

    def _one_by_one(
        self,
        engine: Engine,
        requests: Sequence[Request],
        rule: DecodingRule,
        penalty: Penalty,
        keys: Sequence[tuple[str, str]],
    ) -> Iterator[tuple[int, Completion]]:
        known = {name: _read(self._folder / name) for name in {name for name, _ in keys}}
        missing: list[tuple[int, Path, str]] = []
        for index, (name, key) in enumerate(keys):
            if saved := known[name].get(key):
                yield index, Completion(**saved)
            else:
                missing.append((index, self._folder / name, key))

        unsaved: dict[Path, dict[str, Any]] = defaultdict(dict)
        last_saved = time.monotonic()
        wanted = [requests[index] for index, _, _ in missing]
        for place, completion in engine.generate(wanted, rule, penalty):
            index, folder, key = missing[place]
            unsaved[folder][key] = asdict(completion)
            if time.monotonic() - last_saved >= self._interval:
                _flush(unsaved)
                last_saved = time.monotonic()
            yield index, completion
        _flush(unsaved)


def _keys(requests: Sequence[Request], rule: DecodingRule, common: Any) -> list[tuple[str, str]]:
    """The name of each request's folder, and its key there."""
    folders: dict[tuple[Prefix, Lora | None], str] = {}
    found = []
    for request in requests:
        prefix, adapter = start = request.prefix, request.adapter
        if start not in folders:
            changes = [each and each.digest for each in (prefix.mask, adapter)]
            folders[start] = digest([common, prefix.tokens, *changes])
        seed = request.seed if rule.samples else None
        vector = request.vector and {**vars(request.vector), "values": None}
        retrieval = request.retrieval and request.retrieval.digest
        key = digest([request.own, request.max_new_tokens, seed, vector, retrieval])
        found.append((folders[start], key))
    return found


def _read(folder: Path) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for part in sorted(folder.glob("*.json")):
        found |= read_json(part, "completions")["completions"]
    return found


def _flush(unsaved: dict[Path, dict[str, Any]]) -> None:
    while unsaved:
        folder, completions = unsaved.popitem()
        write_json(folder / f"{uuid.uuid4().hex}.json", "completions", {"completions": completions})
