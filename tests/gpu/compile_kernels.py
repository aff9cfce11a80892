"""Compile what a model of Llama 3 8B's widths launches, with no GPU, and print what came of it.

It is a program, since a process that has Triton's interpreter on cannot compile.
"""

import json
import re
import subprocess
import sys
import tempfile
from types import SimpleNamespace

import numpy as np
import torch
import transformers
import triton
from triton.backends.compiler import GPUTarget

from stylesteer.engine.backend import Runs
from stylesteer.engine.backends.cuda.backend import CudaBackend
from stylesteer.engine.backends.cuda.kernels.product import TILES, Product
from stylesteer.engine.request import Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast
from stylesteer.engine.rules.nucleus import Nucleus
from stylesteer.engine.sizing import choose_sizes
from stylesteer.engine.step import Penalty
from stylesteer.models.language_model import LanguageModel

LLAMA = {"hidden_size": 4096, "intermediate_size": 14336, "vocab_size": 128256}
LLAMA |= {"num_attention_heads": 32, "num_key_value_heads": 8}
# No size is a power of two. It has a bias, and norms of queries and keys.
ODD = {"hidden_size": 600, "intermediate_size": 1000, "vocab_size": 50257, "head_dim": 80}
ODD |= {"num_attention_heads": 6, "num_key_value_heads": 2, "attention_bias": True}


def launch(family, sizes, dtype, rules):
    config = transformers.AutoConfig.for_model(family, num_hidden_layers=1, **sizes)
    with torch.device("meta"):
        network = transformers.AutoModelForCausalLM.from_config(config, dtype=dtype)
    model, requests = LanguageModel(network, None, family), [Request((5, 6, 7), 2, shared=1)]
    backend = CudaBackend(model)
    for rule, penalty in rules:
        needs = rule.needs(model)
        sizes = choose_sizes(model, requests, needs, backend.limits(requests, needs), 1)
        flight = backend.flight(requests, sizes, needs.taps)
        states = flight.step(Runs(*np.zeros((3, 0), int)), [requests], False).states
        flight.choose(rule, Penalty(penalty), 0, states)
    return model.blocks[0].self_attn.o_proj


@torch.inference_mode()
def launch_all():
    rules = [(Greedy(), 1), (Nucleus(), 1.2), (LayerContrast(), 1.2)]
    layer = launch("llama", LLAMA, torch.bfloat16, rules)
    for adapter in (None, {layer: (torch.zeros(4096, 32), torch.zeros(32, 4096))}):
        for rows in (1, *(most + 1 for most in TILES)):
            Product([layer], adapter)(layer.weight.new_empty(rows, 4096))
    launch("qwen3", ODD, torch.float32, [(LayerContrast(true_jsd=True), 1)])


def described(kernel):
    with tempfile.NamedTemporaryFile() as file:
        file.write(kernel.asm["cubin"])
        file.flush()
        command = [triton.knobs.nvidia.cuobjdump.path, "--dump-resource-usage", file.name]
        usage = subprocess.check_output(command, text=True)
    code = kernel.asm["ptx"]
    return {
        "name": kernel.name,
        "float32": "bf16" not in kernel.asm["ttir"],
        "shared": kernel.metadata.shared,
        "registers": int(re.search(r"REG:(\d+)", usage)[1]),
        "spilled": int(re.search(r"STACK:(\d+)", usage)[1]),
        "products": sorted({*re.findall(r"\b(wgmma|mma)\.(?:mma_async|sync)", code)}),
        "prefetches": "cp.async.cg" in code,
    }


def compiled_for(capability):
    kernels, run = {}, triton.JITFunction.run

    def compile_only(function, *arguments, warmup, **options):
        kernel = run(function, *arguments, warmup=True, **options)
        kernels[kernel.hash] = kernel

    driver = SimpleNamespace(
        get_current_device=lambda: capability,
        get_current_stream=lambda device: 0,
        get_current_target=lambda: GPUTarget("cuda", capability, 32),
    )
    triton.runtime.driver.set_active(driver)
    triton.JITFunction.run = compile_only
    try:
        launch_all()
    finally:
        triton.JITFunction.run = run
    return [*map(described, kernels.values())]


if __name__ == "__main__":
    print(json.dumps({each: compiled_for(int(each)) for each in sys.argv[1:]}))
