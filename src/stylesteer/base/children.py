"""What a job's own Python processes need."""

import os
import sys


def environment() -> dict[str, str]:
    """Lets a child import what this process can.

    Under conda, stylesteer is only on the path that Snakemake gave the job. The whole path is
    passed on in its order, so that the conda environment's libraries still come first.
    """
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
