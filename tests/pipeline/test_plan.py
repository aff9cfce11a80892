import re
import subprocess
import sys
from types import SimpleNamespace

import pandas as pd
import pytest
import yaml
from corpora.layouts import write_paper_layouts
from runs import LIBRARY, ROOT, planned, preset, snakemake

from stylesteer.base.errors import UserError
from stylesteer.pipeline import params, planning
from stylesteer.pipeline.plan import Plan, slug
from stylesteer.scores.standard import STANDARD
from stylesteer.scores.tuning import best_k


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sed": 1}, "unknown key 'sed'. Did you mean 'seed'"),
        ({"tuning": {"ks": [1]}}, "tuning: unknown key 'ks'. Did you mean 'k'"),
        ({"seed": "abc"}, "seed: Input should be a valid integer.*'abc'"),
        ({"sentences": {"test": 0}}, "sentences.test: give a whole number above 0 or 'all'"),
        ({"tuning": {"k": [20, 193]}}, "tuning.k, with .*: k = 193 is more than the 192 neurons"),
        ({"tuning": {"k": [True]}}, "tuning: k cannot be true or false"),
        ({"tables": {"claims": ["prompt"]}}, "tables.claims: .*another name"),
        ({"methods": {"m": {"control": "copy", "decoding": "dola"}}}, "a control uses no model"),
        ({"methods": {"m": {"outputs": "a.csv", "vector": {}}}}, "outputs reads them from a file"),
        ({"agreement": {"sets": ["detx"]}}, "Did you mean 'detox'"),
        ({"my_key": 1}, r"unknown key 'my_key'. .*--config 'extra=\{my_key: 1\}'"),
        ({"run": 2026_12_30}, "run: the name was read as 20261230.*in quotes"),
        ({"cluster": {"gpu_constraint": "a; b"}}, "cluster.gpu_constraint"),
        ({"run": "../up"}, "run: '../up' is not a name"),
        ({"benchmarks": ["sample/formalty"]}, "Did you mean 'sample/formality'"),
        ({"benchmarks": ["sample/formality", "open/formality"]}, "two are named 'formality'"),
        ({"tables": {"mine": ["promt"]}}, "tables.mine: unknown method 'promt'"),
        ({"tuning": {"by": "jont"}}, "tuning.by: unknown score 'jont'. Did you mean 'joint'"),
        ({"methods": {"m": {"vector": {}, "shift": {}}}}, "vector does not go with shift"),
        ({"methods": {"m": {"vector": {"depth": 2}}}}, "methods.m.vector.depth: .*less than"),
        ({"methods": {"m": {"vektor": {}}}}, "unknown key 'vektor'. Did you mean 'vector'"),
        ({"methods": {"m": {"vector": False}}}, "methods.m.vector: .*dictionary"),
        ({"methods": {"m": {"examples": False}}}, "cannot be true or false"),
        ({"plugins": ["absent.py"]}, "absent.py is no .py file"),
        ({"methods": {"ape": {"decoding": "beam"}}}, "methods.ape.decoding: unknown decoding"),
        ({"methods": {"ape": {"decoding": {"name": "dola", "layers": [9]}}}}, "from 0 to 3"),
        ({"generation": {"instruction": "Rewrite."}}, r"write \{target\}"),
    ],
)
def test_bad_config_is_named_with_its_fix(tiny_config, change, message):
    with pytest.raises(UserError, match=message):
        Plan(tiny_config | change, LIBRARY).check_models()


def test_k_is_tuned_on_faithful_unless_the_config_turns_meaning_off(tiny_config):
    assert Plan(tiny_config, LIBRARY).tuned_by.name == "faithful"
    without = tiny_config | {"scorers": tiny_config["scorers"] | {"nli": "null"}}
    assert Plan(without, LIBRARY).tuned_by.name == "joint"
    with pytest.raises(UserError, match=r"faithful has no model .* name nli and sts under scorers"):
        Plan(without | {"tuning": {"by": "faithful"}}, LIBRARY)


@pytest.mark.slow
def test_offline_without_the_models_of_meaning_is_an_error(tiny_config, tmp_path):
    scorers = {key: tiny_config["scorers"][key] for key in ("similarity", "perplexity", "fluency")}
    config, env = tiny_config | {"scorers": scorers}, {"HF_HOME": str(tmp_path / "empty")}
    output = snakemake(tmp_path, config, "table2", check=False, env=env)
    assert "Error: Could not download the model cross-encoder/" in output
    assert not list(tmp_path.glob("results/*/tuning/*/*/*"))


