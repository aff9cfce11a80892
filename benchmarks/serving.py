"""Time `stylesteer serve` with 16 clients at once and in turn, and watch its memory."""

import argparse
import json
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from measure import timed

_TEXTS = Path(__file__).with_name("everyday") / "development.txt"
_CLIENTS = 16
_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def rewrite(url: str, options: dict[str, str | None], text: str) -> str:
    body = json.dumps({"texts": [text], **options}).encode()
    request = urllib.request.Request(
        f"{url}api/rewrite", body, {"Content-Type": "application/json"}
    )
    with _OPENER.open(request) as response:
        return json.load(response)["results"][0]["output"]


def memory_mb(process: int) -> float:
    """Without mapped files, which the system can take back."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("RssAnon")) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack")
    parser.add_argument("--to", required=True)
    parser.add_argument("--methods", nargs="+", default=["checked", "prompt"])
    parser.add_argument("--requests", type=int, default=2000, help="while memory is watched")
    arguments = parser.parse_args()

    texts = _TEXTS.read_text("utf-8").splitlines()
    command = [sys.executable, "-m", "stylesteer", "serve", arguments.pack, "--port", "0"]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
        ThreadPoolExecutor(_CLIENTS) as clients,
    ):
        assert server.stderr
        try:
            url = next(line for line in server.stderr if line.startswith("Ready")).split()[-1]
            for method in arguments.methods:
                ask = partial(rewrite, url, {"to": arguments.to, "method": method})
                ask(texts[-1])
                alone, in_turn = timed(lambda ask=ask: [*map(ask, texts[:_CLIENTS])])
                shared, at_once = timed(lambda ask=ask: [*clients.map(ask, texts[:_CLIENTS])])
                same = sum(first == second for first, second in zip(alone, shared, strict=True))
                print(
                    f"{method}: {at_once:.1f} s at once and {in_turn:.1f} s in turn, a share of "
                    f"{at_once / in_turn:.2f}; {same} of {_CLIENTS} answers are the same",
                    flush=True,
                )
            step = arguments.requests // 5
            for done in range(0, arguments.requests, step or 1):
                # No two are the same, so that a cache of texts would show.
                fresh = (f"{texts[n % len(texts)]} {n}" for n in range(done, done + step))
                [*clients.map(ask, fresh)]
                print(f"After {done + step} requests: {memory_mb(server.pid):.0f} MB", flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
