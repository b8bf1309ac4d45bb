"""Small searches as other people might write them, sound or with a planted fault, for measuring the audit.

They share no code with blockstep's searches. Each is a generator of trace lines, and takes its variations as words.
"""

import heapq
import math
import random
from dataclasses import dataclass, field

from blockstep.engine.api import LegalMoves, apply_move, distance, seeded_problem


class World:
    """One Blocksworld problem, with a noisy value and a random policy."""

    def __init__(self, seed, blocks=6, noise=0.5):
        self.problem = seeded_problem(blocks, 77, seed)
        self.rng = random.Random(seed)
        self.start, self.noise = self.problem.start, noise

    def header(self, values="reward"):
        start, goal = self.problem.written()
        return {"blockstep_trace": 1, "puzzle": "blocksworld", "start": start, "goal": goal, "values": values}

    def estimate(self, state):
        if self.problem.is_goal(state):
            return 0
        return max(0.1, distance(state, self.problem.goal) + self.rng.gauss(0, self.noise))

    def policy(self, state):
        moves = list(LegalMoves(state))
        weights = [self.rng.uniform(0.2, 1) ** 2 for _ in moves]
        return [(move, weight / sum(weights)) for move, weight in zip(moves, weights, strict=True)]

    def edge(self, name, parent, move, state, **more):
        written = {"move": self.problem.write_plan([move]), "state": self.problem.show_state(state)}
        return {"node": name, "parent": parent, **written, **more}


@dataclass(eq=False)
class Node:
    name: int
    state: tuple
    parent: Node | None = None
    prior: float = 0
    children: list = field(default_factory=list)
    untried: list | None = None
    n: float = 0
    q: float = 0
    value: float = 0
    reward: float = 0


def puct(seed, *words, simulations=60):
    """AlphaZero's search, with eager children."""
    world = World(seed, noise=0 if "exact" in words else 0.5)
    is_distance = "distance" in words
    sign = -1 if is_distance != ("argmin" in words) else 1
    discount = world.rng.choice([0.5, 0.8, 0.9, 0.99, 1])
    cost = 0
    if is_distance or "step cost" in words:
        discount, cost = 1, 1 if is_distance else -1
    if "divided by discount" in words:
        discount = 1 / 0.9
    yield world.header("distance" if is_distance else "reward")
    root = Node(0, world.start)
    if "kept tree" in words:
        root.state = apply_move(world.start, LegalMoves(world.start)[0])
    nodes = [root]
    table = {}
    yield {"node": 0, "state": world.problem.show_state(root.state)}

    def evaluate(node):
        moves = world.estimate(node.state)
        if cost:
            return cost * moves
        return 0.85**moves - (1 if "negative" in words else 0)

    def merit(child):
        parent = child.parent
        q = child.q if child.n else parent.q - sign * 0.1 * ("urgency" in words)
        visits = sum(each.n for each in parent.children) + ("root of zero" not in words)
        prior = child.prior
        if "root noise" in words and parent is root:
            prior = 0.5 * prior + random.Random(child.name).random() / 4
        bonus = (3 if cost else 0.6) * prior * math.sqrt(visits) / (1 + child.n)
        return sign * q + (-bonus if "negative bonus" in words else bonus)

    def expand(leaf):
        moves = world.policy(leaf.state)
        if "top two" in words:
            moves = sorted(moves, key=lambda each: -each[1])[:2]
        for move, prior in moves:
            child = Node(len(nodes), apply_move(leaf.state, move), leaf, prior)
            child.reward = world.rng.uniform(-0.1, 0) if "move rewards" in words else cost
            nodes.append(child)
            leaf.children.append(child)
            if "illegal move" in words and child.name == 30:
                move = move[0], move[0]
            if "wrong state" in words and child.name == 30:
                child.state = leaf.state
            scales = {"priors too large": 1.3, "priors not renormalised": 0.7}
            prior *= math.prod(scales.get(word, 1) for word in words)
            line = world.edge(child.name, leaf.name, move, child.state, prior=prior)
            if "log priors" in words:
                line["prior"] = math.log(prior)
            if "virtual visits" in words:
                child.n, child.q = 2, leaf.value
                line |= {"n": 2, "q": child.q}
            yield line

    def update(node, result):
        if "transpositions" in words:
            node.n, node.q = table.get(node.state, (0, 0))
        node.n += 2 if "root counted twice" in words and node is root else 1
        if node.n == 1 or "last return" in words:
            node.q = result
        elif "max" in words or "min" in words:
            node.q = (max if (sign > 0) == ("max" in words) else min)(node.q, result)
        elif "total" in words:
            node.q += result
        elif "halved" in words:
            node.q = (node.q + result) / 2
        else:
            node.q += (result - node.q) / node.n
        table[node.state] = node.n, node.q
        return {"node": node.name, "n": node.n, "q": node.q}

    top = root
    for simulation in range(simulations):
        if "reuse" in words and simulation % 20 == 19 and top.children:
            top = max(top.children, key=lambda child: child.n)
        path = [top]
        while path[-1].children:
            is_random = "epsilon" in words and world.rng.random() < 0.4
            path.append(world.rng.choice(path[-1].children) if is_random else max(path[-1].children, key=merit))
        leaf = path[-1]
        leaf.value = math.nan if "nan" in words and simulation == 25 else evaluate(leaf)
        yield {"node": leaf.name, "value": leaf.value}
        if not world.problem.is_goal(leaf.state):
            yield from expand(leaf)

        result = leaf.parent.value if "parent's value" in words and leaf.parent else leaf.value
        if "negated" in words:
            result = -result
        for height, node in enumerate(reversed(path)):
            is_skipped = (
                ("only the leaf" in words and height > 0)
                or ("skips the parent" in words and height == 1)
                or ("skips the root" in words and node is root and height > 0)
                or ("skips the leaf" in words and height == 0)
            )
            if not is_skipped:
                yield update(node, 0.123 if "one lapse" in words and (simulation, height) == (40, 2) else result)
            if "leaf counted twice" in words and height == 0:
                yield update(node, result)
            result = node.reward + discount * result
            if "negamax" in words or ("negated once" in words and height == 0):
                result = -result
        yield {"step": True}


