"""llama.cpp's server with Q8_0 weights, the peer of our int8."""

import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import torch
from workload import ROOT

from stylesteer.models.hub import Snapshot

Prompt = tuple[Sequence[int], int]  # its tokens, and the most new ones
_CONTEXT = 256  # of a slot


def model_file(checkout: Path, snapshot: Snapshot) -> Path:
    path = ROOT / "results/benchmark" / f"{Path(snapshot.name).name}.q8_0.gguf"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, checkout / "convert_hf_to_gguf.py", snapshot.path]
        options = ["--outtype", "q8_0", "--outfile", partial := path.with_suffix(".partial")]
        subprocess.run([*command, *options], check=True, capture_output=True)
        partial.rename(path)
    return path


@dataclass(frozen=True)
class Server:
    port: int
    slots: int

    def complete(self, prompts: Sequence[Prompt], stops: Sequence[str] = ()) -> int:
        """Greedily, with every slot busy. Returns the number of new tokens."""

        def one(prompt: Prompt) -> int:
            body = {"prompt": [*prompt[0]], "n_predict": prompt[1], "stop": stops}
            body |= {"temperature": 0, "samplers": ["top_k"], "top_k": 1, "cache_prompt": True}
            return self.ask("completion", body)["tokens_predicted"]

        with ThreadPoolExecutor(self.slots) as pool:
            return sum(pool.map(one, prompts))

    def ask(self, route: str, body: dict | None = None) -> dict:
        data, headers = body and json.dumps(body).encode(), {"Content-Type": "application/json"}
        request = Request(f"http://127.0.0.1:{self.port}/{route}", data, headers)
        with build_opener(ProxyHandler({})).open(request) as response:
            return json.load(response)


@contextmanager
def serving(checkout: Path, model: Path, slots: int, options: Sequence[str]) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        server = Server(free.getsockname()[1], slots)
    settings = {"model": model, "port": server.port, "host": "127.0.0.1", "parallel": slots}
    settings |= {"ctx-size": slots * _CONTEXT, "threads": torch.get_num_threads()}
    flags = [str(part) for key, value in settings.items() for part in (f"--{key}", value)]
    command = [checkout / "build/bin/llama-server", *flags, *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _is_ready(server):
                if process.poll() is not None:
                    sys.exit(f"The server stopped: {' '.join(map(str, command))}")
                time.sleep(0.05)
            yield server
        finally:
            process.terminate()


def _is_ready(server: Server) -> bool:
    try:
        return bool(server.ask("health"))
    except OSError:
        return False