@pytest.mark.slow
def test_null_and_keys_of_ones_own_work_from_the_command_line(tiny_config, tmp_path):
    given = "--config", "knn=null", "extra={my_key: 1}", "run=2026_12_30"
    jobs = planned(tmp_path, tiny_config, *given)
    assert "generate" in jobs and "pretrain" not in jobs
    snakemake(tmp_path, tiny_config, "results/2026_12_30/config.yaml", *given)
    saved = yaml.safe_load((tmp_path / "results/2026_12_30/config.yaml").read_text())
    assert (saved["extra"], saved["knn"]) == ({"my_key": "1"}, None)


def test_a_pinned_model_has_its_own_readable_paths(tiny_config):
    plan = Plan(tiny_config | {"models": ["maker/small@c0ffee", "maker/small"]}, LIBRARY)
    assert plan.models_of("scaling") == ["maker--small@c0ffee", "maker--small"]
    assert plan.models["maker--small@c0ffee"] == "maker/small@c0ffee"
    scorers = tiny_config["scorers"] | {"similarity": "maker/encoder"}
    with pytest.raises(UserError, match="also scores the outputs"):
        Plan(tiny_config | {"scorers": scorers, "selector": "maker/encoder@main"}, LIBRARY)


def test_what_a_job_is_told_gives_the_settings_back(tiny_config):
    plan = Plan(tiny_config, LIBRARY)
    for group in (*plan.groups, *plan.sweeps):
        spec = params.records(plan, slug(tiny_config["models"][0]), group, "all")
        assert type(spec)(**params.plain(spec)) == spec
    for name in plan.targets:
        spec = params.table(plan, name)
        assert type(spec)(**params.plain(spec)) == spec


def test_each_rule_runs_a_short_script_of_its_own_name():
    text = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    scripts = dict(re.findall(r'^rule (\w+):\n(?: .*\n)*? +"../scripts/(\w+).py"', text, re.M))
    assert [*scripts] == [*scripts.values()]
    lengths = {p.stem: len(p.read_text().splitlines()) for p in ROOT.glob("workflow/scripts/*.py")}
    assert lengths.keys() == scripts.keys() and max(lengths.values()) <= 40


def test_bad_config_stops_snakemake_before_any_job(tiny_config, tmp_path):
    output = snakemake(tmp_path, tiny_config | {"tuning": {"k": [500]}}, check=False)
    assert re.search("Error: config: tuning.k, with .*: k = 500", output)
    assert "Traceback" not in output
    assert not (tmp_path / "results").exists()


def test_a_component_that_is_null_or_0_is_absent(tiny_config):
    plan = Plan(tiny_config | {"methods": {"m": {"mask": None, "examples": 0}}}, LIBRARY)
    assert plan.methods["m"] == plan.methods["prompt"]


def test_numbers_may_arrive_as_strings_as_they_do_from_the_command_line(tiny_config):
    given = {
        "sentences": {"test": "7"},
        "methods": {"m": {"decoding": {"name": "dola", "layers": ["1"]}}},
    }
    config = Plan(tiny_config | given, LIBRARY).config
    assert (config.sentences.test, config.methods["m"].decoding.layers) == (7, (1,))


@pytest.mark.parametrize("name", ["open", "paper", "scale"])
def test_nothing_of_the_quick_preset_leaks_into_another(name):
    def keys(config, path=()):
        if not isinstance(config, dict):
            return {path}
        return {key for name, value in config.items() for key in keys(value, (*path, name))}

    off = [key for key, value in preset(name).items() if value is None]
    assert {key for key in keys(preset("config")) if key[0] not in off} <= keys(preset(name))


@pytest.mark.slow
def test_paper_plans_its_whole_dag(tmp_path):
    write_paper_layouts(tmp_path / "data")
    jobs = planned(tmp_path, preset("paper"))
    assert jobs["prepare_benchmark"] == 6
    assert (jobs["pretrain"], jobs["finetune"], jobs["build_datastores"]) == (2, 6, 6)
    assert jobs["generate"] % 12 == 0
    assert sum(jobs.values()) < 1000


def test_a_corpus_on_request_is_explained_and_the_others_still_run(tmp_path):
    config = preset("paper") | {"benchmarks": ["paper/formality", "paper/toxicity"]}
    output = snakemake(tmp_path, config, "table2", "--dry-run")
    assert "github.com/raosudha89/GYAFC-corpus" in output
    assert f"{tmp_path}/data/GYAFC_Corpus/" in output
    assert "data/toxicity/splits.parquet" in output
    assert "data/formality/splits.parquet" not in output


def test_each_target_runs_its_own_methods_only_and_no_method_runs_twice(tiny_config):
    plan = Plan(tiny_config, LIBRARY)
    everything = [name for group in plan.groups.values() for name in group]
    assert len(everything) == len(set(everything))
    for name, target in plan.targets.items():
        run = {method for group in plan.groups_of(name) for method in plan.groups[group]}
        assert run == set(target.methods)


