"""An amount of work, and how long it takes at given rates."""

from dataclasses import astuple, dataclass

# The shares of the matmul rate that jobs reach: measured on a CPU, and our target for a GPU.
CPU_SHARE, GPU_SHARE = 0.55, 0.4
BANDWIDTH_SHARE = 0.7  # of a GPU's memory; a target too
# float32 does not use the tensor cores: NVIDIA states 19.5 TFLOP/s for an A100.
_FLOAT32_SLOWDOWN = 16
# On a GPU: keys and values, activations and logits.
WORKING_MB = 8000
# Python and its libraries, with torch and without.
TORCH_SECONDS, TORCH_MB = 6, 600
PLAIN_SECONDS, PLAIN_MB = 3, 200
_LOADED_MB_A_SECOND = 200
_CPU_MEMORY_MB_A_SECOND = 10_000


@dataclass(frozen=True)
class Rates:
    """Of a large matrix product, and of a GPU's memory."""

    gflops: float = 85  # one core of docs/performance.md, in float32
    tflops: float = 312  # what NVIDIA states for an A100, in bfloat16
    bandwidth: float = 2039  # and for the memory of its 80 GB model, in GB/s


@dataclass(frozen=True)
class Cost:
    """What a job takes on a given machine."""

    seconds: float
    threads: int
    gpus: int
    memory_mb: float
    vram_mb: float
    disk_mb: float
    splits: bool = True  # Its GPUs can share `vram_mb` between them.


@dataclass(frozen=True)
class Work:
    flops: float = 0  # on the model's device
    float32: int = 0  # 1 if a GPU does them in float32
    decoding_flops: float = 0  # the part of them that is for new tokens
    decoding_mb: float = 0  # what full batches read meanwhile, in 16 bits
    last_mb: float = 0  # and what the last few rows read, whose steps only wait for the weights
    core_seconds: float = 0  # on the host, shared between the threads
    seconds: float = 0  # on one thread
    weights_mb: float = 0  # as a GPU holds them; 0 for a job with no model
    training_mb: float = 0  # what training adds to them
    stores_mb: float = 0  # what datastores take on a GPU
    batches: int = 0  # of a training step
    data_mb: float = 0
    disk_mb: float = 0

    def __add__(self, other: "Work") -> "Work":
        return Work(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def memory_mb(self, on_gpu: bool) -> float:
        """Besides the libraries. A CPU computes in 32 bits, and holds the cache too."""
        return self.data_mb + self.training_mb + self.weights_mb * (1 if on_gpu else 3)

    def processes(self, gpus: int) -> int:
        """Training has one for each GPU."""
        return max(1, gpus) if self.batches else 1

    def duration(self, rates: Rates, threads: int, gpus: int) -> float:
        """In seconds, after start-up."""
        if gpus:
            # The GPUs of a model that is split take turns; those of training work together.
            rate = 1e12 * rates.tflops * GPU_SHARE * self.processes(gpus)
            rate /= _FLOAT32_SLOWDOWN if self.float32 else 1
            bandwidth = 1000 * rates.bandwidth * BANDWIDTH_SHARE
        else:
            rate = 1e9 * rates.gflops * CPU_SHARE * threads
            bandwidth = _CPU_MEMORY_MB_A_SECOND
        # Every number that is read takes twice the room in float32.
        bandwidth /= 2 if self.float32 or not gpus else 1
        decoding = max(self.decoding_flops / rate, self.decoding_mb / bandwidth)
        device = (self.flops - self.decoding_flops) / rate + decoding + self.last_mb / bandwidth
        host = self.seconds + self.core_seconds / threads * Rates.gflops / rates.gflops
        return self.weights_mb / _LOADED_MB_A_SECOND + device + host


def reading(billions: float, tokens: float) -> Work:
    """A multiplication and an addition for each parameter and token."""
    return Work(flops=2e9 * billions * tokens)


def holding(billions: float) -> Work:
    return Work(weights_mb=2000 * billions)
