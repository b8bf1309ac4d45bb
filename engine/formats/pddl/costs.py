"""Checking that what a problem asks to minimise is the number of moves."""

from .dialect import Place
from .domain import TOTAL_COST, Action
from .encoding import Encoding
from .syntax import Form, not_standard


def check_metric(metric: Form | None, encoding: Encoding | None, notices: list[str]) -> None:
    """Raises InputError unless a plan with fewer moves is always better by the problem's metric."""
    match metric:
        case None:
            if encoding and any(action.cost for action in encoding.domain.actions) and _uneven_costs(encoding):
                notices.append("The problem has no :metric, so the costs of its actions do not count.")
        case [_, "minimize", "total-time" | ["total-time"]]:
            pass  # without durations, this is the number of actions
        case [_, "minimize", [function] | function] if function == TOTAL_COST:
            if encoding is None:
                raise metric.error("the :metric depends on the actions' costs; give the domain file with --domain")
            if difference := _uneven_costs(encoding):
                raise not_standard(f"the :metric counts costs, and {difference}")
        case _:
            raise metric.error(f"not standard Blocksworld: {metric.brief} does not ask for the fewest moves")


def _uneven_costs(encoding: Encoding) -> str | None:
    """Why moves do not all have one cost above zero. Lifting may cost more or less than putting down."""
    actions = encoding.domain.actions
    first_of_kind: dict[bool, Action] = {}
    for action, schema in zip(actions, encoding.schemas, strict=True):
        is_lift = schema.target is Place.ARM
        first = first_of_kind.setdefault(is_lift, action)
        if action.cost != first.cost:
            return f"action {first.name[:40]} costs {first.cost} while {action.name[:40]} costs {action.cost}"
    if not any(action.cost for action in actions):
        return "every action costs 0"
    return None