@pytest.mark.parametrize(
    ("target", "absent"),
    [
        ("table7", {"fetch_model", "prepare_judges", "collect_statistics", "generate"}),
        ("table8", {"collect_statistics", "generate"}),
        ("table9", {"collect_statistics", "generate", "prepare_judges"}),
        ("figure2", {"generate", "prepare_judges"}),
        ("table10", {"fetch_model", "prepare_benchmark"}),
        ("knn_table1", {"build_datastores", "prepare_benchmark"}),
        ("knn_table3", {"fetch_model", "pretrain"}),
        ("survey", {"evaluate_datastores", "score_continuations"}),
    ],
)
@pytest.mark.slow
def test_a_target_alone_starts_only_what_it_needs(tiny_config, tmp_path, target, absent):
    jobs = planned(tmp_path, tiny_config, target)
    assert jobs.get("write_table", 0) + jobs.get("write_figure", 0) == 1
    assert not absent & set(jobs)


def test_table10_is_in_the_default_target_only_with_a_second_model(tiny_config):
    one, two = (Plan(tiny_config | {"models": each}, LIBRARY) for each in (["a/b"], ["a/b", "a/c"]))
    assert set(two.default_targets) - set(one.default_targets) == {"table10"}
    assert two.models_of("table10") == ["a--c"]


@pytest.mark.parametrize("name", ["all", "generate", "packs", "scaling"])
@pytest.mark.slow
def test_a_table_may_not_take_a_rules_name(tiny_config, tmp_path, name):
    output = snakemake(tmp_path, tiny_config | {"tables": {name: ["prompt"]}}, check=False)
    assert f"Error: config: tables.{name}: that name is taken" in output


def test_a_models_name_is_one_safe_path_component():
    assert slug("maker/model-1.5") == "maker--model-1.5"
    assert slug("/a/my model; rm") != slug("/b/my model; rm")
    assert slug("../my model; rm").startswith("my-model-rm_")


def test_planning_and_help_import_neither_torch_nor_transformers():
    script = (
        "import sys, stylesteer.cli, stylesteer.pipeline.params, stylesteer.plugins\n"
        "import stylesteer.report.provenance, stylesteer.report.writing\n"
        "from runs import LIBRARY, preset\n"
        "stylesteer.pipeline.plan.Plan(preset('config'), LIBRARY)\n"
        "sys.exit(bool({'torch', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT / "tests").returncode == 0


def test_the_commands_start_without_the_libraries_of_the_workflow():
    script = (
        "import sys, stylesteer.cli; print(*{'pandas', 'sacremoses', 'scipy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_k_is_chosen_per_direction_and_ties_go_to_the_smaller():
    rows = [("a", 30, 9, 1), ("a", 20, 9, 2), ("a", 10, 5, 3), ("b", 10, 1, 0), ("b", 20, 2, 0)]
    sweep = pd.DataFrame(rows, columns=["source", "k", "joint", "hit"])
    sweep = sweep.assign(benchmark="x", scale=0.0)
    assert best_k(sweep, STANDARD["joint"])["k"].tolist() == [20, 20]
    assert best_k(sweep, STANDARD["accuracy"])["k"].tolist() == [10, 10]
    fluent = sweep.rename(columns={"hit": "perplexity"})
    assert best_k(fluent, STANDARD["perplexity"])["k"].tolist() == [30, 10]


def test_a_new_classifier_or_credit_leaves_the_splits_alone(tiny_config):
    def spec(**change):
        entry = yaml.safe_load((LIBRARY / "open/sentiment.yaml").read_text()) | change
        plan = Plan(tiny_config | {"benchmarks": [entry]}, LIBRARY)
        return params.bare_benchmark(plan.benchmarks["sentiment"])

    other = {"model": "other", "labels": {"positive": "up", "negative": "down"}}
    assert spec() == spec(classifier=other, credit="Someone else") != spec(classifier=None)
    assert spec() != spec(cased=True)


def test_the_rule_graph_needs_no_number_of_cores(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", "--rulegraph"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert 'label = "generate"' in done.stdout


def test_a_queued_job_gets_the_plan_of_its_own_run(tiny_config, tmp_path, monkeypatch):
    def plan(config, main):
        monkeypatch.setattr(planning, "PLANNED", [])
        command = SimpleNamespace(config_args=[])
        workflow = SimpleNamespace(is_main_process=main, configfiles=[], config_settings=command)
        return planning.plan_for(workflow, config)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STYLESTEER_PLAN_0", "")  # so that it is removed afterwards
    config = tiny_config | {"benchmarks": ["sample/toxicity", "paper/formality"]}
    for names in ("ab", "ba"):
        own = {"methods": {name: {} for name in names}, "tables": {"mine": ["a", "b"]}}
        submitted, queued = plan(config | own, True), plan({"run": "edited"}, False)
        assert queued.resolved["run"] == "tiny" and queued.groups == submitted.groups
        assert queued.left_out["Benchmark"] == ["formality"]
