"""faiss on the first GPU, whose memory it shares with torch."""

import logging
import re
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import faiss
import torch

from stylesteer.steering.datastore.settings import FAISS_SCRATCH_MB

log = logging.getLogger(__name__)

T = TypeVar("T")

_DEVICE = 0
# faiss has no error class for this. These are the words of its allocator, without cuVS and with.
_OUT_OF_MEMORY = re.compile("cudaMalloc error out of memory|CUDA memory allocation error")


def attempt(work: Callable[[], T], what: str, tries: int = 1) -> T | None:
    """The result of `work`, or None if faiss has no GPU or runs out of memory there.

    To fail would not help: a job that is tried again gets more GPUs, but no larger one.
    """
    if not (hasattr(faiss, "StandardGpuResources") and faiss.get_num_gpus()):
        return None
    for _ in range(tries):
        try:
            return work()
        except RuntimeError as error:
            if not _OUT_OF_MEMORY.search(str(error)):
                raise
        except MemoryError:  # from inside cuVS. If it is the host's, the CPU raises it again.
            pass
        torch.cuda.empty_cache()
    log.warning("%s a datastore goes on more slowly on the CPU, since the GPU is full.", what)
    return None


def copy_of(index: Any) -> Any:
    # torch keeps the memory that it has freed, and faiss cannot take it from there.
    torch.cuda.empty_cache()
    options = faiss.GpuClonerOptions()
    # With 56 or more quantizers, float32 lookup tables overflow a GPU's shared memory.
    options.useFloat16 = True
    return faiss.index_cpu_to_gpu(_resources(_DEVICE), _DEVICE, index, options)


@cache
def _resources(device: int) -> Any:
    resources = faiss.StandardGpuResources()
    resources.setTempMemory(FAISS_SCRATCH_MB * 10**6)
    resources.setPinnedMemory(0)  # It serves only searches with over 256 MB of queries.
    # This allocates. If it fails, the object would crash its next user, so it must not be cached.
    resources.getDefaultStream(device)
    return resources
