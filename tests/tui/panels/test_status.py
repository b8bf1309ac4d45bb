"""The sentence under the panels."""

from driving import STEADY, opened

# From ac;b to abc the only shortest plan is c→table, b→a, c→b.
DETOUR = """
def policy(state, goal, moves):
    wanted = {(("a", "c"), ("b",)): ("c", "b"), (("a",), ("b", "c")): ("c", None)}.get(state)
    return [0.9 if move == wanted else 0.01 for move in moves]
"""


async def test_a_move_is_called_optimal_only_on_a_shortest_plan(file):
    problem = "--start 'ac;b' --goal abc --search greedy --watch none"
    async with opened(f"{problem} --policy {file('mine.py', DETOUR)}") as app:
        assert "It is not optimal" in await app.press("space")
        await app.press("space")
        assert app.shows("It brings the goal nearer, but this path is already off every shortest plan.")
    async with opened(f"{problem} --policy exact") as app:
        assert "✓ It is optimal." in await app.press("space")


async def test_each_traceback_is_one_key_away(file):
    path = file("mine.py", "def value(*_):\n    raise KeyError('k' * 400)\ndef world(*_):\n    raise OSError('no')")
    async with opened(f"{STEADY} --value {path}") as app:
        assert "E shows the traceback" in await app.press("end")
        assert "raise KeyError" in await app.press("E")
    async with opened(f"{STEADY} --watch {path}") as app:
        await app.press("space*2")
        assert app.shows("E shows the traceback")
        assert "raise OSError" in await app.press("E")
        await app.press("esc h space")
        assert app.shows("E shows the traceback")
        assert "raise OSError" in await app.press("E")
