"""From the `knn` section of config to its models and jobs.

A *unit* is one trained model, and a *shard* the units that one job covers.
"""

from pathlib import Path

from stylesteer.knnlm.corpus import Corpus
from stylesteer.knnlm.settings import Backbone, Knn
from stylesteer.pipeline.knn.specs import ARCHITECTURES, Unit


class KnnPlan:
    def __init__(
        self, settings: Knn, pretraining: Corpus, corpora: dict[str, Corpus], run: str, whole: bool
    ) -> None:
        """With `whole`, a job covers a backbone; otherwise a single unit."""
        self.settings, self.pretraining, self.corpora = settings, pretraining, corpora
        self.entries = {pretraining.name: pretraining, **corpora}
        self.answers_folder = Path(settings.survey.answers, run).expanduser()
        self._whole = whole
        self._units = [
            Unit.model_validate({"backbone": each.name, "architecture": kind, "corpus": corpus})
            for each in settings.backbones
            for kind in ARCHITECTURES
            for corpus in ("", *corpora)
        ]

    @property
    def bases(self) -> list[str]:
        return [each.model for each in self.settings.backbones if each.model]

    @property
    def models(self) -> list[str]:
        return [*self.bases, *self.classifiers]

    @property
    def classifiers(self) -> list[str]:
        return [each.classifier.model for each in self.corpora.values() if each.classifier]

    @property
    def answers(self) -> list[str]:
        paths = self.answers_folder.glob("[!.]*")
        return sorted(str(path) for path in paths if path.suffix.lower() == ".csv")

    def shard(self, unit: Unit) -> str:
        return unit.backbone if self._whole else unit.name

    def units(self, shard: str, stage: str = "finetuned") -> list[Unit]:
        """`stage` is pretrained or finetuned."""
        units = [unit for unit in self._units if bool(unit.corpus) == (stage == "finetuned")]
        return [unit for unit in units if self.shard(unit) == shard]

    def shards(self, backbone: str | None = None) -> list[str]:
        """Of fine-tuned units."""
        units = [unit for unit in self._units if unit.corpus and backbone in (None, unit.backbone)]
        return list(dict.fromkeys(map(self.shard, units)))

    def backbone(self, shard: str) -> Backbone:
        return next(each for each in self.settings.backbones if each.name == shard.split(".")[0])

    def corpora_of(self, shard: str, stage: str = "finetuned") -> list[str]:
        names = (unit.corpus or self.pretraining.name for unit in self.units(shard, stage))
        return list(dict.fromkeys(names))
