"""`rewrite` and `continue` as users call them, beside llama.cpp and transformers."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import peer
import transformers
from measure import Line, timed
from typer.testing import CliRunner
from workload import SOURCE, TARGET, Corpus, requests_for

import stylesteer
from stylesteer.cli import app
from stylesteer.engine.sharing import common_length
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import LanguageModel, load
from stylesteer.models.perplexity import token_losses
from stylesteer.rewriting.settings import INSTRUCTION

NEW_TOKENS = 24
_SINGLES = 12
_STOPS = ['"', "\n"]


class Commands:
    def __init__(self, name: str, corpus: Corpus, count: int) -> None:
        self.snapshot, self.corpus, self.texts = fetch(name), corpus, corpus.source[:count]
        self.label = f"{name.split('-')[-2]}, {count} prompts"
        start = INSTRUCTION.format(source=SOURCE, target=TARGET)
        self.prompts = [f'{start} Input: "{text}" Output: "' for text in self.texts]
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(self.snapshot.path)

    def against_llama_cpp(
        self, checkout: Path, slots: Sequence[int], options: Sequence[str]
    ) -> Iterator[Line]:
        """Its slots hold the shared start before the clock runs. Ours is computed on the clock."""
        model = peer.model_file(checkout, self.snapshot)
        spare = self.corpus.source[-max(slots) :]
        requests = requests_for(load(self.snapshot, "int8"), [*self.texts, *spare], None)
        rewrites = [(each.prompt, each.max_new_tokens) for each in requests]
        rewrites, warming = rewrites[: len(self.texts)], rewrites[len(self.texts) :]
        raw = [(ids, NEW_TOKENS) for ids in self.tokenizer(self.prompts)["input_ids"]]

        def theirs(
            count: int, work: Callable[[peer.Server], int], warm: Sequence[peer.Prompt]
        ) -> tuple[int, float]:
            with peer.serving(checkout, model, count, options) as server:
                server.complete([(ids, 2) for ids, _ in warm[:count]])
                return timed(lambda: work(server))

        tried = {n: theirs(n, lambda e: e.complete(rewrites, _STOPS), warming) for n in slots}
        best = min(tried, key=lambda count: tried[count][1])
        self._rewrite(spare[:1])
        seconds = timed(lambda: self._rewrite(self.texts))[1]
        tries = ", ".join(f"{each[1]:.1f} s with {count} slots" for count, each in tried.items())
        yield self._line("Rewriting", "3x", tried[best][1], seconds, f"llama.cpp took {tries}")

        start = [(min(raw)[0][: common_length(min(raw)[0], max(raw)[0])], 2)] * best
        made, their_seconds = theirs(best, lambda server: server.complete(raw), start)
        rows, seconds = timed(lambda: self._continue("int8"))
        tokens = f"{sum(map(len, rows))} and {made} tokens"
        yield self._line("`continue`", "3x", their_seconds, seconds, tokens)
        seconds, peak = self._as_a_process()
        note = f"with start-up on our side alone; peak memory {peak / 1e9:.2f} GB"
        yield self._line("`continue` as a new process", "", their_seconds, seconds, note)

        singles = rewrites[:_SINGLES]
        their_seconds = theirs(1, lambda server: server.complete(singles, _STOPS), warming)[1]
        seconds = timed(lambda: [self._rewrite([text]) for text in self.texts[:_SINGLES]])[1]
        note = f"a mean of {_SINGLES} sentences"
        yield self._line("One sentence", "1x", their_seconds / _SINGLES, seconds / _SINGLES, note)

    def against_generate(self) -> Iterator[Line]:
        network, self.tokenizer.padding_side = load(self.snapshot, "float32").network, "left"

        def generate(start: int) -> list[list[int]]:
            batch = self.tokenizer(
                self.prompts[start : start + 64], padding=True, return_tensors="pt"
            )
            ids = network.generate(**batch, max_new_tokens=NEW_TOKENS, do_sample=False)
            return ids[:, batch["input_ids"].shape[1] :].tolist()

        theirs, their_seconds = timed(
            lambda: [row for start in range(0, len(self.prompts), 64) for row in generate(start)]
        )
        ours, seconds = timed(lambda: self._continue("float32"))
        same = sum(row == padded[: len(row)] for row, padded in zip(ours, theirs, strict=True))
        yield (
            f"`continue` in float32, against `generate` at batch 64 ({self.label})",
            "3x",
            f"{their_seconds / seconds:.1f}x",
            f"{seconds:.1f} and {their_seconds:.1f} s; {same} outputs identical",
        )

    def perplexity(self) -> Iterator[Line]:
        half = len(self.texts) // 2
        texts = [*self.corpus.source[:half], *self.corpus.target[:half]]
        narrow, wide = (_losses(load(self.snapshot, each), texts) for each in ("int8", "float32"))
        # The start token's own prediction is never generated from, and is where int8 errs most.
        for tokens, first in (("all tokens", 0), ("after each text's first token", 1)):
            ours, theirs = (np.exp(np.mean([e[first:].mean() for e in s])) for s in (narrow, wide))
            title = f"Perplexity in int8, against float32, {tokens} ({self.label})"
            yield title, "within 3%", f"{ours / theirs - 1:+.1%}", f"{ours:.1f} and {theirs:.1f}"

    @cached_property
    def _pack(self) -> stylesteer.StylePack:
        styles = {SOURCE: self.corpus.source[-40:], TARGET: self.corpus.target[-40:]}
        return stylesteer.learn(styles, self.snapshot.name, dtype="int8")

    def _rewrite(self, texts: list[str]) -> object:
        # Whole lines, as the peer gets them; and no second model reads its outputs.
        return self._pack.rewrite(texts, TARGET, "prompt", split_above=1000, entailment=False)

    def _arguments(self, dtype: str) -> list[str]:
        model = ["--model", self.snapshot.name, "--set", f"dtype={dtype}"]
        return ["continue", *model, "--max-new-tokens", str(NEW_TOKENS), "--json"]

    def _continue(self, dtype: str) -> list[list[int]]:
        """In this process, so that loading the model counts and importing does not."""
        lines = "\n".join(self.prompts)
        printed = CliRunner().invoke(app, self._arguments(dtype), lines, catch_exceptions=False)
        return [json.loads(line)["tokens"] for line in printed.stdout.splitlines()]

    def _as_a_process(self) -> tuple[float, int]:
        """Seconds and peak bytes. A small parent starts it, since a child inherits the peak."""
        parent = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True); "
        parent += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
        with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
            print(*self.prompts, sep="\n", file=file, flush=True)
            command = [sys.executable, "-m", "stylesteer", *self._arguments("int8"), file.name]
            printed, seconds = timed(
                lambda: subprocess.check_output([sys.executable, "-c", parent, *command])
            )
        return seconds, 1024 * int(printed.splitlines()[-1])

    def _line(self, what: str, target: str, theirs: float, ours: float, note: str) -> Line:
        title = f"{what} in int8, against llama.cpp ({self.label})"
        return title, target, f"{theirs / ours:.1f}x", f"{ours:.2f} and {theirs:.2f} s; {note}"


def _losses(model: LanguageModel, texts: Sequence[str]) -> list[np.ndarray]:
    """Of each token of each text that has more than one."""
    ordered = [text for text in sorted(texts, key=len) if len(model.tokenizer.tokenize(text)) > 1]
    batches = (ordered[start : start + 16] for start in range(0, len(ordered), 16))
    return [row[~row.isnan()].numpy() for batch in batches for row in token_losses(model, batch)]
