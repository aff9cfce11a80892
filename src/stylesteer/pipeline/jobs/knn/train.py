"""Pretrain or fine-tune a shard's variants, with a process for each GPU."""

import logging
import shutil
import subprocess
import sys
from pathlib import Path

import torch

from stylesteer.base.errors import UserError, explain
from stylesteer.base.provenance import code_digest
from stylesteer.base.settings import Settings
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
from stylesteer.corpora.stored import Splits
from stylesteer.knnlm.settings import Variant
from stylesteer.knnlm.trained import TrainedNetwork, weights_file
from stylesteer.knnlm.training import Trainer, accelerator
from stylesteer.pipeline import children
from stylesteer.pipeline.jobs.knn.spec import VariantsSpec
from stylesteer.pipeline.jobs.knn.variants import Variants

log = logging.getLogger(__name__)

# Version 1 named a checkpoint's folder by its code too, and by settings that training never reads.
# They keep that version's values, so that neither new code nor a new setting renames the folder.
_VERSION_1 = {
    "code": "236c72fa3ba7aa27b4347bd64f3273198ef09bf6",
    "search": {"neighbours": 1024, "exact_below": 100_000},
    "continuations": {"prompts": 10, "new_tokens": 24, "lambda": 0.8, "p": 0.9},
}


class Job(Settings):
    """What the process of each device is told."""

    spec: VariantsSpec
    inputs: Inputs


def write_models(
    spec: VariantsSpec,
    checkpoints: StrPath,
    inputs: Inputs,
    out: StrPath,
    processes: int | None = None,
) -> None:
    """`checkpoints` also holds finished variants until all are done, so a kill loses neither."""
    job, processes = Job(spec=spec, inputs=inputs), processes or max(1, torch.cuda.device_count())
    place = Path(checkpoints, _key(job, processes))
    code = place / f"code.{code_digest([Path(__file__)])}"
    if place.exists() and not code.exists():
        log.warning(
            "Warning: training resumes from %s, which another version of the code began. To "
            "start afresh, stop the run and delete that folder.",
            place,
        )
    write_text(code, "")
    if processes == 1:
        _train_all(job, place)
    else:
        write_text(place / "job.json", job.model_dump_json())
        launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
        command = [*launcher, f"--nproc-per-node={processes}", "-m", __name__, str(place)]
        if subprocess.run(command, env=children.environment(), check=False).returncode:
            raise UserError("Training on several devices failed; its message is above.")
    with replacing(out) as folder:
        folder.mkdir()
        for variant in job.spec.variants:
            shutil.copyfile(weights_file(place, variant), weights_file(folder, variant))
    shutil.rmtree(checkpoints)


def _key(job: Job, processes: int) -> str:
    """A checkpoint serves only a job with the same settings, data and starting weights."""
    inputs, spec = job.inputs, job.spec.model_dump() | _VERSION_1
    spec["units"] = spec.pop("variants")
    parents = [
        read_arrays(weights_file(folder, parent), "style model")[1]["model"]
        for folder in inputs.get("parents", ())
        for parent in dict.fromkeys(each.parent for each in job.spec.variants)
    ]
    paths = [*inputs.get("base", ()), *inputs.get("vocabulary", ())]
    texts = [Path(path).read_text(encoding="utf-8") for path in paths]
    return digest([spec, Splits(inputs["corpora"]).digests, parents, texts, processes])


def _train_all(job: Job, place: Path) -> None:
    variants, devices = Variants(job.spec, job.inputs), accelerator()
    for variant in [
        variant for variant in job.spec.variants if not weights_file(place, variant).exists()
    ]:
        seed = seed_for(job.spec.seed, variant.backbone, variant.corpus)
        torch.manual_seed(seed)
        model, losses = _train(job, variant, variants, seed, place / f"{variant.name}.checkpoint")
        if devices.is_main_process:
            model.save(weights_file(place, variant), variant.name, losses)
        devices.wait_for_everyone()


def _train(
    job: Job, variant: Variant, variants: Variants, seed: int, checkpoint: Path
) -> tuple[TrainedNetwork, list[float]]:
    spec, splits, vocabulary = job.spec, variants.splits, job.inputs.get("vocabulary")
    if variant.corpus:
        model = variants.open(variant.parent)
        corpus, settings, count = variant.corpus, spec.backbone.finetuning, spec.documents.train
        model.backbone = spec.backbone
    else:
        words = read_json(vocabulary[0], "vocabulary")["words"] if vocabulary else []
        model = TrainedNetwork.new(
            spec.backbone, variant.architecture == "style", variants.base, words
        )
        corpus, settings = spec.pretraining, spec.backbone.pretraining
        count = spec.documents.pretraining
    train, validation = (
        list(model.windows(splits.documents(corpus, split, [spec.subsets[corpus].mixed], most)))
        for split, most in (("train", count), ("validation", spec.documents.validation))
    )
    trainer = Trainer(model.network, settings, seed, checkpoint, dtype=spec.backbone.dtype)
    return model, trainer.fit(train, validation)


if __name__ == "__main__":
    try:
        _train_all(
            Job.model_validate_json(Path(sys.argv[1], "job.json").read_bytes()), Path(sys.argv[1])
        )
    except UserError as error:
        sys.exit(explain(error))
