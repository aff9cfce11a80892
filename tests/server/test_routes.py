import html
import json
import re
import shlex
import signal
import socket
import subprocess
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from cli.command import stylesteer as command
from server.serving import Client, answer, serving, short_pack, until

from stylesteer import UserError, load_pack
from stylesteer.packs.restyling import Restyler
from stylesteer.rewriting.rewriter import Rewrite, Rewriter
from stylesteer.server import guard, wording
from stylesteer.server.running import listen
from stylesteer.steering.rankings.attribution import Effects

FORMAL = "Très formel"
ASKED = {"to": FORMAL, "method": "prompt"}


@pytest.fixture(scope="module")
def packs(pack_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs")
    own = short_pack(pack_file, folder / "office.pack")
    return own, short_pack(pack_file, folder / "shared.pack", examples=False)


@pytest.fixture(scope="module")
def server(packs):
    with serving(*packs) as client:
        yield client


@pytest.fixture
def held(server, monkeypatch):
    """The models are busy with one request until `release` is set. `batches` has their texts."""
    state, rewritten = SimpleNamespace(batches=[], release=threading.Event()), Restyler.rewritten

    def waiting(self, sentences):
        state.batches.append([each.text for each in sentences])
        state.release.wait(60)
        return rewritten(self, sentences)

    monkeypatch.setattr(Restyler, "rewritten", waiting)
    first = server.send("/api/rewrite", ASKED | {"texts": ["the first one"]})
    until(lambda: state.batches)
    yield state
    state.release.set()
    assert answer(first)[0] == 200


def test_it_answers_as_python_does(server, packs):
    texts = ["gimme the file. see ya at 5!", "", "<b>no way</b> {name}"]
    expected = load_pack(packs[0]).rewrite(texts, FORMAL, "prompt")
    results = [{"input": e.input, "output": e.output, "flag": e.flag} for e in expected]
    assert server("/api/rewrite", ASKED | {"texts": texts}) == (200, {"results": results})
    assert server("/health")[0] == 200


def test_packs_of_one_model_load_it_once(server):
    first, second = (pack._open_as_saved().language for pack in server.shelf.packs.values())
    assert first is second
    listed = {
        each["name"]: [e["name"] for e in each["methods"]] for each in server("/api/packs")[1]
    }
    assert {*listed["office"]} - {*listed["shared"]} == {"few-shot"}


def test_requests_that_wait_together_share_a_batch_and_get_their_own_answers(server, packs, held):
    texts = [f"gimme file number {number}" for number in range(16)]
    sent = [server.send("/api/rewrite", ASKED | {"texts": [text]}) for text in texts]
    bad = server.send("/api/rewrite", {"to": "casual", "method": "prompt", "texts": ["other kind"]})
    until(lambda: server.app.requests == 18)
    held.release.set()
    outputs = [answer(each)[1]["results"][0]["output"] for each in sent]
    assert answer(bad)[0] == 200 and sorted(map(len, held.batches)) == [1, 1, 16]
    assert outputs == [each.output for each in load_pack(packs[0]).rewrite(texts, FORMAL, "prompt")]


def test_a_sentence_is_escaped_for_its_own_request(server, held, monkeypatch):
    def rewrite(self, tasks, finished):
        return [Rewrite("R & D", "", "answer", 1) for _ in tasks]

    monkeypatch.setattr(Rewriter, "rewrite", rewrite)
    asked = (ASKED | {"texts": ["the lab"], "format": each} for each in ("html", "prose"))
    sent = [server.send("/api/rewrite", each) for each in asked]
    until(lambda: server.app.requests == 3)
    held.release.set()
    assert [answer(each)[1]["results"][0]["output"] for each in sent] == ["R &amp; D", "R & D"]


def test_one_clients_bad_text_fails_no_other(server, held):
    sent = [server.send("/api/rewrite", ASKED | {"texts": [e]}) for e in ("é" * 290, "fine then")]
    until(lambda: server.app.requests == 3)
    held.release.set()
    (status, refusal), good = map(answer, sent)
    assert (status, good[0]) == (400, 200) and "can hold" in refusal["detail"]


def test_a_full_queue_is_refused_and_a_client_that_leaves_frees_its_place(
    server, held, monkeypatch
):
    monkeypatch.setattr(guard, "MOST_REQUESTS", 3)
    waiting = server.send("/api/rewrite", ASKED | {"texts": ["i stay"]})
    leaving = server.send("/api/sentences", ASKED | {"text": "i leave"})
    until(lambda: server.app.requests == 3)
    assert server("/api/rewrite", ASKED | {"texts": ["too many"]})[0] == 429
    assert server("/health")[0] == 200
    leaving.close()
    until(lambda: server.app.requests == 2)
    held.release.set()
    assert answer(waiting)[0] == 200 and held.batches == [["the first one"], ["i stay"]]


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("rewrite", b"{not json", 422, "JSON object"),
        ("rewrite", [], 422, "JSON object"),
        ("rewrite", {"texts": ["a"]}, 422, "'to' is missing."),
        ("rewrite", {"texts": "a", "to": "casual"}, 422, "'texts' must be a list."),
        ("rewrite", {"texts": ["a", 5], "to": "casual"}, 422, "Item 2 of 'texts' must be text"),
        ("rewrite", {"texts": ["\ud83d"], "to": "casual"}, 422, "'texts' has half of an emoji"),
        ("rewrite", ASKED | {"texts": ["a"] * 1001}, 422, "'texts' has more than 1,000 items."),
        ("rewrite", ASKED | {"texts": ["a"], "strenght": 1}, 422, "Did you mean 'strength'?"),
        ("rewrite", ASKED | {"texts": ["a"], "strength": 2}, 422, "'strength' must be 1 at most."),
        ("rewrite", ASKED | {"texts": ["a"], "format": "pdf"}, 422, "'format' must be 'lines', "),
        ("compare", {"text": "a" * 301, "to": "casual"}, 422, "over the limit of 300 characters"),
        ("sentences", ASKED | {"text": "a" * 20_001}, 400, "The text: over the limit of 20,000"),
        ("rewrite", {"texts": ["a"], "to": "posh"}, 400, "unknown style 'posh'"),
        ("rewrite", {"texts": ["a"], "to": "casual", "pack": "x"}, 400, "unknown pack 'x'"),
        ("rewrite", {"texts": ["a"], "to": "casual", "method": "x"}, 400, "unknown method"),
        ("rewrite", ASKED | {"texts": ["a", "a" * 20_001]}, 400, "Item 2 of 'texts': over"),
        ("rewrite", {"texts": ["a" * 200_001], "to": "casual"}, 413, "200,000 bytes"),
        ("rewrite", ASKED | {"texts": ["a"], "strength": 1}, 400, "makes several attempts"),
        ("excitation", {"text": " "}, 422, "'text' is blank."),
        ("switch", {"text": "a", "to": "casual", "off": [[9, 0]]}, 400, "4 layers of 48"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused_with_its_cause(server, path, body, status, cause):
    found, refusal = server(f"/api/{path}", body)
    assert found == status and cause in refusal["detail"]


def test_only_its_own_names_and_pages_may_ask(server):
    assert server("/health", Host="team.example")[0] == server("/", Host="localhost:1")[0] == 200
    assert server("/health", Host="other.example")[0] == 400
    assert server("/api/packs", Origin=server.url.rstrip("/"))[0] == 200
    for origin in ("http://other.example", "http://127.0.0.1:1", "null"):
        assert server("/api/packs", Origin=origin)[0] == 403


def test_a_token_is_needed_where_there_is_one(packs):
    with serving(packs[0], token="open sesame") as client:
        given = ({}, {"Authorization": "Bearer é"}, {"Authorization": "Bearer open sesame"})
        assert [client("/api/packs", **each)[0] for each in given] == [401, 401, 200]
    with pytest.raises(UserError, match="needs a token"):
        command("serve", packs[0], "--host", "0.0.0.0")


def test_a_failure_is_logged_without_the_text(server, monkeypatch, caplog):
    def fail(self, sentences):
        raise KeyError(sentences[0].text)

    monkeypatch.setattr(Restyler, "rewritten", fail)
    text = "my own secret"
    assert server("/api/rewrite", ASKED | {"texts": [text]}) == (500, {"detail": guard.FAILED})
    until(lambda: "KeyError" in caplog.text)
    lines = server("/api/sentences", ASKED | {"text": text})[1]
    assert json.loads(lines.splitlines()[-1]) == {"error": guard.FAILED}
    assert caplog.text.count("failed with KeyError") == 2
    assert text not in caplog.text


def test_methods_are_compared_with_the_packs_own_scores(server, packs):
    asked = {"text": "gimme the file", "to": FORMAL, "methods": ["copy", "sneuron"]}
    copy, paper = server("/api/compare", asked)[1]["results"]
    expected = load_pack(packs[0]).score(asked["text"], paper["output"], FORMAL)
    assert copy["scores"]["copied"] and paper["method"] == "sneuron"
    assert 100 * paper["scores"]["similarity"] == pytest.approx(expected["similarity"], abs=1e-3)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"faithful": 0.5}, ""),
        ({"faithful": None, "moved": False}, ""),
        ({"faithful": 0.004}, "its meaning times its fluency is that low"),
        ({"hit": False, "flaw": "loop"}, "it missed the style, and it is repetitive"),
        ({"hit": False, "flagged": True}, "the method gave up, and returned the original"),
        ({"moved": False}, "it did not move, as it has hardly more of the style than the original"),
    ],
)
def test_a_faithful_score_that_shows_as_0_has_a_reason(change, why):
    scores = {"faithful": 0, "hit": True, "moved": True, "flaw": "", "flagged": False}
    assert wording.why_zero(scores | change) == why


