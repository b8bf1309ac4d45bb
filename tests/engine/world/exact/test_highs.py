import signal
import threading

import highspy
import pytest

from blockstep.engine.api import seeded_problem, solve
from blockstep.engine.errors import PartError


@pytest.fixture
def ctrl_c_interrupts():
    """A process that was started in the background ignores Ctrl+C, and so do mutmut's workers."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c_interrupts")
@pytest.mark.parametrize("by_signal", [False, True])
def test_highs_is_left_even_while_it_makes_no_callback(monkeypatch, by_signal):
    problem, began, released, waited = seeded_problem(200, 0), threading.Event(), threading.Event(), []
    is_daemon = []

    def silent_run(_):
        is_daemon.append(threading.current_thread().daemon)  # or an abandoned run would delay the program's exit
        began.set()
        if by_signal:
            signal.raise_signal(signal.SIGINT)
        waited.append(released.wait(10))

    monkeypatch.setattr(highspy.Highs, "run", silent_run)
    if by_signal:
        with pytest.raises(KeyboardInterrupt):
            solve(problem.start, problem.goal)
    else:
        assert not solve(problem.start, problem.goal, began.is_set).proven
    assert (is_daemon, waited) == ([True], [])
    released.set()


def test_an_error_in_highs_is_not_taken_for_a_stop(monkeypatch):
    problem = seeded_problem(200, 0)
    monkeypatch.setattr(highspy.Highs, "getModelStatus", lambda _: highspy.HighsModelStatus.kSolveError)
    with pytest.raises(PartError, match="HiGHS ended with 'Solve error'"):
        solve(problem.start, problem.goal)
