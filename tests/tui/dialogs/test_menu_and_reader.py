"""The dialogs that are built on Textual's own widgets."""

from driving import opened

from blockstep.tui.dialogs.menu import Menu
from blockstep.tui.dialogs.reader import Reader
from blockstep.tui.kit.text import paragraph


class Numbers(Reader):
    def text(self, width):
        return "[b]Numbers", paragraph([(" ".join(f"[n{number}]" for number in range(600)), "")], width)


async def test_a_menu_wraps_round_takes_clicks_and_parses_no_markup():
    chosen = []
    async with opened() as app:
        rows = [[(f"[red]row {number}", "")] for number in range(20)]
        app.app.ask(Menu("[b]Rows", rows), chosen.append)
        assert "▶ [red]row 19" in await app.press("up")
        assert "[b]Rows" in app.text
        await app.press("j j space")
        app.app.ask(Menu("Rows", rows), chosen.append)
        await app.press("down")
        await app.click("row 3")
        app.app.ask(Menu("Rows", rows), chosen.append)
        await app.press("escape")
    assert chosen == [1, 3]


async def test_expect_sees_a_readers_visible_text_across_its_lines():
    async with opened(size=(80, 24)) as app:
        app.app.open(Numbers())
        assert "more ↓" in await app.press("up")
        assert app.shows(" ".join(f"[n{number}]" for number in range(40)))
        assert (app.shows("[b]Numbers"), app.shows("[n599]")) == (True, False)
        assert "more ↑↓" in await app.press("j")
        assert "more ↑ " in await app.press("pagedown*5")
        assert (app.shows("[n0]"), app.shows("[n599]")) == (False, True)
