"""Completions kept on disk under a hash of everything that they depend on.

So a killed job goes on from its last saved part, and nothing is generated twice.
"""

import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from stylesteer.base.plugins import plugin_digests
from stylesteer.base.storage import digest, read_json, write_json
from stylesteer.base.versions import VERSIONS
from stylesteer.engine.interventions import Lora
from stylesteer.engine.request import Completion, Prefix, Request
from stylesteer.engine.rule import DecodingRule

Generate = Callable[[Sequence[Request]], Iterator[tuple[int, Completion]]]


class SavedCompletions:
    def __init__(self, folder: Path, model: Any, seconds_between_parts: float = 20) -> None:
        """`model` is anything that identifies the weights, their precision and the tokenizer."""
        self._folder, self._model, self._interval = folder, model, seconds_between_parts

    def generate(
        self, requests: Sequence[Request], rule: DecodingRule, penalty: float, generate: Generate
    ) -> Iterator[tuple[int, Completion]]:
        """Yield the saved completions, then those that `generate` has to make."""
        code = [VERSIONS["outputs"], plugin_digests(rule)]
        common = [self._model, rule.model_dump(mode="json"), penalty, code]
        folders: dict[tuple[Prefix, Lora | None], Path] = {}
        known: dict[Path, dict[str, Any]] = {}
        missing: list[tuple[int, Path, str]] = []
        for index, request in enumerate(requests):
            prefix, adapter = start = request.prefix, request.adapter
            if start not in folders:
                changes = [each and each.digest for each in (prefix.mask, adapter)]
                folders[start] = self._folder / digest([common, prefix.tokens, *changes])
                known[folders[start]] = _read(folders[start])
            seed = request.seed if rule.samples else None
            vector = request.vector and {**vars(request.vector), "values": None}
            retrieval = request.retrieval and request.retrieval.digest
            key = digest([request.own, request.max_new_tokens, seed, vector, retrieval])
            if saved := known[folders[start]].get(key):
                yield index, Completion(**saved)
            else:
                missing.append((index, folders[start], key))

        unsaved: dict[Path, dict[str, Any]] = defaultdict(dict)
        last_saved = time.monotonic()
        for place, completion in generate([requests[index] for index, _, _ in missing]):
            index, folder, key = missing[place]
            unsaved[folder][key] = asdict(completion)
            if time.monotonic() - last_saved >= self._interval:
                _flush(unsaved)
                last_saved = time.monotonic()
            yield index, completion
        _flush(unsaved)


def _read(folder: Path) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for part in sorted(folder.glob("*.json")):
        found |= read_json(part, "completions")["completions"]
    return found


def _flush(unsaved: dict[Path, dict[str, Any]]) -> None:
    while unsaved:
        folder, completions = unsaved.popitem()
        write_json(folder / f"{uuid.uuid4().hex}.json", "completions", {"completions": completions})
