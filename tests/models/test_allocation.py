import platform
import subprocess
import sys

import pytest

SCRIPT = """
from resource import RUSAGE_SELF, getrusage
from stylesteer.models.allocation import reuse_freed_memory
reuse_freed_memory()
for _ in range(2):
    before = getrusage(RUSAGE_SELF).ru_minflt
    bytearray(64 << 20)
    print(getrusage(RUSAGE_SELF).ru_minflt - before)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="It sets glibc's allocator.")
def test_a_large_block_that_was_freed_needs_no_fresh_pages():
    first, second = map(int, subprocess.check_output([sys.executable, "-c", SCRIPT]).split())
    assert second < first / 10
