"""Running a finished search again with one thing changed, to see whether that would have helped."""

import time
from collections.abc import Collection
from dataclasses import replace

from ..errors import InputError, Interrupted
from ..run.answers import Known
from ..run.driver import Run
from ..run.parts import EXACT, NO_WATCHER
from ..run.queries import ASK
from ..run.result import Result
from ..run.settings import Settings
from ..search.task import Reason
from ..stopping import Stop

SECONDS_A_RERUN = 10.0
_CUT_SHORT = (Reason.TIME, Reason.TOKENS, Reason.PART, Reason.NODES)


class Reruns:
    """The reruns of one run. They share its parts' outputs, and one deadline. Each gives None if it has no answer."""

    def __init__(self, run: Run, stop: Stop, deadline: float) -> None:
        assert run.result is not None
        self.run = run
        self.original = run.result
        self.stop = stop
        self.deadline = deadline
        """By `time.perf_counter`."""

    def with_exact(self, roles: Collection[str]) -> Result | None:
        settings = self.run.settings
        for role in roles:
            settings = settings.with_part(role, EXACT[role])
        return self._finish(settings, roles, SECONDS_A_RERUN)

    def with_option(self, name: str, value: float, seconds: float) -> Result | None:
        try:
            settings = self.run.settings.with_option(name, value)
        except InputError:  # the value is past the option's range
            return None
        return self._finish(settings, (), seconds)

    def helps(self, result: Result | None) -> bool:
        """Say whether a rerun found a plan where the run found none, or a shorter one."""
        if result is None or result.plan is None:
            return False
        return self.original.plan is None or len(result.plan) < len(self.original.plan)

    def _finish(self, settings: Settings, replaced: Collection[str], seconds: float) -> Result | None:
        run = self.run
        seconds = min(seconds, self.deadline - time.perf_counter())
        if seconds <= 0:
            return None
        outputs = {kind: run.answerer.outputs[kind] for kind, (role, _) in ASK.items() if role not in replaced}
        parts = {role: part for role, part in run.given.items() if role not in replaced}
        try:
            rerun = Run(
                run.problem,
                replace(settings, watch=NO_WATCHER),
                parts=parts,
                time_limit=seconds,
                record=False,
                earlier=Known(outputs),
                edits=run.edits,
                rules=run.rules,
            )
        except InputError:  # the exact part cannot take this problem
            return None
        rerun.stop = self.stop
        for _ in rerun:
            if self.stop():
                raise Interrupted
        result = rerun.finish()
        rerun.release()
        return None if result.reason in _CUT_SHORT else result
