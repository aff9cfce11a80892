"""The minutes of the quick run and of its table2, in this checkout and in any others given.

git worktree add ../earlier COMMIT && python benchmarks/first_run.py ../earlier
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def minutes(checkout: Path, target: str) -> float:
    """In an empty folder, so that nothing but the downloaded models is there yet."""
    command = [sys.executable, "-m", "snakemake", target, "-s", checkout / "Snakefile"]
    env = os.environ | {"PYTHONPATH": str(checkout / "src")}
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run([*command, "--cores", "all", "--quiet"], cwd=folder, env=env, check=True)
        return (time.perf_counter() - start) / 60


if __name__ == "__main__":
    checkouts = [Path(__file__).parent.parent, *map(Path, sys.argv[1:])]
    minutes(checkouts[0].resolve(), "fetch")
    for target in ("all", "table2"):
        for checkout in checkouts:
            print(f"{target} in {checkout}: {minutes(checkout.resolve(), target):.1f} minutes")
