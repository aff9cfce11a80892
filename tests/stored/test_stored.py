"""Files as version 1 wrote them. Never make these again: later code must read them as they are."""

import json
from pathlib import Path

from cli.command import stylesteer

from stylesteer import load_pack

STORED = Path(__file__).with_name("version1")
EXPECTED = json.loads((STORED / "expected.json").read_text(encoding="utf-8"))


def test_a_pack_rewrites_as_it_did():
    pack = load_pack(STORED / "office.pack", STORED / "model")
    assert (pack.styles, pack.has_examples) == (("casual", "formal"), True)
    for method, output in EXPECTED["rewrites"].items():
        [result] = pack.rewrite("gimme the file", "formal", method, instruction="Be {target}.")
        assert result.output == output


def test_a_datastore_steers_as_it_did():
    options = ["--model", STORED / "model", "--datastore", STORED / "store", "--set", "lambda=0.9"]
    printed = stylesteer("continue", *options, "--max-new-tokens", 12, stdin="Could you")
    assert printed == EXPECTED["continuation"]
