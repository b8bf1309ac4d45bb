"""CPU time for the Game of 24's solver, a Tree of Thoughts log, and the truth about a user's puzzle."""

import csv
import time
from itertools import combinations_with_replacement
from types import SimpleNamespace

from common import heading, parser, row

from blockstep.engine.audit.kinds import audit
from blockstep.engine.game24.problem import read_game
from blockstep.engine.puzzle.solving import best_solution
from blockstep.engine.run.own_puzzle import OwnPuzzle

type Tiles = tuple[int, ...]


def tile_moves(tiles: Tiles) -> list[int]:
    """Give the places from which a tile can slide into the gap."""
    gap = tiles.index(0)
    return [place for place in range(9) if abs(place // 3 - gap // 3) + abs(place % 3 - gap % 3) == 1]


def slide(tiles: Tiles, place: int) -> Tiles:
    after = list(tiles)
    after[tiles.index(0)], after[place] = tiles[place], 0
    return tuple(after)


def main() -> None:
    folder = parser(__doc__).parse_args().data / "logs" / "tree-of-thoughts"
    heading("Job", "Result", "Seconds")

    with (folder / "24.csv").open() as file:
        published = {read_game(line["Puzzles"]) for line in csv.DictReader(file)}
    games = [read_game(" ".join(map(str, hand))) for hand in combinations_with_replacement(range(1, 14), 4)]
    began = time.process_time()
    solvable = {game for game in games if game.can_reach_goal(game.start)}
    result = f"{len(solvable):,} can make 24; {len(solvable ^ published)} differ from the published list"
    row(f"Solve all {len(games):,} hands", result, f"{time.process_time() - began:.2f}")

    began = time.process_time()
    items = audit(next(folder.glob("*.json"))).items
    result = f"{sum(item.solved is True for item in items)} of {len(items)} solved"
    row("Audit the published log", result, f"{time.process_time() - began:.2f}")

    rules = SimpleNamespace(moves=tile_moves, step=slide, is_goal=lambda tiles: tiles == (1, 2, 3, 4, 5, 6, 7, 8, 0))
    puzzle = OwnPuzzle("tiles.py", rules, (8, 6, 7, 2, 5, 4, 3, 0, 1), "tiles")
    began = time.process_time()
    solution = best_solution(puzzle, puzzle.start)
    result = f"the start needs {solution.lower_bound} to {solution.upper_bound} moves"
    row("List the 8-puzzle's states", result, f"{time.process_time() - began:.2f}")


if __name__ == "__main__":
    main()
