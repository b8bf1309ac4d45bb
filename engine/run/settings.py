"""A run's settings: the search, its options, its parts and the seed."""

import math
from dataclasses import dataclass, field, fields, replace
from typing import Any

from ..errors import InputError
from ..formats.notation import Notation
from ..search.task import Options
from ..search.weighted import WEIGHT
from ..world.problem import Problem
from .options import OPTIONS, spell
from .parts import ROLES, check_fits, fits, look_up
from .searches import SEARCHES, SearchInfo

AUTO = "auto"
NO_WATCHER = "none"
_LECTURE_BLOCKS, _ALL_MOVES_BLOCKS = 12, 30


@dataclass(frozen=True)
class Settings:
    search: str = "mcts"
    policy: str = AUTO
    value: str = AUTO
    world: str = "simulator"
    watch: str = AUTO
    """The world model that the app shows beside the simulator, when the search itself uses none."""
    family: str = "sequence"
    """The models that `auto` stands for, on problems that they can take."""
    seed: int = 0
    options: Options = field(default_factory=Options)

    def __post_init__(self) -> None:
        if self.search not in SEARCHES:
            raise InputError(f"there is no search named {self.search[:40]!r}; choose from {', '.join(SEARCHES)}")
        for role in ROLES:
            if self.part(role) != AUTO or role == "world":
                look_up(role, self.part(role))
        if self.watch not in (AUTO, NO_WATCHER):
            look_up("world", self.watch)
        for option in fields(self.options):
            if (value := getattr(self.options, option.name)) is not None:
                try:
                    OPTIONS[option.name].parse(spell(value))
                except InputError as error:
                    raise InputError(f"{OPTIONS[option.name].label} {error}") from None

    @property
    def info(self) -> SearchInfo:
        return SEARCHES[self.search]

    @property
    def planner(self) -> str:
        """The search that grows the tree: MPC's inner one, or the search itself."""
        return self.options.inner if self.search == "mpc" else self.search

    def part(self, role: str) -> str:
        return str(getattr(self, role))

    def with_part(self, role: str, name: str) -> Settings:
        changes: dict[str, Any] = {role: name}
        return replace(self, **changes)

    def filled(self, role: str, blocks: int) -> str:
        """The part's name, with `auto` decided: the family's model if it fits, and for A* a safe value."""
        if self.part(role) != AUTO:
            return self.part(role)
        if role == "value" and self.planner == "astar":
            return "misplaced"
        return self.family if fits("policy", self.family, blocks) else "relational"

    @property
    def roles(self) -> list[str]:
        """The parts that this search asks. The others are never loaded."""
        by_policy = self.planner == "beam" and self.options.by == "policy"
        return [role for role in SEARCHES[self.planner].asks if not (by_policy and role == "value")] + ["world"]

    @property
    def option_names(self) -> list[str]:
        return list(dict.fromkeys(self.info.options + SEARCHES[self.planner].options))

    def resolved(self, problem: Problem) -> Settings:
        """These settings with every default filled in. Raises InputError if they cannot run on the problem."""
        blocks = len(problem.blocks)

        policy, value, watch = (self.filled(role, blocks) for role in ("policy", "value", "watch"))
        options = self._sized_options(blocks, policy, value)
        watch = watch if self.world == "simulator" else self.world
        settings = replace(self, policy=policy, value=value, watch=watch, options=options)
        for role in settings.roles:
            check_fits(role, settings.part(role), blocks)
        if watch != NO_WATCHER:
            check_fits("world", watch, blocks)
        if self.search == "rollout" and options.moves is not None:
            Notation.for_blocks(problem.blocks).read_plan(options.moves)
        return settings

    def _sized_options(self, blocks: int, policy: str, value: str) -> Options:
        given, budget = self.options, 200 if blocks <= _LECTURE_BLOCKS else 40 * blocks
        # At a distance of 40, 0.8^d is too small to compete with U. Beyond the lecture's sizes, γ keeps the start's
        # worth near 1/3, and c keeps U below what one move nearer the goal adds to Q.
        c, gamma = (1.0, 0.8) if blocks <= _LECTURE_BLOCKS else (round(0.1 / blocks, 5), round(1 - 1 / blocks, 4))
        # Nearly exact values put a whole plateau of states within rounding error of each other, where ties never arise.
        meets_plateaus = value == "relational" or (blocks > _LECTURE_BLOCKS and value not in ("exact", "misplaced"))
        weight = WEIGHT if self.planner == "weighted" else 1.5 if meets_plateaus else 1.0
        # A large state has thousands of moves, and a uniform policy cannot say which of them the value should skip.
        can_shortlist = policy != "uniform" or (self.planner == "beam" and given.by == "policy")
        return replace(
            given,
            budget=given.budget or (None if self.info.self_limiting else budget),
            inner_budget=given.inner_budget or budget,
            max_depth=given.max_depth or 4 * blocks,
            weight=weight if given.weight is None else given.weight,
            rollout=2 * blocks if given.rollout is None else given.rollout,
            c=c if given.c is None else given.c,
            gamma=given.gamma or gamma,
            top=given.top or (max(8, given.width) if blocks > _ALL_MOVES_BLOCKS and can_shortlist else None),
        )

    @property
    def budget(self) -> float:
        return self.options.budget or math.inf
