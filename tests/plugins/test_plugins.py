import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import pandas as pd
import pytest
import tiny
import yaml
from cli.command import stylesteer as command
from runs import LIBRARY, ROOT, contents, snakemake

import stylesteer
from stylesteer import UserError, load_pack
from stylesteer.base import plugins
from stylesteer.base.storage import read_json
from stylesteer.cli.run import for_snakemake
from stylesteer.engine.rule import DECODINGS
from stylesteer.pipeline.plan import Plan
from stylesteer.pipeline.publish import export, rebuild
from stylesteer.plugins import load_plugins
from stylesteer.rewriting.style_model import artefact_kinds
from stylesteer.scores.score import SCORES
from stylesteer.steering.component import COMPONENTS
from stylesteer.steering.ranking import RANKINGS

EXAMPLE = ROOT / "examples/plugin"
SHORT = {"instruction": "Be {target}."}
HEAD = "from dataclasses import dataclass\nimport numpy as np\nfrom stylesteer.plugins import *\n"
RANKING = "@register('a')\nclass A(Ranking):\n def select(self, style, other, k):\n  return "
COMPONENT = (
    "@register('a')\nclass A(Component):\n provides = 'vector'\n def prepare(s, p):\n  return "
)
SCORE = "@register('a')\nclass A(Score):\n title = 'A'\n def measure(s, records, _):\n  return "
RULE = "@register('a')\nclass A(DecodingRule):\n def choose(self, step):\n  return "
LEARNT = """
@dataclass(frozen=True)
class Lengths(Artefact):
    name = "lengths"
    mean: np.ndarray

    @classmethod
    def fit(cls, data):
        return [cls(np.array([np.mean([*map(len, texts)])])) for texts in data.texts]

@register("by-length")
class ByLength(Component):
    provides = "vector"
    needs = (Lengths,)

    def prepare(self, pair):
        gap = pair.target.learnt(Lengths).mean - pair.source.learnt(Lengths).mean
        return SteeringVector("stream", np.outer([0, 0, gap[0], 0], np.arange(32) % 3 - 1))
"""


@pytest.fixture(autouse=True)
def forgetting(monkeypatch):
    """What a test registers is gone after it."""
    for registry in (COMPONENTS, RANKINGS, DECODINGS, SCORES):
        monkeypatch.setattr(registry, "_parts", dict(registry))
    monkeypatch.setattr(sys, "path", [*sys.path])
    plugins._load_file.cache_clear()
    yield
    plugins._load_installed.cache_clear()


@pytest.fixture
def plugin(tmp_path):
    def plugin(code):
        (tmp_path / "mine.py").write_text(HEAD + code)
        return tmp_path / "mine.py"

    return plugin


