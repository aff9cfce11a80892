"""A Hub on the loopback, which the Hub's real client talks to."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


@dataclass
class MockHub:
    url: str = ""
    models: dict[str, Path] = field(default_factory=dict)  # the folder that each id serves
    commit: str = "a" * 40
    requests: list[str] = field(default_factory=list)
    dropped: str = "^$"  # a pattern of the requests that get no answer

    def answer(self, path):
        """The body, or None if there is no such file."""
        if listing := re.match(r"/api/models/(.+?)/tree/", path):
            folder = self.models[listing[1]]
            files = [str(e.relative_to(folder)) for e in folder.rglob("*") if e.is_file()]
            listed = [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in files]
            return json.dumps(listed).encode()
        if asked := re.fullmatch(r"/(.+?)/resolve/[^/]+/(.+)", path):
            file = self.models[asked[1]] / asked[2]
            return file.read_bytes() if file.is_file() else None
        return None


@contextmanager
def serving():
    hub = MockHub()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hub.requests.append(request := f"{self.command} {self.path}")
            if re.search(hub.dropped, request):
                return
            body = hub.answer(self.path)
            self.send_response(404 if body is None else 200)
            if body is None:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.send_header("X-Repo-Commit", hub.commit)
            self.send_header("ETag", hashlib.sha256(body := body or b"").hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        hub.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield hub
        finally:
            server.shutdown()
