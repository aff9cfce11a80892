"""Garbage collection, for a process of our own."""

import atexit
import gc


def collect_rarely() -> None:
    """torch's millions of objects live as long as the process. By default a quarter of start-up
    goes on scanning them, and they are scanned again at the exit."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
