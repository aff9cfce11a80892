"""Print the table of docs/performance.md. Run `make benchmark` on an idle machine."""

import argparse
import json
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import baselines
import numpy as np
import torch
import transformers
from commands import Commands
from measure import Line, alone, matmul_rate, needed_flops, peak_bytes, timed, token_flops
from workload import MODEL, ROOT, Corpus, read_corpus, requests_for

from stylesteer.engine.interventions import Mask
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Completion, Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load
from stylesteer.steering.collect import collect
from stylesteer.steering.components.mask import Deactivation

LAYERS = (26, 27, 28, 29)
# Of the commands: each model, and what `--sentences` is divided by for it.
LARGER = {"HuggingFaceTB/SmolLM2-360M-Instruct": 1, "HuggingFaceTB/SmolLM2-1.7B-Instruct": 2}
# Faster here than its defaults. A slot still keeps the start that prompts share.
_LLAMA_OPTIONS = "--cache-ram 0 --flash-attn off"


class Benchmark:
    def __init__(self, data_dir: Path, count: int) -> None:
        self.count, self.corpus = count, read_corpus(data_dir)
        self.snapshot = fetch(MODEL)
        self.model = load(self.snapshot, "float32")
        self.texts = self.corpus.source[:count]
        self.rate = matmul_rate(self.model.device, self.model.dtype)
        self.styles = self.corpus.source[:300], self.corpus.target[:300]
        collect(self.model, self.texts[:2], self.texts[2:4])  # the first pass finishes loading
        statistics, self.statistics_seconds = timed(lambda: collect(self.model, *self.styles))
        self.mask = Deactivation(ranking="sneuron").build(*statistics, k=2000, seed=0)
        self.neurons = [np.flatnonzero(layer).tolist() for layer in self.mask.neurons]
        self.requests = requests_for(self.model, self.texts, self.mask)
        self.rows = [
            {"text": text, "prompt": list(each.prompt), "max_new_tokens": each.max_new_tokens}
            for text, each in zip(self.texts, self.requests, strict=True)
        ]

    @cached_property
    def ours(self) -> tuple[list[Completion], float]:
        return timed(lambda: Engine(self.model).complete(self.requests, Greedy()))

    def greedy(self) -> Iterator[Line]:
        completions, seconds = self.ours
        network, tokenizer = self.model.network, self.model.tokenizer
        batches = [self.rows[start : start + 64] for start in range(0, self.count, 64)]
        with baselines.masked(network, self.neurons):
            theirs, their_seconds = timed(
                lambda: [
                    row for rows in batches for row in baselines.generate(network, tokenizer, rows)
                ]
            )
        yield (
            "Masked greedy, against `generate` at batch 64",
            "3x",
            f"{their_seconds / seconds:.1f}x",
            f"{self.count / seconds:.1f} and {self.count / their_seconds:.1f} sentences/s; "
            + _agreement(completions, theirs),
        )
        share = needed_flops(self.model, self.requests, completions) / seconds / self.rate
        yield (
            "Needed FLOP/s, against the matmul rate",
            "60%",
            f"{share:.0%}",
            f"{self.count} sentences",
        )

    def dola(self) -> Iterator[Line]:
        engine = Engine(self.model)
        completions, seconds = timed(
            lambda: engine.complete(self.requests, LayerContrast(layers=LAYERS))
        )
        job = {"model": self.snapshot.path, "neurons": self.neurons, "layers": LAYERS}
        command = [ROOT / ".venv/legacy/bin/python", ROOT / "benchmarks/baselines.py"]
        printed = subprocess.check_output(
            command, input=json.dumps({**job, "rows": self.rows[:16]}), text=True
        )
        theirs = json.loads(printed)
        # By tokens, so that the lengths of the smaller sample do not tilt the ratio.
        our_rate = sum(len(each.tokens) for each in completions) / seconds
        their_rate = sum(map(len, theirs["tokens"])) / theirs["seconds"]
        share = (
            needed_flops(self.model, self.requests, completions, 1 + len(LAYERS))
            / seconds
            / self.rate
        )
        yield (
            "Mask and layer contrast, against 4.55.4's DoLa at batch 1",
            "12x",
            f"{our_rate / their_rate:.1f}x",
            f"{our_rate:.0f} and {their_rate:.1f} tokens/s; {share:.0%} of the matmul rate; "
            + _agreement(completions, theirs["tokens"]),
        )

    def continuous(self) -> Iterator[Line]:
        network, tokenizer, rows = self.model.network, self.model.tokenizer, self.rows[:64]
        _, seconds = timed(lambda: Engine(self.model).complete(self.requests[:64], Greedy()))
        with baselines.masked(network, self.neurons):
            theirs, their_seconds = timed(
                lambda: baselines.generate_batch(network, tokenizer, rows)
            )
        if len(theirs) != len(rows) or not all(theirs):
            yield "Masked greedy, against `generate_batch`", "", "", "it does not run here"
            return
        detail = f"64 sentences: {64 / seconds:.1f} and {64 / their_seconds:.1f} sentences/s"
        yield (
            "Masked greedy, against `generate_batch`",
            "",
            f"{their_seconds / seconds:.1f}x",
            detail,
        )

    def mask_cost(self) -> Iterator[Line]:
        """A mask changes where outputs stop, so both sides make exactly six tokens a row."""
        endless = load(self.snapshot, "float32")
        endless.stop_ids = frozenset()
        masked = [replace(each, max_new_tokens=6, answered=None) for each in self.requests[:64]]
        plain = [replace(each, mask=None) for each in masked]

        def seconds(requests: list[Request]) -> float:
            return timed(lambda: Engine(endless).complete(requests, Greedy()))[1]

        seconds(plain)
        costs = [seconds(masked) / seconds(plain) - 1 for _ in range(5)]
        detail = f"median of 5 pairs of runs, which span {min(costs):+.1%} to {max(costs):+.1%}"
        yield "Cost of a mask", "5% at most", f"{np.median(costs):+.1%}", detail

    def statistics(self) -> Iterator[Line]:
        tokens = sum(
            map(len, self.model.tokenizer([*self.styles[0], *self.styles[1]])["input_ids"])
        )
        share = tokens * token_flops(self.model) / self.statistics_seconds / self.rate
        yield "Statistics pass, against the matmul rate", "65%", f"{share:.0%}", f"{tokens} tokens"

    def scale(self) -> Iterator[Line]:
        (seconds, memory, _), (long_seconds, long_memory, flops) = (
            alone(_run_alone, self.corpus.source[:count], self.mask)
            for count in (self.count, 10 * self.count)
        )
        detail = f"{seconds:.0f} s and {long_seconds:.0f} s"
        yield (
            "Ten times the sentences: time",
            "11x at most",
            f"{long_seconds / seconds:.1f}x",
            detail,
        )
        detail = f"{memory / 2**30:.2f} GiB and {long_memory / 2**30:.2f} GiB"
        yield (
            "Ten times the sentences: peak memory",
            "+20% at most",
            f"{long_memory / memory - 1:+.0%}",
            detail,
        )
        share = f"{flops / long_seconds / self.rate:.0%}"
        yield "Needed FLOP/s, against the matmul rate", "60%", share, f"{10 * self.count} sentences"


