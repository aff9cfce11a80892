"""On PYTHONPATH, this kills a whole Snakemake run while its jobs are in the middle of writing.

KILL_AT maps part of a path to the number of the write there that is cut short. The run is killed
once each of them has been reached, so they must be in jobs that run side by side.
"""

import itertools
import json
import os
import signal
import sys
import time
from collections import Counter
from pathlib import Path

_POINTS, _WRITES = json.loads(os.environ["KILL_AT"]), Counter()


def _watch(event, arguments):
    if event != "os.rename":
        return
    for place, (part, fatal) in enumerate(_POINTS.items()):
        _WRITES[part] += part in str(arguments[1])
        if _WRITES[part] == fatal:
            os.truncate(arguments[0], Path(arguments[0]).stat().st_size // 2)
            Path(f"reached.{place}").touch()
            while len(list(Path().glob("reached.*"))) < len(_POINTS):
                time.sleep(0.1)
            os.killpg(0, signal.SIGKILL)


if ".snakemake/scripts" in sys.argv[0]:
    sys.addaudithook(_watch)
    # Hours pass between any two looks at the clock, so jobs save a part at every step.
    _hours = itertools.count(step=3600)
    time.monotonic = lambda: next(_hours)
