"""More searches for measuring the audit. They were written after its checks. See docs/traces.md."""

import math
import random

from outside_searches import World

from blockstep.engine.api import LegalMoves, apply_move


def recursive(seed, *words):
    """A recursive search that keeps its figures in tables, by path."""
    world, rng = World(seed, blocks=5, noise=1), random.Random(seed)
    lines = [world.header(), {"node": "root"}]
    n, w, best, own, edges = {}, {}, {}, {}, {}
    discount = rng.choice([0.7, 0.9, 0.97, 1.0])

    def q(name):
        if "best child" in words or "worst child" in words:
            return best[name]
        return w[name] / (n[name] + ("shrunk to zero" in words))

    def merit(parent, edge):
        name, _, prior = edge
        mean = q(name) if name in n else 0.5
        bonus = prior * math.sqrt(n[parent]) / (1 + n.get(name, 0))
        if "minus q" in words:
            mean = -mean
        if "sampled" in words:
            return mean + bonus + rng.gauss(0, 0.1)
        return mean + bonus

    def visit(name, state, depth):
        if world.problem.is_goal(state):
            result = 10 if "goal bonus" in words else 1
        elif name not in n or depth == 6:
            result = own[name] = math.tanh(1 - world.estimate(state) / 4)
            lines.append({"node": name, "value": result})
            if "mixed rollout" in words:
                result = (result + rng.choice([-1, 1])) / 2
        elif "threshold" in words and n[name] < 3:
            result = own[name]
        else:
            if name not in edges:
                moves = world.policy(state)
                edges[name] = [(f"{name}.{i}", apply_move(state, move), p) for i, (move, p) in enumerate(moves)]
                for (child, after, prior), (move, _) in zip(edges[name], moves, strict=True):
                    move = move[::-1] if "swapped move" in words and move[1] else move
                    after = world.start if "stale state" in words else after
                    prior = math.exp(prior) / 2 if "softmax undivided" in words else prior
                    lines.append(world.edge(child, name, move, after, prior=prior))
            child, after, _ = max(edges[name], key=lambda edge: merit(name, edge))
            result = discount * visit(child, after, depth + 1) - 0.05
            if "noisy rewards" in words:
                result += rng.gauss(0, 0.05)
            if "minus return" in words:
                result = -result
            if "own value" in words:
                result = own[name]
        if "clipped" in words:
            result = max(-0.3, result)

        is_lost = "lost visits" in words and name in n and rng.random() < 0.2
        n[name] = n.get(name, 0) + (0 if is_lost else 1)
        if "inner twice" in words and name in edges:
            n[name] += 1
        w[name] = w.get(name, 0) + result
        if "mean divided again" in words and n[name] > 1:
            w[name] = (w[name] - result) / (n[name] - 1) + result
        tried = [discount * best[child] - 0.05 for child, _, _ in edges.get(name, ()) if child in best]
        best[name] = (min if "worst child" in words else max)(tried, default=result)
        lines.append({"node": name, "n": n[name], "q": w[name] if "sum" in words else q(name)})
        return result

    for _ in range(70):
        visit("root", world.start, 0)
        lines.append({"step": True})
    return lines


def batched(seed, *words):
    """Several simulations to a step, kept apart by a virtual loss."""
    world = World(seed, blocks=5)
    yield world.header("distance")
    yield {"node": 0}
    states, children, n, total = [world.start], {}, {0: 0}, {0: 0.0}

    def cost(parent, child):
        if not n[child]:
            return -math.inf
        mean = total[child] / n[child]
        return (-mean if "highest cost" in words else mean) - math.sqrt(2 * math.log(n[parent]) / n[child])

    for _ in range(80 if "one at a time" in words else 20):
        paths = []
        for _ in range(1 if "one at a time" in words else 4):
            path = [0]
            while path[-1] in children:
                path.append(min(children[path[-1]], key=lambda child: cost(path[-1], child)))
            for node in path:
                n[node] += 1
                total[node] += 10
            paths.append(path)
        for path in paths:
            leaf = path[-1]
            if leaf not in children and not world.problem.is_goal(states[leaf]):
                children[leaf] = []
                for move in LegalMoves(states[leaf]):
                    children[leaf].append(name := len(states))
                    states.append(apply_move(states[leaf], move))
                    n[name], total[name] = 0, 0.0
                    yield world.edge(name, leaf, move, states[name])
            value = world.estimate(states[leaf])
            yield {"node": leaf, "value": value}
            for height, node in enumerate(reversed(path)):
                total[node] += value + height - 10
                if "loss stays" in words:
                    n[node] += height > 0
        for node in sorted({*path for path in paths}):
            yield {"node": node, "n": n[node], "q": total[node] if "sum" in words else total[node] / n[node]}
        yield {"step": True}


def depth_first(seed, *words):
    """Depth-first search with a threshold, which tries the children in the policy's order."""
    world = World(seed)
    yield world.header("distance")
    yield {"node": "start"}
    stack, seen = [("start", world.start, 0)], {world.start}
    while stack and len(seen) < 150:
        parent, state, depth = stack.pop()
        if world.problem.is_goal(state) and "no goal test" not in words:
            return
        for move, prior in sorted(world.policy(state), key=lambda each: each[1]):
            after, name = apply_move(state, move), f"{parent}/{move}"
            value = math.nan if "nan" in words and depth == 2 else world.estimate(after)
            is_pruned = after in seen or depth + value > 12
            seen.add(after)
            yield world.edge(name, parent, move, after, prior=prior, value=value, pruned=is_pruned)
            if not is_pruned:
                stack.append((name, after, depth + 1))
        yield {"step": True}


SOUND = [
    (recursive,), (recursive, "best child"), (recursive, "shrunk to zero"), (recursive, "sampled"),
    (recursive, "goal bonus"), (recursive, "mixed rollout"), (recursive, "threshold"), (recursive, "noisy rewards"),
    (recursive, "clipped"), (batched,), (batched, "one at a time"), (depth_first,),
]  # fmt: skip

FAULTY = [
    ("wrong state", recursive, "swapped move"),
    ("wrong state", recursive, "stale state"),
    ("priors", recursive, "softmax undivided"),
    ("visits", recursive, "lost visits"),
    ("visits", recursive, "inner twice"),
    ("visits", batched, "loss stays"),
    ("backup", recursive, "minus return"),
    ("backup", recursive, "minus return", "mixed rollout"),
    ("backup", recursive, "sum"),
    ("backup", recursive, "worst child"),
    ("backup", recursive, "own value"),
    ("backup", recursive, "mean divided again"),
    ("backup", batched, "sum"),
    ("selection", recursive, "minus q"),
    ("selection", batched, "highest cost", "one at a time"),
    ("not a number", depth_first, "nan"),
]
