"""`backend` reaches the engine from everywhere, and its default is stored nowhere."""

import pytest
from runs import ROOT

import stylesteer
from stylesteer.base.errors import UserError
from stylesteer.engine import loop
from stylesteer.pipeline import params
from stylesteer.pipeline.plan import Plan
from stylesteer.server import messages
from stylesteer.server.service import Service
from stylesteer.server.shelf import Shelf


@pytest.fixture
def used(monkeypatch):
    names, choose = set(), loop.choose_backend

    def noting(*arguments):
        names.add((found := choose(*arguments)).name)
        return found

    monkeypatch.setattr(loop, "choose_backend", noting)
    return names


def test_a_pack_rewrites_with_it(pack_file, used):
    pack = stylesteer.load_pack(pack_file)
    pack.rewrite("We are going to be late.", "Très formel", "prompt", backend="torch")
    assert used == {"torch"}


def test_a_server_warms_up_and_answers_with_it(pack_file, used):
    shelf = Shelf([pack_file], values={"backend": "torch"})
    shelf.load()
    job = Service(shelf)._job(messages.Options(to="casual"))
    assert used == {"torch"} and job.settings.backend == "torch"
    with pytest.raises(UserError, match="unknown key 'dtype'"):
        Shelf([pack_file], values={"dtype": "int8"})


def test_only_a_chosen_one_reaches_a_runs_params_and_none_reaches_a_pack(tiny_config):
    def plan(**chosen):
        config = tiny_config | {"generation": tiny_config["generation"] | chosen}
        return Plan(config, ROOT / "config/benchmarks")

    assert "backend" not in str(plan().resolved) + str(plan(backend="auto").resolved)
    assert params.plain(plan(backend="torch").config.generation)["backend"] == "torch"
    assert "backend" not in params.pack_settings(plan(backend="torch"), "formality")
