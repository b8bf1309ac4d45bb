"""A minimum feedback vertex set by branching. Up to a few dozen vertices, this beats calling a solver."""

from .digraph import Digraph


def smallest_feedback_set(graph: Digraph, limit: int) -> list[int] | None:
    """A smallest set, if it has fewer than `limit` vertices. Consumes the graph."""
    taken = graph.reduce()
    limit -= len(taken)
    if limit <= max(bool(graph), graph.disjoint_pairs()):
        return None
    if not graph:
        return taken
    pivot = max(graph.after, key=lambda vertex: (graph.mutual(vertex).bit_count(), graph.traffic(vertex)))
    without = graph.copy()
    without.remove(pivot)
    best = smallest_feedback_set(without, limit - 1)
    if best is not None:
        best.append(pivot)
        limit = len(best)
    graph.bypass(pivot)
    best = smallest_feedback_set(graph, limit) or best
    return None if best is None else taken + best
