"""`--out`: work that is interrupted, two commands at once, and the file that was there."""

import json
import os
import signal
import subprocess
import sys

import pytest
from cli.command import stylesteer

from stylesteer import UserError, load_pack
from stylesteer.files.claiming import claimed
from stylesteer.packs import restyling

LINES = "".join(f"line {number} of the text\n" for number in range(100))
# Sends itself a signal as its third batch starts.
INTERRUPTED = """
import os, signal, sys
from stylesteer.cli import main
from stylesteer.packs.restyling import Restyler
number, work, batches = int(sys.argv.pop(1)), Restyler._rewritten, []
def rewritten(self, chunk):
    batches.append(chunk)
    if len(batches) == 3:
        os.kill(os.getpid(), number)
    return work(self, chunk)
Restyler._rewritten = rewritten
# As in a terminal. A shell starts background jobs with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""


@pytest.fixture
def arguments(pack_file, tmp_path):
    (tmp_path / "in.txt").write_text(LINES)
    options = "--to", "casual", "--method", "unrelated", "--set", "entailment=false"
    options += "--format", "lines"
    return ["rewrite", pack_file, tmp_path / "in.txt", *options, "--out", tmp_path / "out.csv"]


@pytest.fixture
def batches(monkeypatch):
    """The size of each. One that is over `most` is interrupted."""
    sizes, work = [], restyling.Restyler._rewritten

    def rewritten(self, chunk):
        if len(chunk) > sizes.most:
            raise UserError("stopped")
        sizes.append(len(chunk))
        return work(self, chunk)

    sizes = type("Sizes", (list,), {"most": 1000})()
    monkeypatch.setattr(restyling.Restyler, "_rewritten", rewritten)
    return sizes


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_same_command_goes_on_to_the_same_file(arguments, tmp_path, batches, caplog, number):
    command = [sys.executable, "-c", INTERRUPTED, str(int(number)), *arguments]
    stopped = subprocess.run(command, capture_output=True, text=True)
    assert stopped.returncode and not (tmp_path / "out.csv").exists()
    assert ("Stopped after 80 of 100 rows" in stopped.stderr) == (number != signal.SIGKILL)
    stylesteer(*arguments)
    assert batches == [20] and "after 80 finished rows" in caplog.text
    assert {path.name for path in tmp_path.iterdir()} == {"in.txt", "out.csv"}
    stylesteer(*arguments[:-1], tmp_path / "whole.csv")
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()


def interrupt(arguments, batches):
    batches.most = 16
    with pytest.raises(UserError, match="stopped"):
        stylesteer(*arguments)
    batches.most = 1000
    batches.clear()


@pytest.mark.parametrize("changed", ["the input", "the pack", "the settings"])
def test_after_a_change_it_starts_again_and_says_why(arguments, tmp_path, batches, caplog, changed):
    interrupt(arguments, batches)
    if changed == "the input":
        (tmp_path / "in.txt").write_text(LINES.replace("line 3 ", "row 3 "))
    elif changed == "the pack":
        pack = load_pack(arguments[1])
        pack._contents.counts[0] += 1
        pack.save(path := tmp_path / "other.pack", examples=True)
        arguments[1] = path
    stylesteer(*arguments, *["--set", "seed=1"] * (changed == "the settings"))
    assert sum(batches) == 100 and f"because {changed} changed" in caplog.text


def test_a_row_that_was_half_written_is_made_again(arguments, tmp_path, batches):
    interrupt(arguments, batches)
    path = tmp_path / "out.csv.progress"
    assert json.loads(path.read_text().splitlines()[1])["input"] == "line 0 of the text"
    assert path.stat().st_mode & 0o777 == 0o600
    path.write_bytes(path.read_bytes()[:-9])
    stylesteer(*arguments)
    stylesteer(*arguments[:-1], tmp_path / "whole.csv")
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()


@pytest.mark.slow
def test_a_kill_leaves_the_text_in_private_files_only(arguments, tmp_path, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    piped = *arguments[:2], *arguments[3:-1], tmp_path / "out.xlsx"
    command = [sys.executable, "-c", INTERRUPTED, str(int(signal.SIGKILL)), *piped]
    environment = os.environ | {"TMPDIR": str(scratch)}
    stopped = subprocess.run(command, input=LINES.encode(), env=environment, umask=0o022)
    assert stopped.returncode == -signal.SIGKILL
    assert not [path for path in scratch.rglob("*") if path.is_file()]
    left = [path for path in tmp_path.iterdir() if path.suffix in (".partial", ".progress")]
    assert sorted(path.stat().st_mode & 0o777 for path in left) == [0o600, 0o700]


def test_an_out_that_is_saved_meanwhile_is_kept(arguments, tmp_path, batches, monkeypatch):
    out, work = arguments[-1], restyling.Restyler._rewritten
    with monkeypatch.context() as patch:
        patch.setattr(
            restyling.Restyler, "_rewritten", lambda *given: out.write_text("mine") and work(*given)
        )
        with pytest.raises(UserError, match="saved by something else"):
            stylesteer(*arguments)
    assert out.read_text() == "mine"
    stylesteer(*arguments)
    assert sum(batches) == 100 and len(out.read_text().splitlines()) == 101


def test_a_users_file_is_not_taken_for_progress(arguments, tmp_path):
    (path := tmp_path / "out.csv.progress").write_text("my notes")
    with pytest.raises(UserError, match="needs that name to save its progress"):
        stylesteer(*arguments)
    assert path.read_text() == "my notes"


def test_a_second_command_is_refused_and_touches_nothing(arguments, tmp_path, model_folder):
    (partial := tmp_path / ".out.csv.12345678.partial").write_text("the first one's")
    (link := tmp_path / "link.csv").symlink_to("out.csv")
    others = [
        [*arguments[:-1], link],
        ["learn", "--style", f"a={arguments[2]}", "--out", arguments[-1]],
        ["datastore", arguments[2], "--model", model_folder, "--out", arguments[-1]],
    ]
    with claimed(tmp_path / "out.csv"):
        for command in (arguments, *others):
            with pytest.raises(UserError, match="Another command is writing"):
                stylesteer(*command)
    assert partial.read_text() == "the first one's"


def test_out_keeps_its_mode_and_its_link(arguments, tmp_path):
    (real := tmp_path / "real.csv").touch(0o600)
    (tmp_path / "out.csv").symlink_to(real)
    stylesteer(*arguments)
    assert (tmp_path / "out.csv").is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert len(real.read_text().splitlines()) == 101
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with pytest.raises(UserError, match="name a file"):
        stylesteer(*arguments[:-1], pipe)


def test_nobody_is_told_to_delete_a_text_that_was_given_as_the_pack(arguments):
    with pytest.raises(UserError, match="not a style pack") as error:
        stylesteer("rewrite", arguments[2], "--to", "casual")
    assert "elete" not in str(error.value).partition("in.txt")[2]
