import pytest
import tiny
from cli.command import stylesteer

from stylesteer.base.errors import UserError

LINES = ["The ferry left at nine.", "Nobody rang the bell."]


@pytest.fixture(scope="module")
def store(model_folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("stores") / "mine"
    stylesteer("datastore", "--model", model_folder, "--out", out, stdin="\n\n".join(LINES))
    return out


def test_continue_recalls_the_stored_text(model_folder, store):
    def run(*more):
        return stylesteer("continue", "--model", model_folder, *more, stdin="The ferry\nNobody")

    recalled = run("--datastore", store, "--set", "lambda=1", "--set", "T=0.1")
    assert recalled == " left at nine.\n rang the bell.\n"
    assert run("--datastore", store, "--set", "lambda=0") == run() != recalled


def test_two_stores_steer_by_their_difference(model_folder, tmp_path):
    endings = {"early": " left at nine.", "late": " sank quietly."}
    for name, ending in endings.items():
        lines = f"The ferry{ending}\n{LINES[1]}"
        stylesteer("datastore", "--model", model_folder, "--out", tmp_path / name, stdin=lines)
    for name, other in [("early", "late"), ("late", "early")]:
        stores = "--datastore", tmp_path / name, "--against", tmp_path / other
        # An untrained model finds the stored words unfit.
        settings = "--set", "T=0.1", "--set", "cutoff=0", "--set", "lambda=0.5"
        output = stylesteer(
            "continue", "--model", model_folder, *stores, *settings, stdin="The ferry"
        )
        assert output.startswith(endings[name])


def test_a_store_may_lie_in_its_models_folder(tmp_path):
    model = tiny.save_model(tmp_path)
    stylesteer("datastore", "--model", model, "--out", tmp_path / "store", stdin=LINES[0])
    (tmp_path / "notes.txt").write_text("mine")
    assert stylesteer("continue", "--model", model, "--datastore", tmp_path / "store", stdin="x")


def test_another_model_is_refused(store, tmp_path):
    other = tiny.save_model(tmp_path, seed=1)
    with pytest.raises(UserError, match="Use that model, or build the datastore again"):
        stylesteer("continue", "--model", other, "--datastore", store, stdin="x")


def test_mistakes_are_refused_before_the_model_loads(store):
    for arguments, message in [
        (["datastore", "--out", store], "already exists"),
        (["continue", "--datastore", store / "absent"], "There is no datastore"),
        (["continue", "--datastore", store, "--decoding", "dola"], "does not go with dola"),
        (["continue", "--datastore", store, "--set", "lambda=2"], "lambda: .*less than or equal"),
        (["continue", "--set", "T=1"], "T needs --datastore"),
        (["continue", "--against", store], "--against needs --datastore"),
        (["continue", "--datastore", store, "--against", store], "are the same"),
        (["continue", "--datastore", store, "--against", store / "no"], "There is no datastore"),
        (["continue", "--datastore", store, "--set", "strength=1"], "needs .* --against"),
        (
            ["continue", "--datastore", store, "--against", store.parent, "--set", "cutoff=2"],
            "cutoff",
        ),
    ]:
        with pytest.raises(UserError, match=message):
            stylesteer(*arguments, "--model", "no model at all", stdin="x")
