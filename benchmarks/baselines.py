"""The same requests through transformers' own generation, with the same mask, stops and caps.

Run as a script under transformers 4.55.4, it times DoLa at batch size 1, as the authors ran it.
That environment has no stylesteer, so the one module that it needs is loaded from its file.
"""

import json
import runpy
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers

_ANSWER = Path(__file__).parent.parent / "src/stylesteer/rewriting/answer.py"
answer_end = runpy.run_path(str(_ANSWER))["answer_end"]

Row = dict[str, Any]  # text, prompt, max_new_tokens


@contextmanager
def masked(network: Any, neurons: list[list[int]]) -> Iterator[None]:
    with ExitStack() as hooks:
        for block, units in zip(network.model.layers, neurons, strict=True):
            keep = torch.ones(network.config.intermediate_size)
            keep[units] = 0

            def zero(module: Any, inputs: Any, keep: torch.Tensor = keep) -> None:
                inputs[0].mul_(keep)

            if units:
                hooks.enter_context(block.mlp.down_proj.register_forward_pre_hook(zero))
        yield


def _ended(tokenizer: Any, row: Row, tokens: list[int]) -> bool:
    if tokens[-1] == tokenizer.eos_token_id or len(tokens) >= row["max_new_tokens"]:
        return True
    return answer_end(tokenizer.decode(tokens, skip_special_tokens=True), row["text"]) is not None


def _trimmed(tokenizer: Any, row: Row, tokens: list[int]) -> list[int]:
    ends = (n for n in range(1, len(tokens)) if _ended(tokenizer, row, tokens[:n]))
    return tokens[: next(ends, len(tokens))]


def generate(network: Any, tokenizer: Any, rows: list[Row], **settings: Any) -> list[list[int]]:
    """One left-padded batch."""
    inputs = tokenizer.pad(
        {"input_ids": [row["prompt"] for row in rows]}, padding_side="left", return_tensors="pt"
    )
    width = inputs["input_ids"].shape[1]

    def stops(ids: torch.Tensor, scores: Any, **unused: Any) -> torch.Tensor:
        pairs = zip(rows, ids[:, width:].tolist(), strict=True)
        return torch.tensor([_ended(tokenizer, row, tokens) for row, tokens in pairs])

    ids = network.generate(
        **inputs,
        max_new_tokens=max(row["max_new_tokens"] for row in rows),
        do_sample=False,
        stopping_criteria=transformers.StoppingCriteriaList([stops]),
        **settings,
    )
    pairs = zip(rows, ids[:, width:].tolist(), strict=True)
    return [_trimmed(tokenizer, row, tokens) for row, tokens in pairs]


def generate_batch(network: Any, tokenizer: Any, rows: list[Row]) -> list[list[int]]:
    """Continuous batching takes no stop for each row, so it gets the nearest thing: every token
    with a quote or a line break is a stop id, and the cap is the longest row's."""
    texts = tokenizer.batch_decode([[token] for token in range(len(tokenizer))])
    stops = [token for token, text in enumerate(texts) if '"' in text or "\n" in text]
    results = network.generate_batch(
        [row["prompt"] for row in rows],
        generation_config=transformers.GenerationConfig(
            max_new_tokens=max(row["max_new_tokens"] for row in rows),
            eos_token_id=[tokenizer.eos_token_id, *stops],
            do_sample=False,
        ),
        continuous_batching_config=transformers.ContinuousBatchingConfig(
            max_batch_tokens=512, num_blocks=512, page_size=32
        ),
        progress_bar=False,
    )
    return [result.generated_tokens for result in results.values()]


def _time_dola(job: dict[str, Any]) -> dict[str, Any]:
    assert transformers.__version__ == "4.55.4"
    transformers.logging.set_verbosity_error()
    tokenizer = transformers.AutoTokenizer.from_pretrained(job["model"])
    network = transformers.AutoModelForCausalLM.from_pretrained(job["model"])
    with masked(network, job["neurons"]):
        generate(network, tokenizer, [{**job["rows"][0], "max_new_tokens": 2}])
        start = time.perf_counter()
        tokens = [
            generate(network, tokenizer, [row], dola_layers=job["layers"])[0] for row in job["rows"]
        ]
    return {"tokens": tokens, "seconds": time.perf_counter() - start}


if __name__ == "__main__":
    print(json.dumps(_time_dola(json.load(sys.stdin))))
