"""The engine against its targets for a GPU, on a model's shape with random weights.

It downloads nothing, and needs only torch, triton, transformers and pydantic. With several GPUs,
llama3-70b also needs accelerate.

    PYTHONPATH=src python benchmarks/shapes.py llama3-8b
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
import transformers
from measure import matmul_rate, needed_flops, timed

from stylesteer.base.batches import JobBatches
from stylesteer.engine.backends.choice import choose_backend
from stylesteer.engine.interventions import Mask
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Completion, Request
from stylesteer.engine.rule import DecodingRule
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast
from stylesteer.engine.rules.nucleus import Nucleus
from stylesteer.engine.step import Penalty
from stylesteer.models.language_model import LanguageModel
from stylesteer.models.precision import default_device, resolve_dtype

_FIELDS = ("num_hidden_layers", "hidden_size", "intermediate_size", "num_attention_heads")
_FIELDS += ("num_key_value_heads", "vocab_size")
SHAPES = {
    "tiny": (1, 64, 128, 4, 1, 200),
    "smollm2-135m": (30, 576, 1536, 9, 3, 49152),
    "llama3-8b": (32, 4096, 14336, 32, 8, 128256),
    "llama3-70b": (80, 8192, 28672, 64, 8, 128256),
}
ROWS_A_MASK = 1000
Line = tuple[str, str, str, bool | None, str]  # measure, target, measured, whether met, detail


@dataclass(frozen=True)
class Workload:
    # Typical of the benchmarks: tokens in the instruction, after it, and in an output.
    shared: int = 47
    own: tuple[int, int] = (12, 33)
    new: int = 14
    sentences: int = 8192
    steps: int = 128  # of the one row
    product_rows: tuple[int, ...] = (1, 256, 8192)


TINY = Workload(2, (1, 4), 2, 3, 2, (1,))  # for Triton's interpreter


def random_model(shape: str) -> LanguageModel:
    config = transformers.LlamaConfig(**dict(zip(_FIELDS, SHAPES[shape], strict=True)))
    torch.manual_seed(0)
    with torch.device("meta"):
        network = transformers.AutoModelForCausalLM.from_config(config, dtype=resolve_dtype("auto"))
    places: dict[str, int | str] = {"": default_device()}
    if split := shape == "llama3-70b" and torch.cuda.device_count() > 1:
        from accelerate import dispatch_model, infer_auto_device_map
        from accelerate.utils import get_balanced_memory

        whole = {"no_split_module_classes": ["LlamaDecoderLayer"]}
        places = infer_auto_device_map(network, get_balanced_memory(network, **whole), **whole)
    for name, device in places.items():
        network.get_submodule(name).to_empty(device=device)
    for tensor in [*network.parameters(), *network.buffers()]:
        if tensor.ndim == 2:
            tensor.data.normal_(std=0.02)
        else:
            tensor.data.uniform_(0.5, 1)
    network = dispatch_model(network, places) if split else network
    model = LanguageModel(network.eval(), None, shape)
    model.stop_ids = frozenset()  # so that every output has the same length
    return model


def random_requests(model: LanguageModel, work: Workload) -> list[Request]:
    random = np.random.default_rng(0)

    def tokens(length: int) -> tuple[int, ...]:
        return tuple(random.integers(0, model.config.vocab_size, length).tolist())

    prefix, neurons = tokens(work.shared), (model.shape.layers, model.shape.ffn_width)
    masks = [Mask(random.random(neurons) < 0.003) for _ in range(0, work.sentences, ROWS_A_MASK)]
    prompts = (prefix + tokens(random.integers(*work.own)) for _ in range(work.sentences))
    return [
        Request(prompt, work.new, work.shared, masks[row // ROWS_A_MASK], seed=row)
        for row, prompt in enumerate(prompts)
    ]


class Benchmark:
    """The peer is the torch back end. Batches are those of a workflow's job."""

    def __init__(self, model: LanguageModel, backend: str, work: Workload) -> None:
        self.model, self.backend, self.work = model, backend, work
        self.requests = random_requests(model, work)
        self.rate = matmul_rate(model.device, model.dtype, 64 if work is TINY else None)

    def used(self, rule: DecodingRule) -> str:
        needs = rule.needs(self.model)
        return choose_backend(self.model, self.backend, rule, needs, Penalty(), None).name

    def complete(
        self, backend: str, requests: list[Request], rule: DecodingRule, rows: int | None = None
    ) -> tuple[list[Completion], float]:
        engine = Engine(self.model, rows, backend, JobBatches())
        return timed(partial(engine.complete, requests, rule))

    def products(self) -> Iterator[Line]:
        """Of the FFN's output matrix, in every layer in turn so that none stays in the cache."""
        if self.used(Greedy()) != "cuda":
            return
        from stylesteer.engine.backends.cuda.kernels.product import Product

        layers, ratios = self.model.ffn_outputs, []
        for rows in self.work.product_rows:
            inputs = layers[0].weight.new_empty(rows, self.model.shape.ffn_width).normal_()
            ours, theirs = (
                min(timed(lambda c=calls, x=inputs: [e(x) for e in c])[1] for _ in range(5))
                for calls in ([Product([each]) for each in layers], layers)
            )
            ratios.append(f"{theirs / ours:.2f}x")
        detail = f"with {', '.join(map(str, self.work.product_rows))} rows"
        yield "The products, against torch's", "", ", ".join(ratios), None, detail

    def bulk(self) -> Iterator[Line]:
        for name, rule in [("greedy", Greedy()), ("layer contrast", LayerContrast())]:
            results = []
            for backend in (self.backend, "torch"):
                self.complete(backend, self.requests[:300], rule)  # This compiles.
                results.append(self.complete(backend, self.requests, rule))
            (done, seconds), (_, peer) = results
            heads = 1 + len(rule.needs(self.model).taps)
            share = needed_flops(self.model, self.requests, done, heads) / seconds / self.rate
            detail = f"{len(done) / seconds:.1f} sentences/s on {self.used(rule)}, "
            detail += f"{peer / seconds:.2f}x the torch back end"
            yield f"Share of the matmul rate, {name}", "60%", f"{share:.0%}", share >= 0.6, detail

    def one_row(self) -> Iterator[Line]:
        def step(backend: str) -> float:
            """Without the prompt, but with the capture of the graph."""
            _, first, whole = (
                self.complete(backend, [replace(self.requests[0], max_new_tokens=n)], Greedy())[1]
                for n in (3, 1, 1 + self.work.steps)
            )
            return 1000 * (whole - first) / self.work.steps

        ours, peer = step(self.backend), step("torch")
        detail = f"{peer:.1f} ms on the torch back end"
        yield "A step for one row", "7 ms", f"{ours:.1f} ms", ours <= 7, detail

    def sameness(self) -> Iterator[Line]:
        pairs: list[tuple[Completion, Completion]] = []
        for rule in (Greedy(), LayerContrast(), Nucleus()):
            most = self.complete(self.backend, self.requests[:1000], rule, 1000)[0]
            for count, rows in [(1000, 37), (100, 1)]:
                done = self.complete(self.backend, self.requests[:count], rule, rows)[0]
                pairs += zip(done, most, strict=False)
        same = sum(a == b for a, b in pairs)
        title = "Outputs that are the same at batch sizes 1, 37 and 1,000"
        detail = "greedy, layer contrast and sampling; at most 100 of each at size 1"
        yield title, "all", f"{same} of {len(pairs)}", same == len(pairs), detail


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("--backend", choices=["auto", "torch", "cpu", "cuda"], default="auto")
    parser.add_argument("--sentences", type=int, default=8192 if torch.cuda.is_available() else 320)
    arguments = parser.parse_args()
    model = random_model(arguments.shape)
    work = TINY if arguments.shape == "tiny" else Workload(sentences=arguments.sentences)
    benchmark = Benchmark(model, arguments.backend, work)
    device = torch.cuda.get_device_name() if model.device.type == "cuda" else model.device
    print(
        f"{arguments.shape} in {model.precision} on {device}, back end {benchmark.used(Greedy())}. "
        f"The matmul rate is {benchmark.rate / 1e9:,.0f} GFLOP/s. The targets are for llama3-8b "
        "on one H100.\n\n| Measure | Target | Measured | Verdict | Detail |\n|---|---|---|---|---|"
    )
    for part in (benchmark.products, benchmark.bulk, benchmark.one_row, benchmark.sameness):
        for *cells, met, detail in part():
            verdict = {None: "", True: "met", False: "missed"}[met]
            print(f"| {' | '.join([*cells, verdict, detail])} |", flush=True)


if __name__ == "__main__":
    main()
