"""The spec of each rule of the kNN-LM branch, as JSON text."""

from typing import Any

from stylesteer.base.provenance import code_digest, datastore_digest
from stylesteer.corpora.benchmark import Classifier
from stylesteer.corpora.entry import PROSE
from stylesteer.knnlm.corpus import Corpus
from stylesteer.knnlm.settings import Documents, Training
from stylesteer.pipeline.knn import specs
from stylesteer.pipeline.knn.plan import KnnPlan
from stylesteer.pipeline.params import judges_of
from stylesteer.pipeline.plan import Plan


def corpus(plan: Plan, name: str) -> str:
    knn = _knn(plan)
    used = knn.entries[name].model_dump(exclude={*PROSE, "cased"})
    # Only whether there is a classifier touches the splits.
    used["classifier"] = used["classifier"] and Classifier(model="", labels={})
    return specs.CorpusSpec(
        corpus=Corpus.model_validate(used),
        random_styles=name == knn.pretraining.name,
        seed=plan.config.seed,
        code=code_digest(
            "corpora/*.py",
            "knnlm/documents.py",
            "knnlm/words.py",
            "pipeline/knn/prepare.py",
            "corpora/stored.py",
        ),
    ).model_dump_json()


def vocabulary() -> str:
    return code_digest("knnlm/vocabulary.py", "pipeline/knn/prepare.py")


def train(plan: Plan, shard: str, stage: str) -> str:
    code = code_digest(
        "knnlm/networks.py",
        "steering/datastore/states.py",
        "knnlm/training.py",
        "pipeline/knn/train.py",
    )
    counts = ["train" if stage == "finetuned" else "pretraining", "validation"]
    return _units(plan, shard, counts, code, stage)


def stores(plan: Plan, shard: str) -> str:
    code = datastore_digest() + code_digest("pipeline/knn/stores.py")
    return _units(plan, shard, ["train", "validation"], code, search=_knn(plan).settings.search)


def evaluate(plan: Plan, shard: str) -> str:
    code = datastore_digest() + code_digest("knnlm/evaluation.py", "pipeline/knn/evaluate.py")
    return _units(plan, shard, ["test"], code)


def generate(plan: Plan, shard: str) -> str:
    code = datastore_digest() + code_digest("engine/rules/nucleus.py", "pipeline/knn/generate.py")
    return _units(plan, shard, [], code, continuations=_knn(plan).settings.continuations)


def judges(plan: Plan) -> str:
    return judges_of(plan, list(_knn(plan).corpora.values())).model_dump_json()


def score() -> str:
    return code_digest("pipeline/knn/score.py")


def survey(plan: Plan) -> str:
    knn = _knn(plan)
    return specs.SurveySpec(
        raters=knn.settings.survey.raters,
        share=knn.settings.survey.share,
        descriptions={
            name: {style: each.describe(style) for style in each.styles}
            for name, each in knn.corpora.items()
        },
        offensive=any(each.offensive for each in knn.corpora.values()),
        seed=plan.config.seed,
        code=code_digest(
            "knnlm/pairs.py",
            "knnlm/survey.py",
            "report/templates/survey.*",
            "pipeline/knn/survey.py",
        ),
    ).model_dump_json()


def _knn(plan: Plan) -> KnnPlan:
    assert plan.knn
    return plan.knn


def _units(
    plan: Plan, shard: str, counts: list[str], code: str, stage: str = "finetuned", **more: Any
) -> str:
    knn = _knn(plan)
    backbone = knn.backbone(shard)
    entries = [knn.entries[name] for name in knn.corpora_of(shard, stage)]
    return specs.UnitsSpec(
        backbone=backbone.model_copy(
            update={"finetuning": Training()} if stage == "pretrained" else {}
        ),
        units=knn.units(shard, stage),
        pretraining=knn.pretraining.name,
        subsets={
            each.name: specs.Subsets(
                evaluated=list(each.subsets),
                stores=each.stores,
                mixed=each.mixed,
                styles=each.styles,
            )
            for each in entries
        },
        documents=Documents(**knn.settings.documents.model_dump(include=set(counts))),
        seed=plan.config.seed,
        code=code + code_digest("knnlm/trained.py"),
        **more,
    ).model_dump_json()
