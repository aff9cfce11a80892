"""A checkpoint's model card."""

import json
import shlex
from pathlib import Path
from textwrap import indent

import numpy as np

from stylesteer.base.storage import Header
from stylesteer.engine.interventions import Mask
from stylesteer.models.hub import split_revision
from stylesteer.models.language_model import LanguageModel
from stylesteer.rewriting.rewriter import Task

_CARD = """\
---
{metadata}
---

# A model that rewrites a sentence in one style

Send it one sentence as a chat message, and it answers with the rewrite. It was made with
stylesteer.

{facts}

The base model's licence applies.

## What was changed

{changes}
- The chat template puts the last message of the user into the prompt below. It ignores system
  messages and earlier turns.
- Decoding is greedy, and ends at a line break too. The tokenizer's decoder drops the quote that
  closes the answer.

The prompt:

{prompt}

## What is not in it

**stylesteer's checks are not in this model.** Nothing checks that a rewrite keeps the meaning,
names and numbers of its source, or that it has the style. Nothing splits a text into sentences, or
protects links, code and placeholders. Read what it writes.

## Use

With transformers 5 or later:

```python
from transformers import {loader}, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("FOLDER")
model = {loader}.from_pretrained("FOLDER")
chat = [{{"role": "user", "content": "YOUR SENTENCE"}}]
inputs = tokenizer.apply_chat_template(chat, return_dict=True, return_tensors="pt")
tokens = model.generate(**inputs)[0, inputs["input_ids"].shape[1] :]
print(tokenizer.decode(tokens, skip_special_tokens=True))
```

llama.cpp does not use the tokenizer's decoder, so its server must be told how an answer ends:

```sh
python llama.cpp/convert_hf_to_gguf.py FOLDER --outfile model.gguf
llama-server -m model.gguf --temp 0 --special {stops}
```
"""


def card(model: LanguageModel, base: Header, merged: bool, task: Task, prompt: str) -> str:
    """`merged` says that the base had a PEFT adapter."""
    # A folder's path is its owner's business.
    local = Path(base["name"]).is_absolute()
    name = Path(base["name"]).name if local else split_revision(base["name"])[0]
    metadata = ["library_name: transformers", "tags: [stylesteer, style-transfer]"]
    metadata += [] if local else [f"base_model: {json.dumps(name)}"]
    revision = f", revision {base['revision']}" if base["revision"] and not local else ""
    facts = f"From: {task.source}\nTo: {task.target}\nBase model: {name}{revision}"
    changes = ["The base model's own PEFT adapter is merged into its weights."] * merged
    if task.adapter:
        changes += [
            f"An adapter is added to {len(task.adapter.matrices)} weight matrices, at a strength "
            f"of {task.adapter.strength:g}. It may remember sentences that it was trained on."
        ]
    if task.mask and task.mask.size:
        changes += [_of_mask(task.mask)]
    ends = [model.tokenizer.decode(each) for each in sorted(model.stop_ids)]
    stops = [f"-r {shlex.quote(quote + end)}" for end in [*ends, "\\n"] for quote in ('"', "")]
    return _CARD.format(
        metadata="\n".join(metadata),
        facts=_verbatim(f"{facts}\nNumber format: {model.precision}"),
        changes="\n".join(f"- {each}" for each in changes or ["The weights are as they were."]),
        prompt=_verbatim(prompt),
        loader=model.family.loader,
        stops=" ".join(stops),
    )


def _of_mask(mask: Mask) -> str:
    gains = np.unique(mask.gains[mask.neurons])
    how = f"multiplied by gains from {gains[0]:g} to {gains[-1]:g}"
    if len(gains) == 1:
        how = f"multiplied by {gains[0]:g}" if gains[0] else "switched off"
    return f"{mask.size} of the {mask.neurons.size} feed-forward neurons are {how}, in the weights."


def _verbatim(text: str) -> str:
    return indent("\n".join(text.splitlines()), "    ")
