import math
import os
from functools import partial

import pytest

import bothways
from bothways import processes
from bothways.progress import Cancelled, unwatched


@pytest.fixture
def workers(monkeypatch):
    """Those that were started, on two cores however few the jobs."""
    started, start = [], processes._start
    for module in ("processes", "parallel"):
        monkeypatch.setattr(f"bothways.{module}.cores", lambda: 2)
    monkeypatch.setattr(processes, "JOBS_FOR_A_WORKER", 1)
    monkeypatch.setattr(processes, "_start", lambda: started.append(start()) or started[-1])
    yield started
    assert len(started) == 2 and all(worker.returncode is not None for worker in started)


def test_results_come_in_order_from_other_processes(workers):
    *found, pid = processes.in_processes(
        [*(partial(math.factorial, n) for n in range(6)), os.getpid], unwatched
    )
    assert found == [1, 1, 2, 6, 24, 120] and pid != os.getpid()


def test_a_job_that_fails_raises_its_own_error(workers):
    with pytest.raises(ValueError, match="negative"):
        list(processes.in_processes([partial(math.factorial, n) for n in (1, -1, 2, 3, 4)], unwatched))


def test_cancelling_ends_the_workers(workers):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        list(processes.in_processes([os.getpid] * 9, cancel))


def test_a_report_is_the_same_whoever_draws_its_figures(workers, tmp_path, monkeypatch):
    from pypdf import PdfReader

    answer = bothways.agree(data=bothways.generate(), x="xn", y="yn")
    with monkeypatch.context() as patch:
        # A worker has its own, so this is reached only if one fails.
        patch.setattr("bothways.output.figures.export.files.draw", None)
        answer.report(tmp_path / "apart.pdf")
    monkeypatch.setattr(processes, "JOBS_FOR_A_WORKER", 1000)
    answer.report(tmp_path / "here.pdf")
    apart, here = (
        [page.get_contents().get_data() for page in PdfReader(tmp_path / name).pages]
        for name in ("apart.pdf", "here.pdf")
    )
    assert apart == here
