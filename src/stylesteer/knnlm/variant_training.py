"""Pretrain or fine-tune a shard's variants, with a process for each GPU."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import torch
from pydantic import TypeAdapter

from stylesteer.base import children
from stylesteer.base.errors import UserError, explain
from stylesteer.base.storage import (
    Inputs,
    StrPath,
    digest,
    read_arrays,
    read_json,
    replacing,
    seed_for,
    write_text,
)
from stylesteer.base.versions import versioned
from stylesteer.knnlm.settings import Variant
from stylesteer.knnlm.spec import VariantsSpec
from stylesteer.knnlm.trained import NETWORK_FORMAT, TrainedNetwork, weights_file
from stylesteer.knnlm.training import Trainer, accelerator
from stylesteer.knnlm.variants import Variants

# Version 1 of checkpoints had these in the name of their folder, which must stay the same.
_FIXED_IN_KEY = {
    "code": "236c72fa3ba7aa27b4347bd64f3273198ef09bf6",
    "search": {"neighbours": 1024, "exact_below": 100_000},
    "continuations": {"prompts": 10, "new_tokens": 24, "lambda": 0.8, "p": 0.9},
}
_JOB = TypeAdapter(tuple[VariantsSpec, Inputs])  # what the process of each device is told


def write_networks(
    variants: Variants, checkpoints: StrPath, out: StrPath, processes: int | None = None
) -> None:
    """`checkpoints` also holds finished variants until all are done, so a kill loses neither."""
    processes = processes or max(1, torch.cuda.device_count())
    place = Path(checkpoints, versioned(_key(variants, processes), "knn_training"))
    if processes == 1:
        _train_all(variants, place)
    else:
        write_text(place / "job.json", _JOB.dump_json((variants.spec, variants.inputs)).decode())
        launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
        command = [*launcher, f"--nproc-per-node={processes}", "-m", __name__, str(place)]
        if subprocess.run(command, env=children.environment(), check=False).returncode:
            raise UserError("Training on several devices failed; its message is above.")
    with replacing(out) as folder:
        folder.mkdir()
        for variant in variants.spec.variants:
            shutil.copyfile(weights_file(place, variant), weights_file(folder, variant))
    shutil.rmtree(checkpoints)


def _key(variants: Variants, processes: int) -> str:
    """A checkpoint serves only a job with the same settings, data and starting weights."""
    inputs, spec = variants.inputs, variants.spec.model_dump() | _FIXED_IN_KEY
    spec["units"] = spec.pop("variants")
    parents = [
        read_arrays(weights_file(folder, parent), NETWORK_FORMAT)[1]["model"]
        for folder in inputs.get("parents", ())
        for parent in dict.fromkeys(each.parent for each in variants.spec.variants)
    ]
    paths = [*inputs.get("base", ()), *inputs.get("vocabulary", ())]
    texts = [Path(path).read_text(encoding="utf-8") for path in paths]
    return digest([spec, variants.splits.digests, parents, texts, processes])


def _train_all(variants: Variants, place: Path) -> None:
    devices = accelerator()
    for variant in [e for e in variants.spec.variants if not weights_file(place, e).exists()]:
        model, losses = _train(variant, variants, place)
        if devices.is_main_process:
            model.save(weights_file(place, variant), variant.name, losses)
        devices.wait_for_everyone()


def _train(variant: Variant, variants: Variants, place: Path) -> tuple[TrainedNetwork, list[float]]:
    spec, splits, vocabulary = variants.spec, variants.splits, variants.inputs.get("vocabulary")
    backbone, counts = spec.backbone, spec.documents
    seed = seed_for(spec.seed, variant.backbone, variant.corpus)
    torch.manual_seed(seed)
    if variant.corpus:
        model = replace(variants.open(variant.parent), backbone=backbone)
        corpus, settings, count = variant.corpus, backbone.finetuning, counts.train
    else:
        words = read_json(vocabulary[0], "vocabulary")["words"] if vocabulary else []
        model = TrainedNetwork.new(backbone, variant.architecture == "style", variants.base, words)
        corpus, settings, count = spec.pretraining, backbone.pretraining, counts.pretraining
    train, validation = (
        list(model.windows(splits.documents(corpus, split, [spec.subsets[corpus].mixed], most)))
        for split, most in (("train", count), ("validation", counts.validation))
    )
    checkpoint = place / f"{variant.name}.checkpoint"
    trainer = Trainer(model.network, settings, seed, checkpoint, dtype=backbone.dtype)
    return model, trainer.fit(train, validation)


if __name__ == "__main__":
    try:
        job = _JOB.validate_json(Path(sys.argv[1], "job.json").read_bytes())
        _train_all(Variants(*job), Path(sys.argv[1]))
    except UserError as error:
        sys.exit(explain(error))