def test_a_switch_splits_and_protects_a_text_as_a_comparison_does(server, monkeypatch):
    def rewrite(self, tasks, finished):
        return [Rewrite(f"So {each.text}", "", "length", 1) for each in tasks]

    monkeypatch.setattr(Rewriter, "rewrite", rewrite)
    asked = {"text": 'It is for {name}. He said "no way" to it.', "to": FORMAL}
    [plain] = server("/api/compare", asked | {"methods": ["prompt"]})[1]["results"]
    found = server("/api/switch", asked | {"off": []})[1]
    assert found["before"] == found["after"] == plain["output"]
    assert plain["output"] == 'So It is for {name}. So He said "no way" to it.'
    assert found["before_notes"] == found["after_notes"] == plain["notes"]
    assert plain["notes"][1].startswith("Sentence 2. Check this one: cut off")
    assert plain["notes"][2] == "Left alone: 1 quotation."


def test_each_route_has_an_example_that_works(server):
    examples = re.findall("<pre>(.*?)</pre>", server("/docs")[1], re.DOTALL)
    assert len(examples) == len(server("/openapi.json")[1]["paths"])
    for example in examples:
        _, url, *options = shlex.split(html.unescape(example).replace("\\\n", ""))
        body = options[-1].encode() if "-d" in options else None
        assert server(url.replace(server.url, "/"), body)[0] == 200


