"""The parts that the checks' messages share."""

from ...traces.record import TraceNode
from ..report import Finding


def named(node: TraceNode) -> str:
    text = str(node.name)
    if len(text) > 40:
        text = f"{text[:40]}…"
    return text if isinstance(node.name, str) and not text.isdecimal() else f"node {text}"


def figure(number: float) -> str:
    return f"{number:,}" if isinstance(number, int) else f"{number + 0.0:.4g}"


def finding(check: str, node: TraceNode, line: int, message: str, times: int = 1) -> Finding:
    """Make the finding for the first place that shows a fault."""
    if times > 1:
        message += f" This is the first of {times:,} such places."
    return Finding(check, node.name, message, line)
