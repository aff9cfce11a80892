"""What an edit of each module runs again, against the import graph as grimp sees it."""

import json
from pathlib import Path

import grimp
import pytest
from runs import LIBRARY, ROOT

from stylesteer.base import provenance
from stylesteer.base.provenance import code_digest, dependencies, module_file
from stylesteer.pipeline import call, knn_params, params
from stylesteer.pipeline.plan import Plan, slug

PACKAGE = ROOT / "src/stylesteer"
GRAPH = grimp.build_graph("stylesteer", exclude_type_checking_imports=True, cache_dir=None)


@pytest.fixture(scope="module")
def jobs(tiny_config):
    """By a name for each job of a whole run: the files that its call starts from."""
    plan, found = Plan(tiny_config, LIBRARY), {}
    knn, model = plan.knn, slug(plan.config.models[0])
    generating = {*plan.groups, *plan.sweeps} - {*plan.control_groups}
    calls = {
        **{f"generate {g}": (params.generate, plan, model, g, "all") for g in generating},
        **{f"table {name}": (params.table, plan, name) for name in plan.targets},
        **{n: (params.fit, plan, plan.artefacts[n], "all") for n in ("statistics", "datastores")},
        "adapters": (params.train_adapters, plan, "all"),
        "prepare": (params.prepare, plan, "formality"),
        "controls": (params.controls, plan, model, "random", "all"),
        "neurons": (params.neurons, plan, "all"),
        "trace": (params.trace, plan),
        "judges": (params.judges, plan, "all"),
        "score": (params.score, plan, "prompt"),
        "measure": (params.measure, plan, "table11", "content.chrf"),
        "export": (params.export, plan, "formality"),
        "try model": (params.try_model, plan, model),
        "try scorers": (params.try_scorers, plan),
        "report": (params.report, plan),
        "corpus": (knn_params.corpus, knn, "politeness"),
        "train": (knn_params.train, knn, "scratch", "pretrained"),
        "stores": (knn_params.stores, knn, "scratch"),
        "losses": (knn_params.evaluate, knn, "scratch", "losses"),
        "continue": (knn_params.generate, knn, "scratch"),
        "judge continuations": (knn_params.score, knn, plan.config.scorers),
        "curves": (knn_params.curves, knn, "scratch"),
        "judge curves": (knn_params.score, knn, plan.config.scorers, "curve_scores"),
        "survey": (knn_params.survey, knn),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(call, "code_digest", lambda files: [*map(str, files)])
        for name, (function, *arguments) in calls.items():
            found[name] = [*map(Path, json.loads(function(*arguments))["code"])]
    return found


@pytest.fixture(scope="module")
def outdated(jobs):
    """The jobs whose digest changes when a file is given other contents. No file is written."""
    before = {name: code_digest(files) for name, files in jobs.items()}
    read = provenance._read

    def outdated(path, change):
        content = change(path.read_bytes())
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Path, "read_bytes", lambda _: content)
            edited = read.__wrapped__(path)
        if edited == read(path):
            return set()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(provenance, "_read", lambda each: edited if each == path else read(each))
            return {name for name, files in jobs.items() if code_digest(files) != before[name]}

    return outdated


def edit(content):
    return content + b"\nEDITED = True\n"


def test_an_edit_of_any_module_outdates_the_jobs_that_import_it_and_no_others(jobs, outdated):
    names = {module_file(name): name for name in GRAPH.modules}
    assert set(names) == set(PACKAGE.rglob("*.py"))
    for path, name in names.items():
        if path.name != "__init__.py":
            users = {name, *GRAPH.find_downstream_modules(name)}
            expected = {job for job, files in jobs.items() if users & {names[e] for e in files}}
            assert outdated(path, edit) == expected, name


def test_a_comment_or_docstring_in_any_module_outdates_nothing(outdated):
    def explain(content):
        return b"# Why.\n\n" + content.replace(b'"""', b'"""More words. ', 1) + b"\n# The end.\n"

    assert not [path for path in PACKAGE.rglob("*.py") if outdated(path, explain)]


def test_a_package_holds_no_code_that_the_graph_would_miss():
    empty = code_digest([PACKAGE / "base/__init__.py"])
    others = {path.parent for path in PACKAGE.rglob("__init__.py") if code_digest([path]) != empty}
    assert others == {PACKAGE, PACKAGE / "cli"}


def test_every_registered_file_and_template_outdates_some_job(jobs):
    used = dependencies(file for files in jobs.values() for file in files)
    folders = (
        "engine/rules",
        "steering/components",
        "steering/rankings",
        "report",
        "report/*",
        "report/*/*",
    )
    files = {path for folder in folders for path in PACKAGE.glob(f"{folder}/[a-z]*.*")}
    assert {path for path in files if path.suffix != ".pyc"} <= used


@pytest.mark.parametrize(
    ("file", "some", "none"),
    [
        ("steering/rankings/ape.py", {"generate ape", "table figure2"}, {"generate sneuron"}),
        ("engine/rules/nucleus.py", {"generate sneuron-nucleus", "continue"}, {"generate ape"}),
        ("steering/components/mask.py", {"generate ape"}, {"generate prompt", "statistics"}),
        ("rewriting/method.py", {"generate prompt"}, {"prepare", "score", "train"}),
        ("scores/per_sentence/joint.py", {"score"}, {"generate prompt", "statistics", "train"}),
        ("report/plots.py", {"table figure2"}, {"generate prompt", "score"}),
        ("report/published.yaml", {"table claims"}, {"score"}),
        ("files/headers.py", {"prepare", "corpus"}, {"generate prompt", "train"}),
    ],
)
def test_an_edit_reaches_what_it_should(outdated, file, some, none):
    found = outdated(PACKAGE / file, edit)
    assert some <= found and not none & found


def test_a_plug_ins_own_modules_count_and_libraries_do_not(tmp_path):
    (tmp_path / "helpers").mkdir()
    (tmp_path / "results").mkdir()
    files = {
        "mine.py": "import numpy\nimport helpers\nopen('words.txt')\nprint('results')",
        "helpers/__init__.py": "from . import inner",
        "helpers/inner.py": "",
        "words.txt": "",
    }
    for name, text in {**files, "other.py": "", "results/a.csv": ""}.items():
        (tmp_path / name).write_text(text)
    assert dependencies([tmp_path / "mine.py"]) == {tmp_path / name for name in files}
    (tmp_path / "helpers/second.py").write_text("import inner")
    assert tmp_path / "helpers/inner.py" in dependencies([tmp_path / "helpers/second.py"])
