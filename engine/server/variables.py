"""The settings for servers. They are environment variables, so workers inherit them and no file can change them."""

import os
from pathlib import Path

lazy import platformdirs

from ..errors import InputError

ADDRESS = "OPENAI_BASE_URL"
TOKEN_BUDGET = "BLOCKSTEP_TOKEN_BUDGET"
TOKEN_TOTAL = "BLOCKSTEP_TOKEN_TOTAL"
TIMEOUT = "BLOCKSTEP_TIMEOUT"
REQUESTS = "BLOCKSTEP_REQUESTS"
PROMPTS = "BLOCKSTEP_PROMPTS"
CACHE = "BLOCKSTEP_CACHE"
COMMAND = "BLOCKSTEP_COMMAND"
"""Names the running command, so that its worker processes share one total of tokens."""

DEFAULTS = frozendict({TOKEN_BUDGET: 200_000, TOKEN_TOTAL: 2_000_000, TIMEOUT: 120, REQUESTS: 8})
LARGEST = 10**12


def number(variable: str) -> int:
    """Give a variable's whole number, or its default if it is not set."""
    text = os.environ.get(variable, "").strip()
    if not text:
        return DEFAULTS[variable]
    if not (text.isdecimal() and len(text) < 20 and 1 <= int(text) <= LARGEST):
        raise InputError(f"{variable} must be a whole number from 1 to {LARGEST:,}, not {text[:20]!r}")
    return int(text)


def prompts_folder() -> Path | None:
    """Give the folder of the user's own templates, if there is one."""
    folder = os.environ.get(PROMPTS)
    return Path(os.path.expanduser(folder)) if folder else None


def cache_folder() -> Path:
    return Path(os.path.expanduser(os.environ.get(CACHE) or platformdirs.user_cache_path("blockstep")))
