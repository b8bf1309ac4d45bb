"""Getting the replies to a batch of requests: from the cache, or else from the server, within the token budgets."""

from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from ..errors import Interrupted, PartError
from ..stopping import Stop
from . import store, variables
from .connection import connect
from .messages import OutageError, Reply, Request, ServerError, prompt_bytes
from .meter import Meter, TokensSpent

_POLL_SECONDS = 0.05
_TOKENS_AROUND_A_MESSAGE = 40
"""A generous allowance for what a chat template adds."""


class Asker:
    """Asks on behalf of one part of one run."""

    def __init__(self, role: str, meter: Meter, stop: Stop) -> None:
        self.role = role
        self.meter = meter
        self.stop = stop
        self.connection = connect()
        self.budget = variables.number(variables.TOKEN_BUDGET)
        self.total = variables.number(variables.TOKEN_TOTAL)
        self.cache_folder = variables.cache_folder()

    def ask(self, requests: Sequence[Request]) -> list[Reply]:
        """Give a reply to each request. If one fails, those that have already come stay in the cache."""
        digests = [store.digest_of(self.connection.address, request) for request in requests]
        with store.opened(self.cache_folder) as kept:
            batch = _Batch(self, kept)
            try:
                for digest, request in dict(zip(digests, requests, strict=True)).items():
                    batch.add(digest, request)
                batch.finish()
            except ServerError as error:
                message = f"the {self.role} got no answer: the server at {self.connection.host} {error}"
                if isinstance(error, OutageError):
                    self.meter.outage = message
                raise PartError(message) from None
            finally:
                batch.cancel()
        return [batch.replies[digest] for digest in digests]


class _Batch:
    """The requests that are on their way, and the replies so far.

    A request starts only if the budgets would hold even if all those on their way took the most that they can. So a run
    stops where it would if it sent them one by one: after the request that reaches its budget.
    """

    def __init__(self, asker: Asker, kept: store.Store) -> None:
        self.asker = asker
        self.meter = asker.meter
        self.kept = kept
        self.replies: dict[str, Reply] = {}
        self.pending: dict[Future[Reply], tuple[str, Request]] = {}

    def add(self, digest: str, request: Request) -> None:
        if self.asker.stop():
            raise Interrupted
        while self.pending and not self._has_room():
            self._collect()
        if self.meter.tokens >= self.asker.budget:
            raise TokensSpent(f"{self.meter.tokens:,} of {self.asker.budget:,} tokens; --token-budget raises it")

        if reply := self.kept.find(digest):
            self._count(reply)
            self.meter.cached_tokens += reply.tokens
            self.replies[digest] = reply
            return
        if (spent := self.kept.spent()) >= self.asker.total:
            self.meter.outage = (
                f"the {self.asker.role} was not asked: this command has spent {spent:,} of its {self.asker.total:,} "
                "tokens; run it again to spend more, or raise --token-total. The replies so far are cached"
            )
            raise PartError(self.meter.outage)
        self.pending[self.asker.connection.submit(request)] = digest, request

    def finish(self) -> None:
        while self.pending:
            self._collect()

    def cancel(self) -> None:
        for future in self.pending:
            future.cancel()

    def _has_room(self) -> bool:
        if len(self.pending) >= self.asker.connection.at_once:
            return False
        most = sum(_most_tokens(request) for _, request in self.pending.values())
        return self.meter.tokens + most < self.asker.budget and self.kept.spent() + most < self.asker.total

    def _collect(self) -> None:
        """Wait a moment, and take in the replies that have come."""
        done, _ = wait(self.pending, _POLL_SECONDS, FIRST_COMPLETED)
        failures = []
        for future in done:
            digest, request = self.pending.pop(future)
            try:
                self._take(digest, request, future.result())
            except ServerError as error:
                failures.append(error)
        if failures:
            raise failures[0]
        if self.asker.stop():
            raise Interrupted

    def _take(self, digest: str, request: Request, reply: Reply) -> None:
        self.kept.spend(reply.tokens)
        if any(sample.text.strip() for sample in reply.samples):
            self.replies[digest] = self.kept.keep(digest, reply)
            self._count(self.replies[digest])
            return
        self._count(reply)
        if any(sample.cut_off for sample in reply.samples):
            limit = f"the model used all its {request['max_tokens']:,} tokens before it answered"
            raise ServerError(f"sent an empty reply: {limit}; raise max_tokens in the template")
        raise ServerError("sent an empty reply")

    def _count(self, reply: Reply) -> None:
        self.meter.tokens += reply.tokens
        self.meter.estimated |= reply.estimated


def _most_tokens(request: Request) -> int:
    """Give the tokens that a request takes if each byte is a token, and each sample needs the prompt again."""
    prompt = prompt_bytes(request) + _TOKENS_AROUND_A_MESSAGE * len(request["messages"])
    return int(request["n"] * (prompt + request["max_tokens"]))