def uct(seed, *words, simulations=80):
    """Textbook UCT: one new child at a time, a random rollout, and a backup from the root down."""
    world = World(seed, blocks=3 if "small" in words else 4)
    yield world.header()
    root = Node(0, world.start)
    names = 0
    yield {"node": 0}

    def merit(child):
        q = -child.q if "argmin" in words else child.q
        if "thompson" in words:
            return world.rng.gauss(q, 0.5 / math.sqrt(child.n))
        return q + 0.3 * math.sqrt(math.log(child.parent.n) / child.n)

    for _ in range(simulations):
        path = [node := root]
        while "through the goal" in words or not world.problem.is_goal(node.state):
            if node.untried is None:
                node.untried = world.policy(node.state)
                world.rng.shuffle(node.untried)
            if node.untried:
                move, prior = node.untried.pop()
                names += 1
                node.children.append(child := Node(names, apply_move(node.state, move), node))
                yield world.edge(child.name, node.name, move, child.state, prior=prior)
                path.append(child)
                break
            path.append(node := max(node.children, key=merit))

        state = path[-1].state
        for _ in range(3):
            if not world.problem.is_goal(state):
                state = apply_move(state, world.rng.choice(LegalMoves(state)))
        result = world.problem.is_goal(state) * 1.0 if "win or lose" in words else 0.8 ** world.estimate(state)
        for depth, node in enumerate(path):
            height = len(path) - 1 - depth
            share = result * 0.95**height
            if "other player" in words and height % 2:
                share = 1 - share
            node.n += 1
            node.value += share
            node.q = node.value / node.n
            yield {"node": node.name, "n": node.n, "q": node.value if "total" in words else node.q}
        yield {"step": True}


def beam(seed, *words):
    world = World(seed, blocks=7)
    yield world.header("distance")
    yield {"node": 0}
    layer, names = [(0, world.start, 0.0)], 0
    for _ in range(6):
        candidates = []
        for parent, state, log_p in layer:
            for move, prior in world.policy(state) * (2 if "sampled twice" in words else 1):
                names += 1
                after = apply_move(state, move)
                value = distance(after, world.problem.goal) + random.Random(str(after)).random()
                key = -log_p - math.log(prior) if "by policy" in words else value
                candidates.append((key, names, after, log_p + math.log(prior)))
                yield world.edge(names, parent, move, after, value=value, prior=prior)
        layer = []
        for _, name, state, log_p in sorted(candidates, reverse="reversed" in words):
            is_repeat = "distinct" in words and any(state == kept for _, kept, _ in layer)
            if len(layer) < 3 and not is_repeat:
                layer.append((name, state, log_p))
            else:
                yield {"node": name, "pruned": True}
        yield {"step": True}
        if any(world.problem.is_goal(state) for _, state, _ in layer):
            return


