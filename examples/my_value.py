"""A value to judge. Try: blockstep study card --value examples/my_value.py"""


def value(state, goal):
    """Guess two moves for each block that has the wrong blocks under it."""
    wanted = {tower[: height + 1] for tower in goal for height in range(len(tower))}
    moves = 0
    for tower in state:
        for height in range(len(tower)):
            if tower[: height + 1] not in wanted:
                moves += 2
    return moves
