"""The engine's share of the matmul rate on a model's shape, with random weights.

It downloads nothing and needs only torch, transformers and accelerate:

    PYTHONPATH=src python benchmarks/shapes.py llama3-8b
"""

import argparse

import numpy as np
import torch
import transformers
from accelerate import dispatch_model, infer_auto_device_map
from accelerate.utils import get_balanced_memory
from measure import matmul_rate, needed_flops, timed

from stylesteer.engine.interventions import Mask
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast
from stylesteer.models.language_model import LanguageModel
from stylesteer.models.precision import default_device, resolve_dtype

_FIELDS = ("num_hidden_layers", "hidden_size", "intermediate_size", "num_attention_heads")
_FIELDS += ("num_key_value_heads", "vocab_size")
SHAPES = {
    "tiny": (4, 64, 128, 4, 2, 1000),
    "smollm2-135m": (30, 576, 1536, 9, 3, 49152),
    "llama3-8b": (32, 4096, 14336, 32, 8, 128256),
    "llama3-70b": (80, 8192, 28672, 64, 8, 128256),
}
# Typical of the benchmarks: tokens in the instruction, after it, and in an output.
SHARED, OWN, NEW = 47, (12, 33), 14
ROWS_A_MASK = 1000


def random_model(shape: str) -> LanguageModel:
    config = transformers.LlamaConfig(**dict(zip(_FIELDS, SHAPES[shape], strict=True)))
    with torch.device("meta"):
        network = transformers.AutoModelForCausalLM.from_config(config, dtype=resolve_dtype("auto"))
    places: dict[str, int | str] = {"": default_device()}
    if torch.cuda.device_count() > 1:
        whole = {"no_split_module_classes": ["LlamaDecoderLayer"]}
        places = infer_auto_device_map(network, get_balanced_memory(network, **whole), **whole)
    for name, device in places.items():
        network.get_submodule(name).to_empty(device=device)
    for tensor in [*network.parameters(), *network.buffers()]:
        if tensor.ndim == 2:
            tensor.data.normal_(std=0.02)
        else:
            tensor.data.uniform_(0.5, 1)
    model = LanguageModel(dispatch_model(network, places).eval(), None, shape)
    model.stop_ids = frozenset()  # so that every output has the same length
    return model


def random_requests(model: LanguageModel, count: int) -> list[Request]:
    random = np.random.default_rng(0)

    def tokens(length: int) -> tuple[int, ...]:
        return tuple(random.integers(0, model.config.vocab_size, length).tolist())

    prefix, neurons = tokens(SHARED), (model.shape.layers, model.shape.ffn_width)
    masks = [Mask(random.random(neurons) < 0.003) for _ in range(0, count, ROWS_A_MASK)]
    return [
        Request(prefix + tokens(random.integers(*OWN)), NEW, SHARED, masks[row // ROWS_A_MASK])
        for row in range(count)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("--sentences", type=int, default=8192 if torch.cuda.is_available() else 320)
    arguments = parser.parse_args()
    model = random_model(arguments.shape)
    requests, engine = random_requests(model, arguments.sentences), Engine(model)
    rate = matmul_rate(model.device, model.dtype)
    print(f"{arguments.shape}, {model.dtype}, {model.device}: {rate / 1e9:,.0f} GFLOP/s")
    for name, rule, heads in [("greedy", Greedy(), 1), ("dola", LayerContrast(), 5)]:
        engine.complete(requests[:8], rule)
        completions, seconds = timed(lambda rule=rule: engine.complete(requests, rule))
        share = needed_flops(model, requests, completions, heads) / seconds / rate
        print(f"{name}: {len(requests) / seconds:.1f} sentences/s, {share:.0%} of the matmul rate")


if __name__ == "__main__":
    main()
