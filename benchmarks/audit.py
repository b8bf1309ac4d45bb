"""How many planted faults the audit names, how many false alarms it raises, and how fast it reads a large trace."""

import argparse
import json
import tempfile
import time
from collections import Counter
from pathlib import Path

import held_out_searches
import outside_searches
from common import heading, row

from blockstep.engine.api import Options, Run, Settings, seeded_problem
from blockstep.engine.audit.searches import SearchAudit
from blockstep.engine.run.as_trace import to_trace
from blockstep.engine.traces.reader import TraceReader, load_trace


def findings_in(lines):
    reader = TraceReader()
    reader.feed("".join(json.dumps(line) + "\n" for line in lines).encode())
    return SearchAudit(reader.finish()).findings


def measure(searches, seeds, verbose):
    alarms, caught, named = Counter(), Counter(), Counter()
    writings = outside_searches.WRITINGS
    for search, *words in searches.SOUND:
        for seed in seeds:
            lines = list(search(seed, *words))
            for name, writing in writings.items():
                if findings := findings_in(writing(lines)):
                    alarms[name] += 1
                    print("False alarm:", search.__name__, words, seed, name, findings[0].message)
    for check, search, *words in searches.FAULTY:
        missed = Counter()
        for seed in seeds:
            lines = list(search(seed, *words))
            for name, writing in writings.items():
                checks = {finding.check for finding in findings_in(writing(lines))}
                caught[name] += bool(checks)
                named[name] += check in checks
                missed[name] += check not in checks
        if verbose and +missed:
            print("Missed:", search.__name__, words, dict(+missed))

    heading("Written", "Sound traces", "False alarms", "Faulty traces", "Caught", "By the right check")
    sound, faulty = len(searches.SOUND) * len(seeds), len(searches.FAULTY) * len(seeds)
    for name in writings:
        row(name, sound, alarms[name], faulty, caught[name], named[name])


def speed():
    heading("Trace", "Nodes", "Lines", "Reading, s", "Checks, s")
    traces = {"PUCT, all children at once": outside_searches.puct(3, "epsilon", simulations=17_000)}
    texts = {name: "".join(json.dumps(line) + "\n" for line in lines) for name, lines in traces.items()}
    run = Run(seeded_problem(12, 5, 0), Settings("mcts", "uniform", "misplaced", options=Options(10**6, c=5)))
    while run.result is None and len(run.tree.nodes) < 100_000:
        run.advance()
    texts["PUCT, one child at a time"] = to_trace(run)
    for name, text in texts.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "large.jsonl")
            path.write_text(text)
            began = time.process_time()
            trace = load_trace(path)
            read = time.process_time()
        SearchAudit(trace)
        checked = time.process_time()
        row(name, f"{len(trace.nodes):,}", f"{text.count('\n'):,}", f"{read - began:.2f}", f"{checked - read:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="?", choices=("faults", "held-out", "speed"), default="faults")
    parser.add_argument("--seeds", type=int, nargs=2, default=(100, 105), metavar=("FIRST", "END"))
    parser.add_argument("--verbose", action="store_true", help="list what was missed")
    arguments = parser.parse_args()
    if arguments.what == "speed":
        speed()
    else:
        searches = held_out_searches if arguments.what == "held-out" else outside_searches
        measure(searches, range(*arguments.seeds), arguments.verbose)


if __name__ == "__main__":
    main()