@pytest.fixture(scope="module")
def run(copy_of_a_run, tiny_config, tmp_path_factory):
    """The example, from a folder of its own, beside a plug-in that learns something."""
    folder, example = copy_of_a_run(), tmp_path_factory.mktemp("elsewhere") / "plugin"
    shutil.copytree(EXAMPLE, example)
    (folder / "learnt.py").write_text(HEAD + LEARNT)
    config = yaml.safe_load((example / "config.yaml").read_text())
    more = {"methods": {"long": {"by-length": {}}}, "plugins": [*config["plugins"], "learnt.py"]}
    more["tables"] = {"mine": [*config["tables"]["mine"], "long"]}
    (folder / "more.yaml").write_text(yaml.safe_dump(tiny_config | more))
    configs = "--configfile", example / "config.yaml", "more.yaml"
    done = subprocess.run(
        [sys.executable, "-m", "stylesteer", "run", "mine", "--cores", "2", *configs],
        cwd=folder,
        env=os.environ | {"HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return folder / "results/tiny"


def test_the_example_is_short():
    assert sum(len(path.read_text().splitlines()) for path in EXAMPLE.glob("*.*")) < 100


def test_the_example_gets_a_sweep_a_table_and_columns(run):
    table = pd.read_csv(run / "tables/mine.csv").query("benchmark == 'pooled'").set_index("method")
    assert table.index.tolist() == ["prompt", "my-mask", "my-vector", "long"]
    assert table["perplexity"].nunique() == 4
    assert table["words_kept"].between(0, 100).all()
    assert "## Words of the source that the output keeps" in (run / "tables/mine.md").read_text()
    [path] = run.glob("tuning/*/effect-size/all.json")
    chosen = {row["source"]: row["k"] for row in read_json(path, "chosen k")["directions"]}
    metrics = pd.read_csv(run / "metrics.csv").query("method == 'my-mask'").set_index("source")
    assert metrics["k"].to_dict() == chosen == metrics["mask_size"].to_dict()
    assert metrics["words_kept_high"].notna().all()
    assert [path.name for path in run.glob("lengths/*/*")] == ["all.safetensors"]


def test_its_published_table_is_built_again_without_the_plug_in(run, tmp_path):
    export(run, tmp_path / "copy")
    assert [path.stem for path in tmp_path.glob("copy/tables/*")] == ["mine"]
    rebuild(tmp_path / "copy", tmp_path)
    assert contents(tmp_path / "tables").items() <= contents(run / "tables").items()


def test_the_commands_take_a_plug_in(pack_file, tmp_path):
    def rewrite(*more):
        options = "--to", "casual", "--set", "instruction=Be {target}."
        return command("rewrite", pack_file, *options, *more, stdin="Good day to you.")

    with pytest.raises(UserError, match=r"unknown key 'every-layer'.*load the plug-in"):
        rewrite("--method", "{every-layer: {}}")
    own = "--plugin", EXAMPLE / "my_method.py"
    steered = rewrite("--method", "{every-layer: {}}", *own)
    assert rewrite("--method", "my-vector", "--configfile", EXAMPLE / "config.yaml") == steered
    plain = rewrite("--method", "{every-layer: {}}", "--set", "strength=0")
    assert steered != plain == rewrite("--method", "prompt")

    (tmp_path / "a.txt").write_text("one two three four")
    (tmp_path / "b.txt").write_text("one five")
    score = "score", pack_file, tmp_path / "a.txt", tmp_path / "b.txt", "--to", "casual", *own
    assert dict(map(str.split, command(*score).splitlines()))["words_kept"] == "25.0"
    assert json.loads(command(*score, "--json"))["words_kept"] == 0.25


def test_a_decoding_rule_and_its_setting(plugin, model_folder, pack_file):
    path = plugin("""
@register("nth")
class Nth(DecodingRule):
    n: int = 1
    unused: list[int] = [0]

    def choose(self, step):
        return step.logits().topk(self.n).indices[:, -1]
""")
    start = "continue", "--model", model_folder, "--max-new-tokens", 5, "--plugin", path
    greedy, first, second = (
        command(*start, *more, stdin="Could you")
        for more in ([], ["--decoding", "nth"], ["--decoding", "nth", "--set", "n=2"])
    )
    assert greedy == first != second
    own, plain = (
        load_pack(pack_file).rewrite("Good day.", "casual", method, **SHORT)
        for method in ({"decoding": "nth"}, "prompt")
    )
    assert own == plain


def test_k_is_tuned_for_each_setting_of_a_ranking(plugin, tiny_config):
    path = plugin("@register('a')\nclass A(Ranking):\n power: int\n def select(s): ...")
    methods = {f"m{n}": {"mask": {"ranking": {"name": "a", "power": n}}} for n in (1, 3)}
    plan = Plan(tiny_config | {"plugins": [str(path)], "methods": methods}, LIBRARY)
    for name, power in [("m1", 1), ("m3", 3)]:
        [sweep] = plan.methods[name].sweeps
        assert {e.mask.ranking.power for e in plan.sweeps[f"sweep.{sweep.key}"].values()} == {power}


def test_a_run_fetches_the_models_of_a_score_that_another_needs(plugin, tiny_config, tmp_path):
    first = (
        "class A(Score):\n title = ''\n def measure(s): ...\n models = property(lambda s: ['a/b'])"
    )
    path = plugin(f"{first}\nclass B(A):\n needs = (A,)\n models = property(lambda s: [])\n")
    path.write_text(path.read_text() + "register('b')(B)")
    output = snakemake(tmp_path, tiny_config | {"plugins": [str(path)]}, "table2", "--dry-run")
    assert "a--b.json" in output.partition("rule measure:")[2].partition("output:")[0]


def test_the_workflow_names_a_broken_plug_in_too(plugin, tiny_config, tmp_path):
    output = snakemake(tmp_path, tiny_config | {"plugins": [str(plugin("1 / 0"))]}, check=False)
    assert "mine.py, line 4: ZeroDivisionError" in output and "Traceback" not in output


def test_two_plug_ins_may_not_have_helpers_of_one_name(tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "own_helper.py").touch()
        (tmp_path / name / "mine.py").write_text("import own_helper")
    with pytest.raises(UserError, match=r"b/own_helper\.py, but .*a/own_helper\.py has that name"):
        load_plugins(tmp_path / name / "mine.py" for name in "ab")
    del sys.modules["own_helper"]


@pytest.mark.parametrize("given", [["--config", "run=a"], ["--config=run=a"]])
def test_run_adds_its_plug_ins_to_the_users_own_config(given):
    assert for_snakemake(given, [Path("a.py")]) == ["--config", "run=a", 'plugins=["a.py"]']


def test_a_part_is_outdated_by_its_helpers_and_data_but_by_no_other_file(plugin, tmp_path):
    files = {"first.py": "def f():\n import second", "second.py": "'words.txt'"}
    files |= {"words.txt": "", "other.py": "", "notes.txt": ""}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    load_plugins([plugin(f"{RANKING}0\ndef later():\n from first import f")])
    names = [
        each.split()[0] for each in plugins.plugin_digests([RANKINGS["a"](), RANKINGS["ape"]()])
    ]
    assert names == ["first.py", "mine.py", "second.py", "words.txt"]


def test_a_pack_keeps_what_a_plug_in_learnt_and_never_runs_it(
    plugin, model_folder, pack_settings, pack_file, tmp_path
):
    load_plugins([plugin(f"{LEARNT}\nopen({str(tmp_path / 'ran')!r}, 'w').close()")])
    styles = {"casual": tiny.sentences(side=0), "Très formel": tiny.sentences(side=1)}
    pack = stylesteer.learn(styles, model_folder, statistics=20, **pack_settings)
    pack.save(path := tmp_path / "own.pack", examples=False)
    arguments = "Good day.", "casual", {"by-length": {}}
    # A pack that was learnt without the plug-in catches up from its examples.
    expected = load_pack(pack_file).rewrite(*arguments, **SHORT)
    assert load_pack(path).rewrite(*arguments, **SHORT) == expected
    assert expected != pack.rewrite(*arguments[:2], "prompt", **SHORT)

    (tmp_path / "ran").unlink()
    del COMPONENTS._parts["by-length"]
    plugins._load_file.cache_clear()
    load_pack(path).rewrite(*arguments[:2], "shift", **SHORT)
    assert not (tmp_path / "ran").exists()
    assert b"mine.py" not in path.read_bytes()


def test_an_installed_package_needs_no_config(tmp_path, tiny_config):
    shutil.copy(Path(__file__).with_name("ranking.py"), tmp_path / "installed_ranking.py")
    (info := tmp_path / "installed-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: installed\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[stylesteer.plugins]\nown = installed_ranking\n")
    sys.path.append(str(tmp_path))
    assert entry_points(group="stylesteer.plugins")
    plugins._load_installed.cache_clear()
    methods = {"methods": {"mine": {"mask": {"ranking": "own"}}}}
    assert "sweep.own" in Plan(tiny_config | methods, LIBRARY).sweeps


def test_a_plug_ins_score_may_choose_k(tiny_config):
    own = {"plugins": [str(EXAMPLE / "my_method.py")], "tuning": {"by": "words_kept", "k": [20]}}
    plan = Plan(tiny_config | own, LIBRARY)
    assert plan.further_scores_of("sweep.sneuron") == [plan.tuned_by]
    assert plan.further_scores_of("prompt") == []


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def broken(:", "line 4: SyntaxError"),
        ("\nimport no_such_module", "line 5: ModuleNotFoundError"),
        ("@register('a')\nclass A(Ranking): ...", "line 4: A must define select"),
        (
            "@register('a')\nclass A(Component):\n def prepare(s, p): ...",
            "line 4: .*define provides",
        ),
        (f"{COMPONENT}0\n needs = (Statistics)", "line 4: A.needs: .*tuple"),
        (f"{COMPONENT}0\n provides = 'vectors'", "line 4: A.provides: .*'vector'"),
        (f"{SCORE}0\n needs = ('similarity',)", "line 4: A.needs"),
        ("@register('a')\ndef a(): ...", "line 4: Register a subclass"),
        ("@register('a b')\nclass A(Ranking): ...", "line 4: .*'a b' is not a name"),
        ("@register('ape')\nclass A(Ranking):\n def select(s): ...", "line 4: .*already has a"),
    ],
)
def test_a_plug_in_that_does_not_load_is_named_with_its_line(plugin, code, message):
    with pytest.raises(UserError, match=rf"mine\.py, {message}"):
        load_plugins([plugin(code)])


@pytest.mark.parametrize(
    ("code", "method", "message"),
    [
        (RANKING + "style.meen", {"mask": {"ranking": "a"}}, "line 7: AttributeError"),
        (RANKING + "style.mean", {"mask": {"ranking": "a"}}, "line 4: .*must give booleans"),
        (COMPONENT + "None", {"a": {}}, "line 4: .*must give a SteeringVector"),
        (COMPONENT + "SteeringVector('ffn', np.ones(3))", {"a": {}}, r"line 4: .*shape \(4, 48\)"),
        (COMPONENT + "Mask(np.ones((4, 48)))", {"a": {}}, "line 8: .*needs booleans"),
        (COMPONENT + "SteeringVector('mlp', np.ones(3))", {"a": {}}, "line 8: .*not 'mlp'"),
        (RULE + "None", {"decoding": "a"}, r"line 4: .*shape \[rows\]"),
        (SCORE + "0.5", "copy", "line 4: .*one for each record"),
        (SCORE + "['high']", "copy", "line 4: .*must give numbers"),
    ],
)
def test_a_plug_in_that_fails_at_work_is_named_too(plugin, pack_file, code, method, message):
    load_plugins([plugin(code)])
    pack = load_pack(pack_file)
    with pytest.raises(UserError, match=rf"mine\.py, {message}"), plugins.plugin_errors():
        pack.score("Good day.", pack.rewrite("Good day.", "casual", method, **SHORT), "casual")


def test_a_copy_of_a_ranking_cannot_keep_the_name_of_its_artefact(plugin):
    code = (ROOT / "src/stylesteer/steering/rankings/attribution.py").read_text()
    load_plugins([plugin(code.replace('register("attribution")', 'register("mine")'))])
    with pytest.raises(UserError, match="Two artefacts are named 'attribution'"):
        artefact_kinds()


def test_the_neurons_of_a_plug_ins_ranking_are_listed(plugin, pack_file):
    path = plugin(RANKING + "top(style.mean - other.mean, 3)")
    listed = command("neurons", pack_file, "--ranking", "a", "--plugin", path)
    assert listed.count(": 3 neurons") == 2
