import json
import subprocess
import sys

import pytest
import tiny
from cli.command import stylesteer
from engine import naive

from stylesteer.base.errors import UserError
from stylesteer.engine.request import Request

PROMPTS = "A much longer prompt comes first\n\nHi\n"


def results(folder, *arguments, stdin=PROMPTS):
    output = stylesteer(
        "continue", "--model", folder, "--max-new-tokens", 5, "--json", *arguments, stdin=stdin
    )
    return [json.loads(line) for line in output.split("\n")[:-1]]


def test_each_line_gets_its_new_text_in_order(model_folder):
    model = tiny.model()
    first, blank, last = results(model_folder)
    assert (blank["input"], blank["output"]) == ("", "")
    for result in first, last:
        tokens = naive.decode(model, Request(tuple(model.tokenizer.encode(result["input"])), 5))
        assert result["output"] == model.decode(tokens)


def test_settings_reach_the_rule(model_folder):
    early, late = (
        results(model_folder, "--decoding", "dola", "--set", f"layers=[{layer}]")
        for layer in (0, 3)
    )
    assert early != late


def test_a_windows_file_gives_the_clean_result(model_folder, tmp_path):
    (tmp_path / "in.txt").write_bytes(PROMPTS.replace("\n", "\r\n").encode("utf-16"))
    assert results(model_folder, tmp_path / "in.txt", stdin="") == results(model_folder)


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["--decoding", "beam"], "x", "unknown decoding 'beam'.*greedy"),
        (["--set", "layers=low"], "x", "with greedy: unknown key 'layers'"),
        (["--decoding", "dola", "--set", "layers=mid"], "x", "give style, low, high"),
        (["--set", "seed"], "x", "write KEY=VALUE"),
        (["absent.txt"], "", "Cannot read absent.txt"),
        ([], "\n", "standard input has no text"),
        ([], "ok\n" + "x" * 100_001, "line 2: over the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_before_the_model_loads(arguments, stdin, message):
    with pytest.raises(UserError, match=message):
        results("no model at all", *arguments, stdin=stdin)


def test_a_prompt_past_the_context_is_named_by_its_line(model_folder):
    with pytest.raises(UserError, match=r"line 2: A prompt of \d+ tokens"):
        results(model_folder, stdin="ok\n" + "z " * 600)


def test_an_error_is_one_line_and_a_failing_exit():
    command = [sys.executable, "-m", "stylesteer", "continue", "--model", "m"]
    result = subprocess.run(command, input=b"%PDF-1.7", capture_output=True)
    assert (result.returncode, result.stdout) == (1, b"")
    assert result.stderr.startswith(b"Error: standard input is not a text file")
    assert result.stderr.count(b"\n") == 1