def best_first(seed, *words):
    """A*, which gives a state a new parent when it finds a shorter path."""
    world = World(seed, noise=2)
    yield world.header("distance")
    yield {"node": 0}
    known, queue, closed = {world.start: (0, 0)}, [(0, 0, world.start)], set()
    while queue and len(closed) < 30:
        _, parent, state = heapq.heappop(queue)
        if world.problem.is_goal(state):
            return
        if state in closed:
            continue
        closed.add(state)
        cost = known[state][1] + 1
        for move in LegalMoves(state):
            after = apply_move(state, move)
            name, best = known.get(after, (len(known), math.inf))
            if cost < best:
                known[after] = name, cost
                value = world.estimate(after)
                score = cost * ("greedy" not in words) + value * ("blind" not in words)
                heapq.heappush(queue, (-score if "reversed" in words else score, name, after))
                yield world.edge(name, parent, move, after, value=value, score=score)
        if "wrong parent" in words and len(closed) == 3:
            yield {"node": len(known) - 1, "parent": len(known) - 2, "move": "aa"}
        yield {"step": True}


# Ways of writing the same search down


def rounded(lines, digits=3):
    for line in lines:
        yield {key: round(each, digits) if isinstance(each, float) else each for key, each in line.items()}


def without_steps(lines):
    return (line for line in lines if "step" not in line)


def sparse(lines, every=7):
    """Hold the counts back, and write the latest ones only now and then."""
    held, steps = {}, 0
    for line in lines:
        if "n" in line and "parent" not in line:
            held[line["node"]] = line
            continue
        steps += "step" in line
        if "step" in line and steps % every == 0:
            yield from held.values()
            held = {}
        yield line
    yield from held.values()


def final_only(lines):
    return sparse(lines, every=10**9)


def cut_short(lines):
    lines = list(lines)
    return lines[: len(lines) - 1 - len(lines) % 5]


def as_labels(lines):
    return ({key: each for key, each in line.items() if key != "puzzle"} for line in lines)


WRITINGS = {
    "every step": list,
    "rounded": rounded,
    "two decimals": lambda lines: rounded(lines, 2),
    "no steps": without_steps,
    "sparse": sparse,
    "final only": final_only,
    "cut short": cut_short,
    "labels": as_labels,
}

SOUND = [
    *[
        (puct, backup, *style)
        for backup in ("mean", "max")
        for style in (
            (), ("exact",), ("negative",), ("step cost",), ("distance",), ("distance", "exact"), ("urgency",),
            ("root noise",), ("top two",), ("virtual visits",), ("move rewards",), ("transpositions",), ("reuse",),
            ("epsilon",),
        )
    ],
    (uct,), (uct, "small"), (uct, "win or lose"), (uct, "thompson"),
    (beam,), (beam, "distinct"), (beam, "by policy"),
    (best_first,), (best_first, "greedy"), (best_first, "blind"),
]  # fmt: skip

FAULTY = [
    ("illegal move", puct, "illegal move"),
    ("wrong state", puct, "wrong state"),
    ("wrong start", puct, "kept tree"),
    ("not a number", puct, "nan"),
    ("priors", puct, "priors too large"),
    ("priors", puct, "priors not renormalised"),
    ("priors", puct, "log priors"),
    ("visits", puct, "only the leaf"),
    ("visits", puct, "skips the parent"),
    ("visits", puct, "skips the root"),
    ("visits", puct, "skips the leaf"),
    ("visits", puct, "root counted twice"),
    ("visits", puct, "leaf counted twice"),
    ("backup", puct, "negamax"),
    ("backup", puct, "negamax", "max"),
    ("backup", puct, "negamax", "distance"),
    ("backup", puct, "negamax", "move rewards"),
    ("backup", puct, "negated"),
    ("backup", puct, "negated once"),
    ("backup", puct, "total"),
    ("backup", puct, "total", "step cost"),
    ("backup", puct, "halved"),
    ("backup", puct, "last return"),
    ("backup", puct, "min"),
    ("backup", puct, "parent's value"),
    ("backup", puct, "divided by discount"),
    ("backup", puct, "one lapse"),
    ("backup", uct, "total"),
    ("backup", uct, "other player"),
    ("selection", puct, "argmin"),
    ("selection", puct, "argmin", "distance"),
    ("selection", puct, "negative bonus"),
    ("selection", uct, "argmin"),
    ("selection", beam, "reversed"),
    ("selection", best_first, "reversed"),
    ("selection", best_first, "reversed", "greedy"),
    ("first pick", puct, "root of zero"),
    ("past the goal", uct, "through the goal", "small"),
    ("beam slots", beam, "sampled twice"),
    ("changed parent", best_first, "wrong parent"),
]
"""Each with the check that should name it."""
