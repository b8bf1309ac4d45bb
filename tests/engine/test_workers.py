import signal

import joblib
import pytest

from blockstep.engine.signals import postponing_stops
from blockstep.engine.workers import in_workers


def test_a_postponed_stop_comes_after_the_block():
    steps = []

    def work():
        with postponing_stops():
            signal.raise_signal(signal.SIGINT)
            steps.append("finished")

    with pytest.raises(KeyboardInterrupt):
        work()
    assert steps == ["finished"]


def test_ctrl_c_while_the_workers_start_is_not_lost_and_ends_them(monkeypatch):
    closed = []

    def results():
        try:
            yield
        finally:
            closed.append(True)

    def start(*_):
        signal.raise_signal(signal.SIGINT)
        next(started := results())
        kept.append(started)
        return started

    kept = []
    monkeypatch.setattr(joblib.Parallel, "__call__", start)
    with pytest.raises(KeyboardInterrupt), in_workers(abs, [(1,)], 2):
        pytest.fail("the work went on")
    assert closed == [True]
