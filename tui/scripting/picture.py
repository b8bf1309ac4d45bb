"""The screen as a grid of cells, and as a picture drawn cell by cell, so that borders and blocks join exactly."""

import io
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment

from .headless import screen_rows
lazy from ..app.app import BlockstepApp

Colour = tuple[int, int, int]

_FILLED = {"█": (0, 0, 8, 8), "▐": (4, 0, 8, 8), "▔": (0, 0, 8, 1), "▀": (0, 0, 8, 4)}
_FILLED |= {glyph: (0, 0, eighths, 8) for eighths, glyph in enumerate("▏▎▍▌▋▊▉", 1)}
_FILLED |= {glyph: (0, 8 - eighths, 8, 8) for eighths, glyph in enumerate("▁▂▃▄▅▆▇", 1)}
"""Block elements as rectangles, in eighths of a cell."""


class Face(NamedTuple):
    """A cell's size in pixels, and the font's in it. A picture has a margin of one cell's width."""

    width: int
    height: int
    font_size: int
    baseline: int

    def corner(self, column: int, row: int) -> tuple[int, int]:
        return self.width * (1 + column), self.width + row * self.height

    def picture_size(self, columns: int, rows: int) -> tuple[int, int]:
        right, bottom = self.corner(columns, rows)
        return right + self.width, bottom + self.width


LARGE, SMALL = Face(12, 23, 20, 18), Face(9, 17, 15, 13)


class Cell(NamedTuple):
    glyph: str
    """Empty for the right half of a wide character."""
    ink: Colour
    paper: Colour
    bold: bool


Frame = Sequence[Sequence[Cell]]


def _rgb(colour: Color | None, default: Colour) -> Colour:
    return default if colour is None or colour.is_default else colour.get_truecolor()


@lru_cache(maxsize=2048)
def _cells(segment: Segment, ink: Colour, paper: Colour) -> list[Cell]:
    text, style, _ = segment
    if style:
        ink, paper = _rgb(style.color, ink), _rgb(style.bgcolor, paper)
        ink, paper = (paper, ink) if style.reverse else (ink, paper)
    glyphs: list[str] = []
    for character in text:
        if cell_len(character):
            glyphs += [character, ""][: cell_len(character)]
        elif glyphs:  # an accent joins the letter before it
            glyphs[-1 if glyphs[-1] else -2] += character
    bold = bool(style and style.bold)
    return [Cell(" ", paper, paper, False) if glyph == " " else Cell(glyph, ink, paper, bold) for glyph in glyphs]


def frame_of(app: BlockstepApp) -> Frame:
    ink, paper = app.stepper.styles.color.rgb, app.stepper.background_colors[1].rgb
    return [[cell for segment in row for cell in _cells(segment, ink, paper)] for row in screen_rows(app)]


@cache
def font(bold: bool, size: int = LARGE.font_size) -> ImageFont.FreeTypeFont:
    file = files("blockstep.tui.scripting.fonts") / ("DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf")
    return ImageFont.truetype(str(file), size)


@lru_cache(maxsize=4096)
def glyph_mask(glyph: str, bold: bool, face: Face) -> Image.Image:
    """How much of each pixel is ink."""
    mask = Image.new("L", (face.width * cell_len(glyph[0]), face.height))
    if glyph in _FILLED:
        left, top, right, bottom = _FILLED[glyph]
        mask.paste(
            255, (left * face.width // 8, top * face.height // 8, right * face.width // 8, bottom * face.height // 8)
        )
    else:
        is_line = "─" <= glyph <= "╿"  # bold would only blur it
        ImageDraw.Draw(mask).text(
            (0, face.baseline), glyph, 255, font(bold and not is_line, face.font_size), anchor="ls"
        )
    return mask


@lru_cache(maxsize=8192)
def _tile(cell: Cell, face: Face) -> Image.Image:
    mask = glyph_mask(cell.glyph, cell.bold, face)
    tile = Image.new("RGB", mask.size, cell.paper)
    tile.paste(cell.ink, mask=mask)
    return tile


def draw_frame(frame: Frame, face: Face = LARGE) -> Image.Image:
    image = Image.new("RGB", face.picture_size(len(frame[0]), len(frame)), frame[min(1, len(frame) - 1)][0].paper)
    for y, row in enumerate(frame):
        for x, cell in enumerate(row):
            if cell.glyph:
                image.paste(_tile(cell, face), face.corner(x, y))
    return image


def svg_of(app: BlockstepApp) -> bytes:
    with app._context():
        return app.export_screenshot(simplify=True).encode()


def png_of(frame: Frame) -> bytes:
    buffer = io.BytesIO()
    draw_frame(frame).save(buffer, "PNG")
    return buffer.getvalue()


def screenshot(app: BlockstepApp, suffix: str) -> bytes:
    """Give the screen as an SVG if the suffix says so, and else as a PNG."""
    return svg_of(app) if suffix.lower() == ".svg" else png_of(frame_of(app))
