import errno
import json
import os
import stat
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from stylesteer.base import storage
from stylesteer.base.errors import UserError

FORMATS = {
    "json": (lambda path: storage.write_json(path, "thing", {"a": "x" * 500}), storage.read_json),
    "frame": (
        lambda path: storage.write_frame(path, "thing", pd.DataFrame({"a": range(500)}), {}),
        storage.read_frame,
    ),
    "arrays": (
        lambda path: storage.write_arrays(path, "thing", {"a": np.arange(500)}, {}),
        storage.read_arrays,
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_file_of_another_kind_or_a_truncated_one_is_named(name, tmp_path):
    (write, read), path = FORMATS[name], tmp_path / "stored"
    write(path)
    assert read(path, "thing")
    with pytest.raises(UserError, match="stored holds thing, not other"):
        read(path, "other")
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(UserError, match="stored is damaged"):
        read(path, "thing")


@pytest.mark.parametrize("name", ["frame", "arrays"])
def test_a_flipped_bit_is_noticed(name, tmp_path):
    (write, read), path = FORMATS[name], tmp_path / "stored"
    write(path)
    data = bytearray(path.read_bytes())
    data[1000] ^= 1
    path.write_bytes(data)
    with pytest.raises(UserError, match="stored is damaged"):
        read(path, "thing")


def test_a_later_version_asks_for_an_upgrade(tmp_path):
    (tmp_path / "new").write_text(json.dumps({"format": "thing", "version": 99}))
    with pytest.raises(UserError, match="later stylesteer"):
        storage.read_json(tmp_path / "new", "thing")


def test_a_full_disk_leaves_the_earlier_file_and_no_other(tmp_path):
    path = tmp_path / "result"
    path.write_text("earlier")
    with pytest.raises(UserError, match="result: No space"), storage.replacing(path) as temporary:
        temporary.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("result", "earlier")]


def test_the_working_folder_is_filled_and_not_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with storage.replacing(".") as folder:
        folder.mkdir()
        (folder / "made").touch()
    assert [path.name for path in Path.cwd().iterdir()] == ["made"]


@pytest.mark.parametrize(
    ("make", "private", "mode"),
    [
        (Path.touch, False, 0o644),
        (Path.touch, True, 0o600),
        (Path.mkdir, False, 0o755),
        (Path.mkdir, True, 0o700),
    ],
)
def test_work_in_progress_is_private_and_a_result_only_if_asked(make, private, mode, tmp_path):
    before = os.umask(0o022)
    try:
        with storage.replacing(tmp_path / "result", private) as temporary:
            make(temporary)
            assert [stat.S_IMODE(each.stat().st_mode) for each in tmp_path.iterdir()] == [0o700]
    finally:
        os.umask(before)
    assert [stat.S_IMODE(each.stat().st_mode) for each in tmp_path.iterdir()] == [mode]
