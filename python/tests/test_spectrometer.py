"""The tutorial's program and the finished one, against NumPy."""

import os
import subprocess

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view


def power_of(frames, taps=8):
    count = taps * frames.shape[1]
    place = (np.arange(count) + 0.5) / count
    weights = (np.sinc(taps * (place - 0.5)) * np.sin(np.pi * place) ** 2).reshape(taps, -1)
    filtered = np.einsum("fct,tc->fc", sliding_window_view(frames, taps, axis=0), weights)
    return (abs(np.fft.rfft(filtered)) ** 2).sum(axis=0)


@pytest.fixture
def spectrometer(tmp_path):
    if "SPECTROMETER" not in os.environ:
        pytest.skip("SPECTROMETER does not name the example's program")

    def run(samples):
        np.save(tmp_path / "samples.npy", samples)
        command = [os.environ["SPECTROMETER"], tmp_path / "samples.npy", tmp_path / "power.npy"]
        return subprocess.run(command, capture_output=True, text=True, timeout=600)

    return run


def test_the_tutorial(run_page, capsys):
    names = run_page("tutorial.md")
    np.testing.assert_allclose(names["spectrum"], power_of(np.asarray(names["samples"])), rtol=1e-3)
    assert "The brightest channel is 60\n" in capsys.readouterr().out


# The longer has two whole chunks and a short one.
@pytest.mark.parametrize("frames", [8, 2 * 16384 + 100])
def test_the_finished_program(spectrometer, tmp_path, rng, frames):
    samples = rng.integers(-128, 128, frames * 2048 + 5, np.int8)
    ended = spectrometer(samples)
    assert ended.returncode == 0, ended.stderr
    expected = power_of(samples[:-5].reshape(frames, 2048))
    np.testing.assert_allclose(np.load(tmp_path / "power.npy"), expected, rtol=1e-4, atol=1e-5 * expected.mean())


@pytest.mark.parametrize(
    ("samples", "words"),
    [
        (np.zeros(100, np.int8), "at least 16384"),
        (np.zeros((9, 2048), np.int8), "one stream"),
        (np.zeros(3), "float64"),
    ],
)
def test_the_finished_program_says_what_is_wrong(spectrometer, samples, words):
    ended = spectrometer(samples)
    assert ended.returncode == 1
    assert words in ended.stderr
