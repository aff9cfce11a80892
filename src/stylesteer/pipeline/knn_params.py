"""The call of each rule of the kNN-LM."""

from typing import Any

from stylesteer.corpora.benchmark import Classifier
from stylesteer.corpora.entry import PROSE
from stylesteer.knnlm.corpus import Corpus
from stylesteer.knnlm.settings import Curve, Documents, Training
from stylesteer.pipeline.call import call
from stylesteer.pipeline.config import Scorers
from stylesteer.pipeline.jobs.knn.spec import Subsets, VariantsSpec
from stylesteer.pipeline.knn_plan import KnnPlan
from stylesteer.pipeline.params import judges_of


def corpus(knn: KnnPlan, name: str) -> str:
    used = knn.entries[name].model_dump(exclude={*PROSE, "cased"})
    # Only whether there is a classifier touches the splits.
    used["classifier"] = used["classifier"] and Classifier(model="", labels={})
    return call(
        "knn.prepare.write_corpus",
        corpus=Corpus.model_validate(used),
        random_styles=name == knn.pretraining.name,
        seed=knn.seed,
    )


def train(knn: KnnPlan, shard: str, stage: str) -> str:
    counts = ["train" if stage == "finetuned" else "pretraining", "validation"]
    return call("knn.train.write_models", spec=_spec(knn, shard, counts, stage))


def stores(knn: KnnPlan, shard: str) -> str:
    spec = _spec(knn, shard, ["train", "validation"], search=knn.settings.search)
    return call("knn.stores.write_stores", spec=spec)


def evaluate(knn: KnnPlan, shard: str, what: str) -> str:
    return call(f"knn.evaluate.write_{what}", spec=_spec(knn, shard, ["test"]))


def generate(knn: KnnPlan, shard: str) -> str:
    settings = knn.settings.continuations.model_copy(update={"curve": Curve()})
    spec = _spec(knn, shard, [], continuations=settings)
    return call("knn.generate.write_continuations", spec=spec)


def curves(knn: KnnPlan, shard: str) -> str:
    spec = _spec(knn, shard, [], continuations=knn.settings.continuations)
    spec = spec.model_copy(update={"variants": knn.baselines(shard)})
    return call("knn.generate.write_curves", spec=spec)


def score(knn: KnnPlan, scorers: Scorers, what: str = "scores") -> str:
    judges = judges_of(knn.corpora.values(), scorers)
    return call(f"knn.score.write_{what}", judges=judges, perplexity=scorers.perplexity)


def survey(knn: KnnPlan) -> str:
    return call(
        "knn.survey.write_survey",
        raters=knn.settings.survey.raters,
        share=knn.settings.survey.share,
        prompts=knn.settings.survey.prompts,
        descriptions={
            name: {style: each.describe(style) for style in each.styles}
            for name, each in knn.corpora.items()
        },
        offensive=any(each.offensive for each in knn.corpora.values()),
        seed=knn.seed,
    )


def _spec(
    knn: KnnPlan, shard: str, counts: list[str], stage: str = "finetuned", **more: Any
) -> VariantsSpec:
    unused = {"finetuning": Training()} if stage == "pretrained" else {}
    return VariantsSpec(
        backbone=knn.backbone(shard).model_copy(update=unused),
        variants=knn.variants(shard, stage),
        pretraining=knn.pretraining.name,
        subsets={
            each.name: Subsets(
                evaluated=list(each.subsets),
                stores=each.stores,
                mixed=each.mixed,
                styles=each.styles,
            )
            for each in map(knn.entries.__getitem__, knn.corpora_of(shard, stage))
        },
        documents=Documents(**knn.settings.documents.model_dump(include=set(counts))),
        seed=knn.seed,
        **more,
    )
