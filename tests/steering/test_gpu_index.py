"""faiss on a GPU. The stand-in's errors follow faiss/gpu/StandardGpuResources.cpp of 1.15."""

from collections import Counter
from types import SimpleNamespace

import faiss
import numpy as np
import pytest
import torch

from stylesteer.steering.datastore import gpu
from stylesteer.steering.datastore.index import Index, build_index
from stylesteer.steering.datastore.settings import FAISS_SCRATCH_MB

KEYS = np.random.default_rng(0).normal(size=(1000, 3)).astype("<f2")
QUERIES = KEYS[:20].astype(np.float32)
ALLOCATOR = (
    "Error in virtual void* faiss::gpu::StandardGpuResourcesImpl::allocMemory(const "
    "faiss::gpu::AllocRequest&) at /faiss/faiss/gpu/StandardGpuResources.cpp:577: "
)
# What each call is allocating when it fails.
ALLOCATES = {
    "start": "TemporaryMemoryBuffer",
    "copy": "IVFLists",
    "train": "FlatData",
    "add": "IVFLists",
    "copy back": "TemporaryMemoryOverflow",
    "search": "TemporaryMemoryOverflow",
}


def failed_allocation(place, reason="out of memory [2]"):
    return RuntimeError(
        f"{ALLOCATOR}Error: 'err == cudaSuccess' failed: StandardGpuResources: alloc fail type "
        f"{ALLOCATES[place]} dev 0 space Device stream 0x55d0c1a2b3c0 size 1000000000 bytes "
        f"(cudaMalloc error {reason})\n"
    )


class PretendGpu:
    """`full` names a call that fails; `cached`, one that fails until torch empties its cache."""

    def __init__(self):
        self.full = self.cached = None
        self.error, self.calls, self.resources = failed_allocation, Counter(), []

    def allocate(self, place):
        self.calls[place] += 1
        if place in (self.full, self.cached):
            raise self.error(place)

    def empty_cache(self):
        self.cached = None

    def new_resources(self):
        self.resources.append(PretendResources(self))
        return self.resources[-1]

    def index_cpu_to_gpu(self, resources, device, index, options):
        resources.getDefaultStream(device)
        assert resources.has_scratch, "faiss would follow a null pointer"
        self.allocate("copy")
        inner = faiss.clone_index(index)

        def method(name):
            def call(*arguments):
                result = getattr(inner, name)(*arguments)  # A failure may come after a change.
                self.allocate(name)
                return result

            return call

        return SimpleNamespace(inner=inner, **{e: method(e) for e in ("train", "add", "search")})

    def index_gpu_to_cpu(self, index):
        self.allocate("copy back")
        return index.inner


class PretendResources:
    def __init__(self, device):
        self.device, self.started, self.has_scratch = device, False, False
        self.scratch, self.pinned = 1536 << 20, 256 << 20

    def setTempMemory(self, size):
        self.scratch = size

    def setPinnedMemory(self, size):
        assert not self.started
        self.pinned = size

    def getDefaultStream(self, device):
        if not self.started:
            self.started = True  # faiss marks this before it allocates.
            self.device.allocate("start")
            self.has_scratch = True


@pytest.fixture
def pretend(monkeypatch):
    device = PretendGpu()
    parts = {"StandardGpuResources": device.new_resources, "get_num_gpus": lambda: 1}
    parts |= {"GpuClonerOptions": SimpleNamespace, "index_cpu_to_gpu": device.index_cpu_to_gpu}
    for name, part in (parts | {"index_gpu_to_cpu": device.index_gpu_to_cpu}).items():
        monkeypatch.setattr(faiss, name, part, raising=False)
    monkeypatch.setattr(torch.cuda, "empty_cache", device.empty_cache)
    gpu._resources.cache_clear()
    yield device
    gpu._resources.cache_clear()


def built(folder, keys=KEYS):
    keys.tofile(folder / "keys")
    build_index(folder / "keys", *keys.shape, folder / "index")
    return folder / "index"


@pytest.fixture(scope="module")
def on_cpu(tmp_path_factory):
    """An index's file, and what it finds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(faiss, "get_num_gpus", lambda: 0)
        path = built(tmp_path_factory.mktemp("index"))
        return path, Index(path).search(QUERIES, 5).tolist()


def test_all_indexes_share_one_resources_object_of_the_size_that_jobs_ask_for(
    on_cpu, pretend, tmp_path, caplog
):
    for index in [Index(built(tmp_path)), Index(on_cpu[0])]:
        assert index.search(QUERIES, 5).tolist() == on_cpu[1]
    assert [(e.scratch, e.pinned) for e in pretend.resources] == [(FAISS_SCRATCH_MB * 1e6, 0)]
    assert (pretend.calls["add"], pretend.calls["search"], caplog.text) == (1, 2, "")


@pytest.mark.parametrize("place", ["start", "copy", "train", "add", "copy back"])
def test_a_full_gpu_leaves_the_building_to_the_cpu(on_cpu, pretend, place, tmp_path, caplog):
    pretend.full = place
    assert built(tmp_path).read_bytes() == on_cpu[0].read_bytes()
    assert caplog.text.count("since the GPU is full") == 1


@pytest.mark.parametrize("place", ["start", "copy", "search"])
@pytest.mark.parametrize(
    "error",
    [
        failed_allocation,
        lambda place: RuntimeError(f"{ALLOCATOR}CUDA memory allocation error"),
        lambda place: MemoryError("std::bad_alloc"),
    ],
    ids=["plain", "with cuVS", "inside cuVS"],
)
def test_a_full_gpu_leaves_one_indexs_searches_to_the_cpu(on_cpu, pretend, place, error, caplog):
    pretend.full, pretend.error = place, error
    index = Index(on_cpu[0])
    assert [index.search(QUERIES, 5).tolist() for _ in range(2)] == [on_cpu[1]] * 2
    pretend.full, before = None, pretend.calls["search"]
    Index(on_cpu[0]).search(QUERIES, 5)
    assert pretend.calls["search"] == before + 1
    assert caplog.text.count("since the GPU is full") == 1


@pytest.mark.parametrize("place", ["start", "copy", "search"])
def test_memory_that_torch_only_caches_is_given_to_faiss(on_cpu, pretend, place, caplog):
    pretend.cached = place
    index = Index(on_cpu[0])
    pretend.cached = place
    assert index.search(QUERIES, 5).tolist() == on_cpu[1]
    assert (pretend.calls["search"], caplog.text) == (1 + (place == "search"), "")


def test_an_allocation_that_fails_for_another_reason_is_an_error(on_cpu, pretend):
    reason = "an illegal memory access was encountered [700]"
    pretend.full, pretend.error = "search", lambda place: failed_allocation(place, reason)
    with pytest.raises(RuntimeError, match="illegal memory access"):
        Index(on_cpu[0]).search(QUERIES, 5)


@pytest.mark.gpu
@pytest.mark.skipif(not faiss.get_num_gpus(), reason="needs faiss-gpu and a GPU")
def test_a_real_gpu_searches_and_its_out_of_memory_error_is_known(tmp_path, caplog):
    keys = np.random.default_rng(0).normal(size=(10_000, 1120)).astype("<f2")
    index = Index(built(tmp_path, keys))
    assert index.search(keys[:20].astype(np.float32), 1024)[:, 0].tolist() == [*range(20)]
    assert not caplog.text
    assert gpu.attempt(lambda: index._on_gpu.reserveMemory(1 << 44), "Filling") is None
    assert "since the GPU is full" in caplog.text
