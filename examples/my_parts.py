"""One part of each kind. Try: blockstep --policy examples/my_parts.py:policy --value examples/my_parts.py:value

A state is a tuple of towers, each a tuple of names from bottom to top. The goal is a state too.
A move is (block, target), where the target None is the table.
"""


def supports(state):
    return {block: tower[height - 1] if height else None for tower in state for height, block in enumerate(tower)}


def policy(state, goal, moves):
    """A weight for each move: prefer putting a block on what the goal has under it, then on the table."""
    wanted = supports(goal)
    weights = [8 if target == wanted.get(block) else 3 if target is None else 1 for block, target in moves]
    return [weight / sum(weights) for weight in weights]


def value(state, goal):
    """The estimated moves to the goal: one for each block that stands on the wrong thing."""
    now = supports(state)
    return sum(now.get(block) != support for block, support in supports(goal).items())


def world(state, move):
    """The towers after the move. This one has a fault: it forgets a block that is put on the table."""
    block, target = move
    towers = [[name for name in tower if name != block] for tower in state]
    return [[*tower, block] if tower and tower[-1] == target else tower for tower in towers]
