import re
import runpy
from pathlib import Path

import yoke

ROOT = Path(__file__).parents[2]


def test_the_manuals_blocks_run(run_page):
    assert "halve" in run_page("python.md")


def test_the_manuals_problem_file_is_tuned(context, tmp_path):
    blocks = dict(re.findall(r"```(c|json)\n(.*?)```", (ROOT / "docs" / "problem-files.md").read_text(), re.DOTALL))
    (tmp_path / "twice.kernel").write_text(blocks["c"])
    (tmp_path / "twice.json").write_text(blocks["json"])
    result = yoke.tune(context, yoke.ProblemFile(tmp_path / "twice.json").tuning_problem(context))
    assert [trial.message for trial in result.trials] == ["", "", ""]


def test_the_example_checks_its_own_result():
    assert runpy.run_path(str(ROOT / "examples" / "first_statement.py"))["standard"].shape == (100, 1000)


def test_every_public_name_has_a_docstring():
    # nanobind puts a function's signatures before its text, each on a line that starts with its name.
    def text_of(name):
        return [line for line in (getattr(yoke, name).__doc__ or "").splitlines() if not line.startswith(name + "(")]

    assert [name for name in dir(yoke) if not name.startswith("_") and not text_of(name)] == []
