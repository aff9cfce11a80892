"""From the `knn` section of config to its models and jobs.

A *variant* is one trained network, and a *shard* the variants that one job covers.
"""

from pathlib import Path

from stylesteer.files.reading import TABLE_SUFFIXES
from stylesteer.knnlm.corpus import Corpus
from stylesteer.knnlm.settings import ARCHITECTURES, Backbone, Continuations, Curve, Variant
from stylesteer.pipeline.config import Config


class KnnPlan:
    def __init__(self, config: Config, pretraining: Corpus, corpora: dict[str, Corpus]) -> None:
        assert config.knn
        settings, self.seed = config.knn, config.seed
        self.settings, self.pretraining, self.corpora = settings, pretraining, corpora
        self.entries = {pretraining.name: pretraining, **corpora}
        self.answers_folder = Path(settings.survey.answers, config.run).expanduser()
        self._whole = config.jobs.split_by == "run"  # A job then covers a backbone.
        self._variants = [
            Variant.model_validate({"backbone": each.name, "architecture": kind, "corpus": corpus})
            for each in settings.backbones
            for kind in ARCHITECTURES
            for corpus in ("", *corpora)
        ]

    @property
    def bases(self) -> list[str]:
        return [each.model for each in self.settings.backbones if each.model]

    @property
    def descriptions(self) -> dict[str, dict[str, str]]:
        """Of each corpus's styles."""
        return {n: {s: each.describe(s) for s in each.styles} for n, each in self.corpora.items()}

    @property
    def without_curve(self) -> Continuations:
        return self.settings.continuations.model_copy(update={"curve": Curve()})

    @property
    def answers(self) -> list[str]:
        return [str(path) for path in self._returned if path.suffix.lower() in TABLE_SUFFIXES]

    @property
    def unread_answers(self) -> list[str]:
        return [str(path) for path in self._returned if str(path) not in self.answers]

    @property
    def _returned(self) -> list[Path]:
        """Without hidden files, and those by which Excel marks an open workbook."""
        return sorted(filter(Path.is_file, self.answers_folder.glob("[!.~]*")))

    def shard(self, variant: Variant) -> str:
        return variant.backbone if self._whole else variant.name

    def variants(self, shard: str, stage: str = "finetuned") -> list[Variant]:
        """`stage` is pretrained or finetuned."""
        variants = [
            variant for variant in self._variants if bool(variant.corpus) == (stage == "finetuned")
        ]
        return [variant for variant in variants if self.shard(variant) == shard]

    def baselines(self, shard: str) -> list[Variant]:
        return [each for each in self.variants(shard) if each.architecture == "baseline"]

    def shards(self, backbone: str | None = None) -> list[str]:
        """Of fine-tuned variants."""
        variants = [
            variant
            for variant in self._variants
            if variant.corpus and backbone in (None, variant.backbone)
        ]
        return list(dict.fromkeys(map(self.shard, variants)))

    def backbone(self, shard: str) -> Backbone:
        return next(each for each in self.settings.backbones if each.name == shard.split(".")[0])

    def corpora_of(self, shard: str, stage: str = "finetuned") -> list[str]:
        names = (variant.corpus or self.pretraining.name for variant in self.variants(shard, stage))
        return list(dict.fromkeys(names))
