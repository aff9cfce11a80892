"""The whole of `paper`, with its preflight, through the profile on real Slurm.

A folder is taken before a Hub id, so each stand-in lies in the working folder under the name of
what it stands for. The preset and its entries then need only smaller sizes and no checksums, and a
wrong name, label, column or path in them fails here.

Starting a job costs more than its work, so each job covers all directions. The preset's own cut,
by direction, is covered by a dry run in test_resources.py.
"""

import re
from collections import Counter
from contextlib import chdir
from itertools import permutations

import pandas as pd
import pytest
import tiny
import torch
import transformers
import yaml
from cluster.slurm import obstacle, running
from corpora.layouts import sentences, write_paper_datasets, write_paper_layouts
from runs import LIBRARY, ROOT, finish, preset, start

from stylesteer.knnlm.settings import Backbone
from stylesteer.pipeline.plan import Plan

pytestmark = [pytest.mark.slow, pytest.mark.skipif(bool(obstacle()), reason=obstacle())]

# Each one's family and number of blocks.
LANGUAGE_MODELS = {
    "meta-llama/Meta-Llama-3-8B": ("llama", 6),
    "meta-llama/Meta-Llama-3-70B": ("llama", 8),
    "openai-community/gpt2-large": ("gpt2", 1),
}
ENCODERS = (
    "sentence-transformers/paraphrase-mpnet-base-v2",
    "sentence-transformers/LaBSE",
    "intfloat/e5-small-v2",
)
PAIR_MODELS = {
    "Elron/bleurt-base-128": ["LABEL_0"],
    "cross-encoder/stsb-roberta-base": ["LABEL_0"],
    "cross-encoder/nli-deberta-v3-small": ["contradiction", "entailment", "neutral"],
}
# Each one's labels, with the style that each label means.
CLASSIFIERS = {
    "s-nlp/xlmr_formality_classifier": {"formal": "formal", "informal": "informal"},
    "s-nlp/roberta_toxicity_classifier": {"neutral": "neutral", "toxic": "toxic"},
    "m-newhauser/distilbert-political-tweets": {
        "Republican": "republican",
        "Democrat": "democratic",
    },
    "Genius1237/xlm-roberta-large-tydip": {"impolite": "impolite", "polite": "polite"},
    "notaphoenix/shakespeare_classifier_model": {
        "modern": "modern",
        "shakespearean": "shakespeare",
    },
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": {
        "NEGATIVE": "negative",
        "POSITIVE": "positive",
    },
}
DIRECTIONS = {pair for labels in CLASSIFIERS.values() for pair in permutations(labels.values())}
SITE = {"gpu_partition": "heavy", "gpu_model": "pretend", "gpus_per_node": 2, "max_memory": 16}
SUBMITTED_WITHOUT_A_GPU = {"prepare_benchmark", "prepare_corpus", "build_vocabulary"}
# How the names begin of the rules that run on the submitting host.
LOCAL = ("fetch_", "write_", "choose_k", "gather_metrics", "save_config")


def save_language_model(folder, family, blocks):
    """A base model: it has no chat template."""
    config = tiny.model(family).network.config
    # Room for the longest prompt of any method, and its longest output.
    config.max_position_embeddings, config.num_hidden_layers = 1024, blocks
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    tiny.tokenizer(chat=False).save_pretrained(folder)


def save_classifier(folder, styles):
    """Taught the made-up styles, so that preflight notices labels that are swapped."""
    tiny.save_encoder(folder, labels=[*styles])
    network = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    places = ("inn", "town hall", "stack of old newspapers")
    texts = [[text for p in places for text in sentences(s, p)[::4]] for s in styles.values()]
    batch = tiny.tokenizer()(texts[0] + texts[1], padding=True, return_tensors="pt")
    labels = torch.arange(2).repeat_interleave(len(texts[0]))
    optimizer = torch.optim.Adam(network.parameters(), 0.003)
    for _ in range(60):
        optimizer.zero_grad()
        network(**batch, labels=labels).loss.backward()
        optimizer.step()
    network.save_pretrained(folder)


