"""Times the binding's own cost on the chosen device, beside CuPy and PyTorch where they are installed."""

import importlib
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import yoke

BATCH = 1000

# Something to do, and the wait that ends a batch of it.
Work = tuple[Callable[[], object], Callable[[], object]]


def time_in_turns(works: dict[str, Work]) -> None:
    """Print the median time of one call of each. Their batches take turns, so that drift affects all."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(41):
        for name, (call, finish) in works.items():
            start = time.perf_counter()
            for _ in range(BATCH):
                call()
            finish()
            times[name].append((time.perf_counter() - start) / BATCH)
    for name, each in times.items():
        print(f"{name:<32}{statistics.median(each) * 1e6:8.2f} us")


def peer(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"{name} is not installed")
        return None


def seconds_to_import(module: str) -> float:
    code = f"import time; start = time.perf_counter(); import {module}; print(time.perf_counter() - start)"
    return statistics.median(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9))


def main() -> None:
    context = yoke.Context(yoke.default_device())
    queue = yoke.CommandQueue(context)
    print(context)
    x = yoke.Array.copy_of(queue, np.random.default_rng(1).random(32, np.float32))
    empty = context.compile("KERNEL void empty(GLOBAL float* array, int value) {}").kernel("empty")
    grid = yoke.Grid(32, 32)
    works: dict[str, Work] = {
        "launch": (lambda: queue.launch(empty, grid, x, 7), queue.finish),
        "queue.eval(x + x, out=x)": (lambda: queue.eval(x + x, out=x), queue.finish),
    }
    if context.device.info.kind == yoke.DeviceKind.gpu and (cupy := peer("cupy")):
        raw = cupy.RawKernel('extern "C" __global__ void empty(float* array, int value) {}', "empty")
        arguments = (cupy.zeros(32, np.float32), np.int32(7))
        works["CuPy's RawKernel"] = (lambda: raw((1,), (32,), arguments), cupy.cuda.Device().synchronize)
    if context.device.info.kind == yoke.DeviceKind.gpu and (torch := peer("torch")):
        tensor = torch.rand(32, device="cuda")
        works["PyTorch's add_"] = (lambda: tensor.add_(tensor), torch.cuda.synchronize)
    time_in_turns(works)
    for module in ("numpy", "numpy, yoke"):
        print(f"{'import ' + module:<32}{seconds_to_import(module) * 1e3:8.2f} ms")


if __name__ == "__main__":
    main()
