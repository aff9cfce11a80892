import functools
import hashlib
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from stylesteer.data.files import download, locate, read_text
from stylesteer.data.sources import File
from stylesteer.errors import UserError

CONTENT = b"The kettle is warm.\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def url(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = tmp_path_factory.mktemp("served")
    (folder / "a.txt").write_bytes(CONTENT)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/a.txt"
        server.shutdown()


def test_file_is_downloaded_unless_data_dir_has_it(url, tmp_path):
    file = File(path="a.txt", url=url, sha256=SHA256)
    destination = locate(file, tmp_path, tmp_path / "downloads")

    download(file, destination)

    assert destination.is_relative_to(tmp_path / "downloads")
    assert read_text(file, destination) == CONTENT.decode()
    (tmp_path / "a.txt").write_bytes(CONTENT)
    assert locate(file, tmp_path, tmp_path / "downloads") == tmp_path / "a.txt"


@pytest.mark.parametrize(
    ("suffix", "sha256", "message"), [("", "0" * 64, "sha256"), (".gone", SHA256, "404")]
)
def test_failed_download_leaves_nothing_behind(url, suffix, sha256, message, tmp_path):
    with pytest.raises(UserError, match=message):
        download(File(path="a.txt", url=url + suffix, sha256=sha256), tmp_path / "a.txt")

    assert not list(tmp_path.iterdir())


def test_changed_local_file_is_refused(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"The kettle is cold.\n")

    with pytest.raises(UserError, match=f"expects {SHA256}"):
        read_text(File(path="a.txt", sha256=SHA256), tmp_path / "a.txt")