def write_stand_ins(folder):
    write_paper_layouts(folder / "data")
    write_paper_datasets(folder)
    for name, shape in LANGUAGE_MODELS.items():
        save_language_model(folder / name, *shape)
    for seed, name in enumerate(ENCODERS):
        tiny.save_encoder(folder / name, seed=seed)
    for name, labels in PAIR_MODELS.items():
        tiny.save_encoder(folder / name, labels)
    tiny.save_masked_model(folder / "FacebookAI/roberta-base")
    for name, styles in CLASSIFIERS.items():
        save_classifier(folder / name, styles)


def without_checksums(value):
    if isinstance(value, dict):
        return {k: without_checksums(v) for k, v in value.items() if k not in ("url", "sha256")}
    return [without_checksums(v) for v in value] if isinstance(value, list) else value


def entry(kind, name):
    return without_checksums(yaml.safe_load((ROOT / "config" / kind / f"{name}.yaml").read_text()))


def small_backbone(given):
    backbone = Backbone.model_validate(given).model_dump(mode="json")
    for schedule in ("pretraining", "finetuning"):
        backbone[schedule] |= {"epochs": 1, "batch_tokens": 512}
    sizes = {"layers": 1, "width": 16, "style_width": 4, "heads": 2, "ffn_width": 16}
    return backbone | sizes | {"cutoffs": [20, 40]}


def small_paper():
    config = preset("paper")
    sizes = {"validation": 2, "test": 2}
    config["benchmarks"] = [entry("benchmarks", name) | sizes for name in config["benchmarks"]]
    config["tuning"]["k"] = [20, 60]
    knn = config["knn"]
    knn["pretraining"] = entry("knn", knn["pretraining"])
    knn["corpora"] = [entry("knn", name) for name in knn["corpora"]]
    knn["backbones"] = [*map(small_backbone, knn["backbones"])]
    knn["search"]["exact_below"] = 1000  # so that the largest stores still get an index
    knn["continuations"] |= {"prompts": 2, "new_tokens": 5}
    config["jobs"] |= {"split_by": "run", "threads": 1}
    return config | {"cluster": SITE}


def run(folder, slurm):
    options = ["--profile", ROOT / "slurm", "--slurm-init-seconds-before-status-checks", "1"]
    # A retry would only hide a fault, or take as long again to repeat it.
    options += ["--retries", "0"]
    env = slurm.env | {"HF_HOME": str(folder / "cache"), "HF_HUB_OFFLINE": "0"}
    process = start(folder, small_paper(), "all", "preflight", *options, env=env)
    return finish(process, timeout=3600)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    write_stand_ins(folder)
    return folder


@pytest.fixture(scope="module")
def plan(folder):
    with chdir(folder):
        return Plan(small_paper(), LIBRARY)


@pytest.fixture(scope="module")
def slurm():
    with running() as slurm:
        yield slurm


@pytest.fixture(scope="module")
def results(folder, slurm):
    run(folder, slurm)
    return folder / "results/paper"


def directions_in(frame):
    return set(zip(frame["source"], frame["target"], strict=True))


def test_every_default_table_and_figure_is_written(results, plan):
    assert {"table10", "knn_table1"} <= set(plan.default_targets)
    for suffix in ("csv", "md", "tex"):
        assert {path.stem for path in results.glob(f"tables/*.{suffix}")} == {*plan.default_targets}
    figures = {name for name in plan.default_targets if plan.targets[name].figure}
    assert {path.stem for path in results.glob("figures/*.png")} == figures


