"""An amount of work, and how long it takes at given rates."""

from dataclasses import astuple, dataclass

# The shares of the matmul rate that jobs reach: measured on a CPU, and our target for a GPU.
CPU_SHARE, GPU_SHARE = 0.55, 0.4
# Python and its libraries, with torch and without.
TORCH_SECONDS, TORCH_MB = 6, 600
PLAIN_SECONDS, PLAIN_MB = 3, 200
_LOADED_MB_A_SECOND = 200
_CPU_MEMORY_MB_A_SECOND = 10_000
_GPU_STEP_SECONDS = 0.03


@dataclass(frozen=True)
class Rates:
    """Of a large matrix product."""

    gflops: float = 85  # one core of docs/performance.md, in float32
    tflops: float = 312  # what NVIDIA states for an A100, in bfloat16


@dataclass(frozen=True)
class Work:
    flops: float = 0  # on the model's device
    steps: float = 0  # with too few rows to fill that device
    core_seconds: float = 0  # on the host, shared between the threads
    seconds: float = 0  # on one thread
    weights_mb: float = 0  # as a GPU holds them; 0 for a job with no model
    training_mb: float = 0  # what training adds to them
    batches: int = 0  # of a training step
    data_mb: float = 0
    disk_mb: float = 0

    def __add__(self, other: "Work") -> "Work":
        return Work(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def memory_mb(self, on_gpu: bool) -> float:
        """Besides the libraries. A CPU computes in 32 bits, and holds the cache too."""
        return self.data_mb + self.training_mb + self.weights_mb * (1 if on_gpu else 3)

    def duration(self, rates: Rates, threads: int, gpus: int) -> float:
        """In seconds, after start-up."""
        if gpus:
            # The GPUs of a model that is split take turns; those of training work together.
            rate = 1e12 * rates.tflops * GPU_SHARE * (gpus if self.batches else 1)
            step = _GPU_STEP_SECONDS
        else:
            rate = 1e9 * rates.gflops * CPU_SHARE * threads
            step = 2 * self.weights_mb / _CPU_MEMORY_MB_A_SECOND
        host = self.seconds + self.core_seconds / threads * Rates.gflops / rates.gflops
        return self.weights_mb / _LOADED_MB_A_SECOND + self.flops / rate + self.steps * step + host


def reading(billions: float, tokens: float) -> Work:
    """A multiplication and an addition for each parameter and token."""
    return Work(flops=2e9 * billions * tokens)


def holding(billions: float) -> Work:
    return Work(weights_mb=2000 * billions)
