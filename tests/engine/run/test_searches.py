from dataclasses import replace

from support import SUSSMAN, run_of

from blockstep.engine.api import Options, Run, Settings
from blockstep.engine.run.searches import SEARCHES, inner_searches


def test_a_search_under_another_name_keeps_its_traits(monkeypatch):
    monkeypatch.setitem(SEARCHES, "mine", replace(SEARCHES["astar"], title="Mine"))
    assert "mine" in inner_searches()
    for settings_used in (Settings("mine"), Settings("mpc", options=Options(inner="mine"))):
        run = Run(SUSSMAN, settings_used)
        assert (run.settings.value, len(run.finish().plan)) == ("misplaced", 3)


def test_given_moves_have_no_depth_limit_by_default():
    assert len(run_of(SUSSMAN, "rollout", moves="cb ca " * 10 + "c_ ba cb").finish().plan) == 23