def test_every_table_of_methods_has_each_of_them_in_all_twelve_directions(results, plan):
    assert len(DIRECTIONS) == 12
    for name in plan.default_targets:
        rows = pd.read_parquet(results / f"summaries/{name}.parquet")
        for method in set(plan.targets[name].methods) - {"reference"}:  # Some corpora have none.
            assert directions_in(rows[rows["method"] == method]) == DIRECTIONS, (name, method)
    for name, model in zip(("table2", "table10"), preset("paper")["models"], strict=True):
        assert directions_in(pd.read_csv(results / f"tables/{name}.csv")) >= DIRECTIONS
        assert set(pd.read_parquet(results / f"summaries/{name}.parquet")["model"]) == {model}


def test_the_report_has_every_table_and_direction(results, plan):
    page = (results / "report.html").read_text()
    assert [name for name in plan.default_targets if f'id="target-{name}"' not in page] == []
    assert set(re.findall(r"<option>\w+: (\w+) → (\w+)</option>", page)) == DIRECTIONS


def test_preflight_tries_every_model_and_direction_and_trusts_every_judge(results):
    page = (results / "preflight.md").read_text().replace("\\_", "_")
    assert set(re.findall(r"^## \w+: (\w+) → (\w+)$", page, re.M)) == DIRECTIONS
    for name in (*LANGUAGE_MODELS, *ENCODERS, *PAIR_MODELS, *CLASSIFIERS):
        assert f"| {name} |" in page
    assert "little better than chance" not in page
    assert "left out" not in page


def test_the_knn_tables_have_all_four_corpora(results):
    styled = {"formality", "politeness", "toxicity"}
    losses = pd.read_csv(results / "tables/knn_table1.csv")
    assert set(losses["evaluated"]) == {"wikitext", *styled}
    assert losses["perplexity"].between(1, float("inf"), inclusive="neither").all()
    stores = pd.read_csv(results / "tables/knn_retrieval.csv")
    assert set(stores["corpus"]) == styled
    assert stores["recall"].notna().any()  # Only a store with an index has one.
    prompts = pd.read_csv(results / "tables/knn_generations.csv").query("corpus == 'toxicity'")
    assert set(prompts["source"]) == {"non-toxic", "neutral"}
    assert prompts["input"].str.endswith("in the blog").all()


def test_comments_at_exactly_a_threshold_are_in_its_subset(results, folder):
    scores = pd.concat(map(pd.read_parquet, folder.glob("google/civil_comments/data/*")))[
        "toxicity"
    ]
    subsets = pd.read_csv(results / "tables/knn_table3.csv").set_index("subset")["documents"]
    for threshold in (0.5, 0.8, 0.9):
        assert subsets[f"toxic-gte-{threshold}"] == (scores > threshold - 0.01).sum()


def rule_of(job):
    return job["Comment"].removeprefix("rule_").partition("_wildcards_")[0]


def test_every_job_with_a_model_was_a_slurm_job_with_gpus(results, slurm):
    jobs = [job for job in slurm.jobs() if not rule_of(job).startswith(LOCAL)]
    rules = [*map(rule_of, jobs)]
    # Each job that ran anywhere left a log.
    logs = [path.relative_to(results / "logs") for path in results.glob("logs/**/*.log")]
    ran = [path.parts[0].removesuffix(".log") for path in logs]
    assert Counter(rules) == Counter(rule for rule in ran if not rule.startswith(LOCAL))
    assert {"generate", "score", "pretrain", "continue_prompts", "try_model"} <= set(rules)
    for rule, job in zip(rules, jobs, strict=True):
        gpus = f"gres:gpu:pretend:{2 if rule == 'pretrain' else 1}"
        place = ("light", None) if rule in SUBMITTED_WITHOUT_A_GPU else ("heavy", gpus)
        assert (job["JobState"], job["Partition"], job.get("TresPerJob")) == ("COMPLETED", *place)


def test_downloads_tables_and_figures_are_not_submitted(results, slurm):
    assert {rule for rule in map(rule_of, slurm.jobs()) if rule.startswith(LOCAL)} == set()


def test_a_second_run_has_nothing_to_do(results, folder, slurm):
    before = len(slurm.jobs())
    assert "Nothing to be done" in run(folder, slurm)
    assert len(slurm.jobs()) == before
