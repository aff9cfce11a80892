"""Write a pack's adapter as a folder that PEFT loads."""

from pathlib import Path

import peft
from safetensors.numpy import save_file

from stylesteer.base.storage import replacing
from stylesteer.models.hub import split_revision
from stylesteer.packs.contents import Contents
from stylesteer.rewriting.prompt import EditorPrompt
from stylesteer.rewriting.settings import INSTRUCTION
from stylesteer.steering.components.adapter import AdapterWeights

_CARD = """\
# An adapter that rewrites a sentence in one style

It was trained with stylesteer, and may remember sentences that it was trained on. It expects this
chat, in which the assistant's turn has been started for it, and ends its answer with a quote:

    system: {system}
    user: {instruction}
    Input: "YOUR SENTENCE"
    assistant: Output: "
"""


def export(contents: Contents, place: int, folder: Path) -> None:
    styles, model = contents.style_model, contents.models["model"]
    weights = AdapterWeights(**styles.arrays[AdapterWeights.name, place])
    rank = len(next(iter(weights.matrices.values()))[0])
    config = peft.LoraConfig(
        task_type="CAUSAL_LM",
        base_model_name_or_path=split_revision(model["name"])[0],
        revision=None if Path(model["name"]).is_absolute() else model["revision"],
        target_modules=[*weights.matrices],
        r=rank,
        lora_alpha=rank,  # The scaling is in the weights.
        inference_mode=True,
    )
    instruction = contents.settings.get("instruction", INSTRUCTION)
    source, target = styles.descriptions[place - 1], styles.descriptions[place]
    instruction = instruction.replace("{source}", source).replace("{target}", target)
    with replacing(folder) as made:
        config.save_pretrained(str(made))
        arrays = {f"base_model.model.{name}": each for name, each in weights.arrays().items()}
        save_file(arrays, made / "adapter_model.safetensors", {"format": "pt"})
        card = _CARD.format(system=EditorPrompt.system, instruction=" ".join(instruction.split()))
        (made / "README.md").write_text(card, encoding="utf-8")
