"""Running a domain's actions on a miniature, by PDDL's own rules."""

from collections.abc import Set

from .conditions import ALWAYS, Condition, Junction, free_names, split
from .domain import Action
from .encoding import Encoding
from .miniature import Miniature, pattern_of
from .syntax import Atom, Fact, Type, show_type

type Binding = dict[str, str]
"""The object that each variable stands for."""


class Interpreter:
    """A state is the set of true facts among those that actions change."""

    def __init__(self, encoding: Encoding, miniature: Miniature) -> None:
        self._domain = encoding.domain
        self._changing = encoding.meanings
        self._miniature = miniature
        self._objects: dict[Type, list[str]] = {}
        self._stages = {action: _stages(action) for action in self._domain.actions}
        # Old planners had eq built in, so their problems list no facts about it.
        self._equalities = {"="}
        if self._domain.arities.get("eq") == 2 and all(predicate != "eq" for predicate, _ in miniature.static):
            self._equalities.add("eq")

    def applicable(self, action: Action, state: Set[Fact]) -> list[Binding]:
        """Every way to apply the action. Parameters are bound one at a time, to drop hopeless choices early."""
        first, *later = self._stages[action]
        bindings: list[Binding] = [{}] if all(self._holds(need, state, {}) for need in first) else []
        for (parameter, kind), needs in zip(action.parameters.items(), later, strict=True):
            bindings = [binding | {parameter: name} for binding in bindings for name in self._objects_of(kind)]
            for need in needs:
                bindings = [binding for binding in bindings if self._holds(need, state, binding)]
        return bindings

    def apply(self, action: Action, state: Set[Fact], binding: Binding) -> set[Fact]:
        """The next state. A fact that is both deleted and added ends up true."""
        after = set(state)
        added = []
        for effect in action.effects:
            if effect.condition is ALWAYS or self._holds(effect.condition, state, binding):
                fact = _ground(effect.atom, binding)
                if effect.atom.holds:
                    added.append(fact)
                else:
                    after.discard(fact)
        after.update(added)
        return after

    def obstacle(self, action: Action, state: Set[Fact], binding: Binding) -> str:
        """What stops the action from being applied, in words."""
        for parameter, kind in action.parameters.items():
            if binding[parameter] not in self._objects_of(kind):
                own = show_type(self._miniature.types[binding[parameter]])
                return f"it needs {parameter[:40]} to have type {show_type(kind)}, not {own}"
        unmet = next(need for need in split(action.precondition) if not self._holds(need, state, binding))
        return f"it needs {str(unmet)[:80]}"

    def _objects_of(self, kind: Type) -> list[str]:
        if kind not in self._objects:
            types = self._miniature.types
            self._objects[kind] = [name for name in types if self._domain.is_a(types[name], kind)]
        return self._objects[kind]

    def _holds(self, condition: Condition, state: Set[Fact], binding: Binding) -> bool:
        if isinstance(condition, Atom):
            fact = _ground(condition, binding)
            if condition.predicate in self._changing:
                return (fact in state) == condition.holds
            return self._is_always_true(fact) == condition.holds
        if isinstance(condition, Junction):
            results = (self._holds(part, state, binding) for part in condition.parts)
        else:
            bindings = (binding | {condition.variable: name} for name in self._objects_of(condition.type))
            results = (self._holds(condition.body, state, inner) for inner in bindings)
        return all(results) if condition.needs_all else any(results)

    def _is_always_true(self, fact: Fact) -> bool:
        predicate, arguments = fact
        if predicate in self._equalities:
            return arguments[0] == arguments[1]
        return pattern_of(fact, self._miniature.blocks) in self._miniature.static


def _ground(atom: Atom, binding: Binding) -> Fact:
    return atom.predicate, tuple([binding.get(name, name) for name in atom.arguments])


def _stages(action: Action) -> list[list[Condition]]:
    """The parts of the precondition, by how many parameters must be bound before each can be tested."""
    positions = {parameter: number for number, parameter in enumerate(action.parameters, 1)}
    stages: list[list[Condition]] = [[] for _ in range(len(positions) + 1)]
    for need in split(action.precondition):
        stage = max((positions.get(name, 0) for name in free_names(need)), default=0)
        stages[stage].append(need)
    return stages
