"""How `blockstep audit` reads language models' answers: verdicts, agreement with the published ones, and speed."""

import json
import re
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from common import BLOCKSTEP, heading, parser, row, share

NAME = r"(?:the )?(?:object )?(\w+)(?: block)?"
PLAIN_STEP = re.compile(
    rf"(?:\d+\. |[-*] )?(?:(pick up|attack) {NAME}(?: from the table)?"
    rf"|(put down|succumb) {NAME}(?: on(?:to)? the table)?"
    rf"|(unstack|feast) {NAME} from (?:on top of )?{NAME}|(stack|overcome) {NAME} (?:on top of|onto|on|from) {NAME})\.?"
)


def audit(path):
    done = subprocess.run([BLOCKSTEP, "audit", "--json", path], capture_output=True, text=True, check=False)
    return [json.loads(line) for line in done.stdout.splitlines()]


def plain_steps(answer):
    """The steps of an answer that is one plain list, with at most a line before it and one after; or else None."""
    lines = re.sub(r"\*\*|\[plan(?: end)?\]", "", answer.lower()).splitlines()
    found = [PLAIN_STEP.fullmatch(line.strip()) for line in lines if line.strip()]
    lines = [line for line in lines if line.strip()]
    if found and not found[0] and lines[0].strip().endswith(":"):
        found.pop(0)
    if found and not found[-1] and re.match(r"this|by|after", lines[-1]):
        found.pop()
    if not found or not all(found):
        return None
    return [[word for word in step.groups() if word] for step in found]


def supports_in(text):
    below = dict(re.findall(r"the (\w+) block is on top of the (\w+) block", text))
    below |= dict(re.findall(r"object (\w+) craves object (\w+)", text))
    on_table = re.findall(r"the (\w+) block is on the table", text) + re.findall(r"planet object (\w+)", text)
    return below | dict.fromkeys(on_table)


def solves(query, steps):
    """A second simulator, which shares no code with blockstep."""
    start, goal = query.rpartition("[STATEMENT]")[2].split("My goal is")
    below, held = supports_in(start), None
    for verb, block, *rest in steps:
        other = rest[0] if rest else None
        clear = set(below) - set(below.values())
        if verb in ("pick up", "attack", "unstack", "feast"):
            if held or block not in clear or below.pop(block) != other:
                return False
            held = block
        elif held == block and (other is None or other in clear):
            held, below[block] = None, other
        else:
            return False
    wanted = [
        re.findall(r"the (\w+) block is on top of the (\w+)", goal),
        re.findall(r"(\w+) craves object (\w+)", goal),
    ]
    return all(below.get(block) == support for pairs in wanted for block, support in pairs)


def main():
    arguments = parser(__doc__).parse_args()
    answered = []
    heading("File", "A verdict", "Right on plain lists", "Agrees with the published verdict", "Differs")
    for path in sorted((arguments.data / "logs" / "planbench").glob("*.json")):
        records = json.loads(path.read_text())["instances"]
        pairs = [pair for pair in zip(records, audit(path), strict=True) if "llm_raw_response" in pair[0]]
        answered += [record for record, _ in pairs]
        plain = [
            item["solved"] == solves(record["query"], steps)
            for record, item in pairs
            if (steps := plain_steps(record["llm_raw_response"]))
        ]
        judged = [item for _, item in pairs if item["solved"] is not None]
        row(
            path.stem,
            share(item["solved"] is not None for _, item in pairs),
            share(plain),
            share(item["right"] == item["published"] for item in judged),
            " ".join(str(item["item"]) for item in judged if item["right"] != item["published"]),
        )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results.json")
        path.write_text(json.dumps({"instances": list(islice(cycle(answered), 1000))}))
        seconds = []
        for _ in range(3):
            began = time.perf_counter()
            assert len(audit(path)) == 1000
            seconds.append(time.perf_counter() - began)
    print(f"\n1,000 answers, as a whole command: {min(seconds):.2f} s, the best of 3.")


if __name__ == "__main__":
    main()
