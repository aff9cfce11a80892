"""Pretrain or fine-tune a shard's units, with a process for each GPU."""

import shutil
import subprocess
import sys
from pathlib import Path

import torch

from stylesteer.base.errors import UserError, explain
from stylesteer.base.settings import Settings
from stylesteer.base.storage import (
    StrPath,
    digest,
    read_arrays,
    read_json,
    replacing,
    seed_for,
    write_text,
)
from stylesteer.corpora.stored import Splits
from stylesteer.knnlm.trained import StyleModel, weights_file
from stylesteer.knnlm.training import Trainer, accelerator
from stylesteer.models.snapshots import read_snapshot
from stylesteer.pipeline.knn.specs import Unit, UnitsSpec


class Job(Settings):
    """Paths, so that other processes can be told it. Each list but `corpora` has one at most."""

    spec: UnitsSpec
    corpora: list[str]
    base: list[str] = []
    vocabulary: list[str] = []
    parents: list[str] = []
    # Holds checkpoints and finished units until all are done, so that a killed job loses neither.
    workshop: str


def write_models(job: Job, out: StrPath, processes: int | None = None) -> None:
    processes = processes or max(1, torch.cuda.device_count())
    place = Path(job.workshop, _key(job, processes))
    if processes == 1:
        _train_all(job, place)
    else:
        write_text(place / "job.json", job.model_dump_json())
        launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
        command = [*launcher, f"--nproc-per-node={processes}", "-m", __name__, str(place)]
        if subprocess.run(command, check=False).returncode:
            raise UserError("Training on several devices failed; its message is above.")
    with replacing(out) as folder:
        folder.mkdir()
        for unit in job.spec.units:
            shutil.copyfile(weights_file(place, unit), weights_file(folder, unit))
    shutil.rmtree(job.workshop)


def _key(job: Job, processes: int) -> str:
    """A checkpoint serves only the job that it was made by."""
    parents = [
        read_arrays(weights_file(folder, unit), "style model")[1]["model"]
        for folder in job.parents
        for unit in dict.fromkeys(unit.parent for unit in job.spec.units)
    ]
    texts = [Path(path).read_text(encoding="utf-8") for path in [*job.base, *job.vocabulary]]
    return digest([job.spec.model_dump(), Splits(job.corpora).digests, parents, texts, processes])


def _train_all(job: Job, place: Path) -> None:
    splits, devices = Splits(job.corpora), accelerator()
    for unit in [unit for unit in job.spec.units if not weights_file(place, unit).exists()]:
        seed = seed_for(job.spec.seed, unit.backbone, unit.corpus)
        torch.manual_seed(seed)
        model, losses = _train(job, unit, splits, seed, place / f"{unit.name}.checkpoint")
        if devices.is_main_process:
            model.save(weights_file(place, unit), unit.name, losses)
        devices.wait_for_everyone()


def _train(
    job: Job, unit: Unit, splits: Splits, seed: int, checkpoint: Path
) -> tuple[StyleModel, list[float]]:
    spec, base = job.spec, next(map(read_snapshot, job.base), None)
    if unit.corpus:
        model = StyleModel.open(weights_file(job.parents[0], unit.parent), base)
        corpus, settings, count = unit.corpus, spec.backbone.finetuning, spec.documents.train
        model.backbone = spec.backbone
    else:
        words = read_json(job.vocabulary[0], "vocabulary")["words"] if job.vocabulary else []
        model = StyleModel.new(spec.backbone, unit.architecture == "style", base, words)
        corpus, settings = spec.pretraining, spec.backbone.pretraining
        count = spec.documents.pretraining
    train, validation = (
        list(model.windows(splits.documents(corpus, split, [spec.subsets[corpus].mixed], most)))
        for split, most in (("train", count), ("validation", spec.documents.validation))
    )
    return model, Trainer(model.network, settings, seed, checkpoint).fit(train, validation)


if __name__ == "__main__":
    try:
        _train_all(
            Job.model_validate_json(Path(sys.argv[1], "job.json").read_bytes()), Path(sys.argv[1])
        )
    except UserError as error:
        sys.exit(explain(error))
