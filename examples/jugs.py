"""A puzzle of your own. Try: blockstep solve --puzzle examples/jugs.py:Jugs --value examples/jugs.py:value

Three jugs hold 8, 5 and 3 litres, and the largest is full. Pour between them until two hold 4 litres each.
A state is the litres in each jug, and a move is (source, target).
"""

SIZES = (8, 5, 3)


class Jugs:
    start = (8, 0, 0)
    goal = (4, 4, 0)

    def moves(self, state):
        jugs = range(len(SIZES))
        with_water = [jug for jug in jugs if state[jug] > 0]
        with_room = [jug for jug in jugs if state[jug] < SIZES[jug]]
        return [(source, target) for source in with_water for target in with_room if source != target]

    def step(self, state, move):
        source, target = move
        poured = min(state[source], SIZES[target] - state[target])
        litres = list(state)
        litres[source] -= poured
        litres[target] += poured
        return tuple(litres)

    def is_goal(self, state):
        return state == self.goal

    # The rest is optional.

    def show_move(self, move):
        source, target = move
        return f"{SIZES[source]}>{SIZES[target]}"

    def draw(self, state):
        return [f"{size} |{'#' * litres:.<{size}}|" for size, litres in zip(SIZES, state, strict=True)]

    def random_start(self, rng):
        middle, small = rng.randint(0, 5), rng.randint(0, 3)
        return (8 - middle - small, middle, small)


def value(state, goal):
    """Guess one move for every two litres that are in the wrong jug."""
    return sum(abs(litres - wanted) for litres, wanted in zip(state, goal, strict=True)) / 4
