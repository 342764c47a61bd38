import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import yoke

# With ITEMS of 3 it is wrong.
SOURCE = """KERNEL void add(GLOBAL float* x, float amount, int n) {
    for (int i = get_global_id(0) * ITEMS, k = 0; k < ITEMS && i < n; ++i, ++k) x[i] += ITEMS == 3 ? 0.5f : amount;
}"""
N = 1001


def grid_of(config):
    return yoke.cover(-(-N // config["ITEMS"]), 1)


def problem_with(queue, prepare):
    return yoke.TuningProblem("add", yoke.SearchSpace(ITEMS=[1, 2, 3]), prepare, source=SOURCE, key={"n": N})


def test_search_finds_the_least_score_within_its_conditions():
    space = yoke.SearchSpace(x=range(10), kind=["a", "b"])
    space.require(["x"], lambda config: np.int64(config["x"]) % 2)
    assert space.count() == 10 and {"x": 3, "kind": "a"} in space and {"x": 2, "kind": "a"} not in space
    result = yoke.search(space, lambda config: None if config["kind"] == "a" else abs(config["x"] - 4.9))
    assert result.best == {"x": 5, "kind": "b"}
    assert len(yoke.search(space, lambda config: 1, budget=3, prior=result.trials).trials) == 3
    with pytest.raises(ZeroDivisionError):
        yoke.search(space, lambda config: 1 / 0)


def test_a_tuned_kernel_runs_once_and_is_stored(context, queue):
    x = yoke.Array.full(queue, N, 1, np.float32)
    add = yoke.TunedKernel(context, SOURCE, "add", yoke.SearchSpace(ITEMS=[1, 2, 3]), budget=3)
    add.launch(queue, grid_of, x, 2, N)
    add.launch(queue, grid_of, x, 0.25, N)
    assert (x.get(queue) == 3.25).all()
    (stored,) = yoke.TuningStore().list()
    assert stored.trials == 3 and stored.best["ITEMS"] != 3


def test_a_function_that_returns_another_type_is_named(context, queue):
    def as_tuples(config):
        return (N,), (1,)

    add = yoke.TunedKernel(context, SOURCE, "add", yoke.SearchSpace(ITEMS=[1]))
    with pytest.raises(yoke.InvalidArgument, match=r"as_tuples.* returned a tuple, but must return a yoke.*Grid"):
        add.launch(queue, as_tuples, yoke.Array(context, N, np.float32), 2, N)
    with pytest.raises(yoke.InvalidArgument, match="returned a str"):
        yoke.search(yoke.SearchSpace(x=[1]), lambda config: "fast")


def test_a_captured_launch_has_its_numbers_in_the_kernels_types(context, queue, tmp_path, monkeypatch):
    monkeypatch.setenv("YOKE_CAPTURE", str(tmp_path))
    add = yoke.TunedKernel(context, SOURCE, "add", yoke.SearchSpace(ITEMS=[1]))
    add.launch(queue, grid_of, yoke.Array.full(queue, N, 1, np.float32), 2, N)
    (path,) = tmp_path.glob("*/problem.json")
    arguments = json.loads(path.read_text())["KernelSpecification"]["Arguments"]
    assert [argument["Type"] for argument in arguments] == ["float", "float", "int32"]
    assert yoke.find_tuned(context, yoke.ProblemFile(path).tuning_problem(context)) == {"ITEMS": 1}


def test_tune_calls_python_from_its_threads_and_records_each_verdict(context, queue):
    x = yoke.Array(context, N, np.float32)

    def prepare(config):
        if config["ITEMS"] == 2:
            raise LookupError("no such way")
        kernel = context.compile(SOURCE, defines=config).kernel("add")

        def work(queue):
            x.zero(queue)
            queue.launch(kernel, grid_of(config), x, 2, N)

        return work

    problem = problem_with(queue, prepare)
    problem.add_output(x, np.full(N, 2, np.float32), accept=lambda values: values.sum() > 0)
    reports = []
    result = yoke.tune(context, problem, threads=3, on_progress=reports.append)
    assert [trial.status.name for trial in result.trials] == ["ok", "compile_failed", "wrong"]
    assert "no such way" in result.trials[1].message
    assert result.best == yoke.autotune(context, problem) == {"ITEMS": 1}
    assert reports[-1].fraction == 1


@pytest.mark.parametrize("while_running", [False, True])
def test_an_interruption_is_no_candidates_failure(context, queue, while_running):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        yoke.tune(context, problem_with(queue, (lambda config: interrupt) if while_running else interrupt))
    assert sum(stored.trials for stored in yoke.TuningStore().list()) == 0


def test_a_problem_file_gives_its_kernel_and_warns_as_python_does(context, tmp_path):
    examples = Path(__file__).parents[2] / "examples" / "tuning"
    document = json.loads((examples / "convolution.json").read_text())
    document["KernelSpecification"] |= {"KernelFile": str(examples / "convolution.kernel"), "ProblemSiz": 1}
    (tmp_path / "problem.json").write_text(json.dumps(document))
    with pytest.warns(UserWarning, match="ProblemSiz"):
        file = yoke.ProblemFile(tmp_path / "problem.json")
    compiled = file.compile(context, file.tuning_problem(context).default_config)
    assert compiled.grid == yoke.Grid((1280, 1024), (16, 16))
    assert file.search_options.budget == 100


def tune_a_victim(kills=False, **options):
    """Tunes a problem whose second candidate may end the process, and returns what became of that candidate."""
    context = yoke.Context(yoke.default_device())
    x = yoke.Array(context, N, np.float32)

    def prepare(config):
        return lambda queue: signal.raise_signal(signal.SIGKILL) if kills and config["ITEMS"] == 2 else x.zero(queue)

    trials = yoke.tune(context, problem_with(None, prepare), **options).trials
    return next(trial.status for trial in trials if trial.config["ITEMS"] == 2)


@pytest.mark.parametrize("verdict", [yoke.TuningTrial.Status.timed_out, None])
def test_a_supervisor_says_what_became_of_a_killed_candidate(verdict):
    program = f"import runpy; runpy.run_path({__file__!r})['tune_a_victim'](kills=True)"
    victim = subprocess.Popen([sys.executable, "-c", program])
    assert victim.wait() == -signal.SIGKILL
    status = tune_a_victim(if_interrupted=verdict, failed_process=victim.pid)
    assert status == (yoke.TuningTrial.Status.ok if verdict is None else verdict)
