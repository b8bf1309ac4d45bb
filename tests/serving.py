"""A small OpenAI-compatible server on this machine, whose answers and faults a test chooses."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from blockstep.engine.game24.problem import read_game
from blockstep.engine.world.exact import solve
from blockstep.engine.world.goal import Goal
from blockstep.engine.world.state import apply_move, make_state

PROMPT_TOKENS, SAMPLE_TOKENS = 100, 10


class Raw(NamedTuple):
    """A whole response, in place of a model's text."""

    status: int
    body: object = ""
    headers: tuple = ()


def field(body, name):
    return re.search(rf"(?m)^{name}: (.*)", body["messages"][-1]["content"])[1]


def _towers(text):
    return make_state(tower.split() for tower in text.split("|"))


def perfect(body):
    """Answer any of the default prompts rightly."""
    system = body["messages"][0]["content"]
    if "Blocks" not in system:
        game = read_game(field(body, "Numbers"))
        if "Verdict" in system:
            return f"Verdict: {'sure' if game.can_reach_goal(game.start) else 'impossible'}"
        if "Left:" in system:
            return f"Left: {' '.join(game.apply(game.start, *game.read_plan(field(body, 'Move'))))}"
        moves = sorted(game.moves(game.start), key=lambda move: not game.can_reach_goal(game.apply(game.start, move)))
        return "\n".join(" ".join(move) for move in moves[:2])

    state = _towers(field(body, "State"))
    if "Next state" in system:
        block, *_, target = field(body, "Move").split()
        after = apply_move(state, (block, None if target == "table" else target))
        return f"Next state: {' | '.join(map(' '.join, after))}"
    plan = solve(state, Goal(_towers(field(body, "Goal")))).plan
    if "Best move" in system:
        return f"Best move: {plan[0][0]} to {plan[0][1] or 'the table'}" if plan else "It is solved."
    return f"Moves: {len(plan)}"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(body)
        server.keys.add(self.headers["Authorization"])
        answer = server.answer(body)
        if answer is None:  # drop the connection
            return
        if isinstance(answer, str):
            answer = [answer] * (body.get("n", 1) if server.takes_n else 1)
        if not isinstance(answer, Raw):
            choices = [{"message": {"content": text}, "finish_reason": "stop"} for text in answer]
            usage = {"total_tokens": PROMPT_TOKENS + SAMPLE_TOKENS * len(choices)}
            answer = Raw(200, {"choices": choices, "usage": usage})
        content = answer.body if isinstance(answer.body, str) else json.dumps(answer.body)
        with suppress(ConnectionError):  # the client may have given up
            self.send_response(answer.status)
            for header in (("Content-Type", "application/json"), *answer.headers):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content.encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`answer` takes a request, and gives a text, a list of samples, a `Raw`, or None to drop the connection."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        self.closing = threading.Event()
        self.answer = perfect
        self.takes_n = True
        self.requests = []
        self.keys = set()

    def hang(self, body):
        self.closing.wait()


@contextmanager
def running():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
