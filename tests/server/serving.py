"""A real server on loopback, in a thread of the test's own process."""

import http.client
import json
import threading
import time
from contextlib import contextmanager

import uvicorn

from stylesteer import load_pack
from stylesteer.server.app import create_app
from stylesteer.server.running import listen
from stylesteer.server.shelf import Shelf


def short_pack(pack_file, path, examples=True):
    """With an instruction that the tiny model's context has room for."""
    pack = load_pack(pack_file)
    pack._contents.settings["instruction"] = "Be {target}."
    pack.save(path, examples=examples)
    return path


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it never happened")


class Client:
    def __init__(self, port, app, shelf):
        self.port, self.app, self.shelf = port, app, shelf
        self.url = f"http://127.0.0.1:{port}/"

    def send(self, path, body=None, **headers):
        """The connection, before its answer is read."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {"Content-Type": "application/json", **headers}
        connection.request("GET" if body is None else "POST", path, data, headers)
        return connection

    def __call__(self, path, body=None, **headers):
        return answer(self.send(path, body, **headers))


def answer(connection):
    response = connection.getresponse()
    data, is_json = response.read(), response.getheader("Content-Type") == "application/json"
    connection.close()
    return response.status, json.loads(data) if is_json else data.decode()


@contextmanager
def serving(*packs, token=None):
    shelf = Shelf(packs)
    shelf.load()
    app = create_app(shelf, ["team.example"], token)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none"))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield Client(listener.getsockname()[1], app, shelf)
        finally:
            server.should_exit = True
            thread.join()