def _run_alone(texts: list[str], mask: Mask) -> tuple[float, int, int]:
    """Seconds, peak bytes and needed FLOPs."""
    model = load(fetch(MODEL), "float32")
    requests = requests_for(model, texts, mask)
    completions, seconds = timed(lambda: Engine(model).complete(requests, Greedy()))
    return seconds, peak_bytes(), needed_flops(model, requests, completions)


def _agreement(ours: list[Completion], theirs: list[list[int]]) -> str:
    same = sum(each.tokens == tokens for each, tokens in zip(ours, theirs, strict=False))
    return f"{same} of {len(theirs)} outputs identical"


def _commands(
    name: str, corpus: Corpus, arguments: argparse.Namespace, first: bool
) -> Iterator[Line]:
    commands = Commands(name, corpus, arguments.sentences // LARGER[name])
    if "continue" in arguments.only and first:
        yield from commands.against_generate()
    if "perplexity" in arguments.only:
        yield from commands.perplexity()
    if "llama.cpp" in arguments.only and arguments.llama_cpp:
        options = arguments.llama_options.split()
        yield from commands.against_llama_cpp(arguments.llama_cpp, arguments.slots, options)


def main() -> None:
    parts = ["greedy", "dola", "continuous", "mask_cost", "statistics", "scale"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=Path("data"))
    parser.add_argument("--sentences", type=int, default=256)
    every = [*parts, "continue", "perplexity", "llama.cpp"]
    parser.add_argument("--only", nargs="+", choices=every, default=every)
    parser.add_argument("--models", nargs="+", choices=LARGER, default=[*LARGER])
    parser.add_argument("--llama-cpp", type=Path, help="its source, built in build/")
    parser.add_argument("--slots", nargs="+", type=int, default=[4, 8, 16, 32])
    parser.add_argument("--llama-options", default=_LLAMA_OPTIONS, help="for its server")
    arguments = parser.parse_args()
    if torch.cuda.is_available():
        parser.error(
            "this is the CPU benchmark: set CUDA_VISIBLE_DEVICES= or run benchmarks/shapes.py"
        )

    steps: list[Callable[[], Iterator[Line]]] = []
    if chosen := [part for part in parts if part in arguments.only]:
        benchmark = Benchmark(arguments.data_dir, arguments.sentences)
        steps += [getattr(benchmark, part) for part in chosen]
        print(
            f"torch {torch.__version__}, transformers {transformers.__version__}, "
            f"{torch.get_num_threads()} threads, {benchmark.rate / 1e9:.0f} GFLOP/s\n"
        )
    corpus = read_corpus(arguments.data_dir)
    for place, name in enumerate(arguments.models):
        steps += [partial(_commands, name, corpus, arguments, first=not place)]
    print("| Measure | Target | Measured | Detail |\n|---|---|---|---|")
    for step in steps:
        for line in step():
            print(f"| {' | '.join(line)} |", flush=True)


if __name__ == "__main__":
    main()
