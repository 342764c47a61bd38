"""Times one chunk of the spectrometer in CuPy and in PyTorch, each written in two plain ways."""

import importlib
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

WIDTH, TAPS, SPECTRA = 2048, 8, 16384


def report(name: str, step: Callable[[], object], finish: Callable[[], object]) -> None:
    times = []
    for _ in range(9):
        start = time.perf_counter()
        for _ in range(8):
            step()
        finish()
        times.append((time.perf_counter() - start) / 8)
    print(f"{name:<28}{statistics.median(times) * 1e6:8.0f} us a chunk")


def time_library(library: Any, samples: Any, weights: Any, windows: Any, finish: Callable[[], object]) -> None:
    """`windows` is the samples as spectra x taps x width."""

    def power_of(filtered: Any) -> Any:
        return (abs(library.fft.rfft(filtered)) ** 2).sum(0)

    def by_taps() -> Any:
        filtered = weights[0] * samples[:SPECTRA]
        for tap in range(1, TAPS):
            filtered += weights[tap] * samples[tap : tap + SPECTRA]
        return power_of(filtered)

    report(f"{library.__name__}, a tap at a time", by_taps, finish)
    report(f"{library.__name__}, sliding windows", lambda: power_of((windows * weights).sum(1)), finish)


def main() -> None:
    rng = np.random.default_rng(1)
    host = rng.integers(-100, 100, (SPECTRA + TAPS - 1, WIDTH), np.int8), rng.random((TAPS, WIDTH), np.float32)

    cupy = importlib.import_module("cupy")
    samples, weights = map(cupy.asarray, host)
    windows = cupy.lib.stride_tricks.as_strided(samples, (SPECTRA, TAPS, WIDTH), (WIDTH, WIDTH, 1))
    time_library(cupy, samples, weights, windows, cupy.cuda.Device().synchronize)

    torch = importlib.import_module("torch")
    samples, weights = (torch.from_numpy(each).cuda() for each in host)
    time_library(torch, samples, weights, samples.unfold(0, TAPS, 1).transpose(1, 2), torch.cuda.synchronize)


if __name__ == "__main__":
    main()