def test_a_connection_sends_without_delay():
    with (
        listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_switching_off_a_styles_neurons_is_the_papers_mask(server, packs):
    off = [
        [e["layer"], e["index"]]
        for e in server("/api/neurons")[1]["neurons"]
        if e["style"] == "casual"
    ]
    found = server("/api/switch", {"text": "gimme the file", "to": FORMAL, "off": off})[1]
    expected = (
        load_pack(packs[0]).rewrite("gimme the file", FORMAL, e) for e in ("prompt", "zero-source")
    )
    assert [found["before"], found["after"]] == [each.output for [each] in expected]
    assert found["before"] != found["after"]


def test_a_pack_offers_the_neurons_of_each_ranking_that_it_has(server, packs, tmp_path):
    assert server("/api/packs")[1][0]["rankings"] == ["sneuron"]
    assert "--fit attribution" in json.dumps(server("/api/neurons?ranking=attribution")[1])
    pack = load_pack(packs[0])
    pack._contents.style_model.fit([Effects], pack._open_as_saved())
    pack.save(tmp_path / "more.pack", examples=False)
    own = np.argwhere(pack.masks("attribution")["casual"]).tolist()
    with serving(tmp_path / "more.pack") as client:
        assert client("/api/packs")[1][0]["rankings"] == ["sneuron", "attribution"]
        found = client("/api/neurons?ranking=attribution")[1]["neurons"]
        [word] = client("/api/excitation", {"text": "hey", "ranking": "attribution"})[1]
    assert sorted([e["layer"], e["index"]] for e in found if e["style"] == "casual") == own
    assert all(each in own for each in word["styles"]["casual"]["neurons"])


@pytest.mark.slow
def test_the_command_serves_until_it_is_stopped(packs):
    arguments = [sys.executable, "-m", "stylesteer", "serve", packs[0], "--port", "0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            ready = next(line for line in process.stderr if "Ready at http://127.0.0.1:" in line)
            client = Client(int(ready.split(":")[-1].strip("/\n")), None, None)
            assert client("/api/rewrite?a=private", {"texts": ["private"], "to": FORMAL})[0] == 200
            assert "/api/rewrite" in json.dumps(client("/openapi.json")[1])
            with pytest.raises(UserError, match="already in use"):
                command("serve", packs[0], "--port", client.port)
        finally:
            process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert "private" not in rest and "Traceback" not in rest
