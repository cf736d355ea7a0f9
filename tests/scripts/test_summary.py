import pytest

from scripts.devenv.bench import NoBench
from scripts.devenv.processes import SetupError
from scripts.devenv.summary import Failed, Summary


def summarise(**errors):
    summary = Summary()
    for name, error in errors.items():

        def suite(error=error):
            if error:
                raise error

        summary.run(name, suite)
    return summary


@pytest.mark.parametrize(
    ("error", "code", "code_if_bench_required"),
    [(None, 0, 0), (Failed(), 1, 1), (SetupError("apt"), 1, 1), (OSError(), 1, 1), (NoBench("none"), 0, 1)],
)
def test_exit_code(error, code, code_if_bench_required):
    summary = summarise(site=error, lint=None)
    assert (summary.exit_code(False), summary.exit_code(True)) == (code, code_if_bench_required)


def test_running_nothing_is_no_success():
    assert summarise(site=NoBench("none")).exit_code(False) == 1


def test_the_last_line_names_what_did_not_run():
    text = str(summarise(lint=Failed(), unit=None, site=NoBench("No bench."), browser=NoBench("No bench.")))
    assert text.endswith("Suites that did not run: site, browser")
    assert text.count("No bench.") == 1
