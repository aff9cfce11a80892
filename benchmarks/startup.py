"""How much of the default run goes on starting processes and loading models."""

import csv
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent


def shares(run: Path) -> tuple[float, float]:
    """Seconds of overhead and of everything, summed over the jobs of a finished run."""
    overhead = total = 0.0
    for timing in (run / "timings").rglob("*.tsv"):
        [row] = csv.DictReader(timing.read_text().splitlines(), delimiter="\t")
        log = (run / "logs" / timing.relative_to(run / "timings")).with_suffix(".log").read_text()
        [work] = map(float, re.findall(r"^Done in ([\d.]+) s", log, re.M))
        loading = sum(map(float, re.findall(r"^Loaded .* in ([\d.]+) s", log, re.M)))
        overhead += float(row["s"]) - work + loading
        total += float(row["s"])
    return overhead, total


def default_run() -> Iterator[tuple[str, str, str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "--cores", "all"]
        start = time.perf_counter()
        subprocess.run([*command, "--quiet", "all"], cwd=folder, check=True, stdout=sys.stderr)
        minutes = (time.perf_counter() - start) / 60
        overhead, total = shares(Path(folder, "results/quick"))
    detail = f"{overhead:.0f} s of {total:.0f} s in jobs; the run takes {minutes:.1f} minutes"
    yield (
        "Start-up and model loading in the default run",
        "33% at most",
        f"{overhead / total:.0%}",
        detail,
    )
