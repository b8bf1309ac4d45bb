"""The screen as a PNG, cell by cell, so that borders and blocks join exactly."""

import io
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.color import Color
from textual.strip import Strip

CELL_WIDTH, CELL_HEIGHT = 12, 23
_FONT_SIZE, _BASELINE, _MARGIN = 20, 18, 12
Colour = tuple[int, int, int]

_FILLED = {"█": (0, 0, 8, 8), "▐": (4, 0, 8, 8), "▔": (0, 0, 8, 1), "▀": (0, 0, 8, 4)}
_FILLED |= {glyph: (0, 0, eighths, 8) for eighths, glyph in enumerate("▏▎▍▌▋▊▉", 1)}
_FILLED |= {glyph: (0, 8 - eighths, 8, 8) for eighths, glyph in enumerate("▁▂▃▄▅▆▇", 1)}
"""Block elements as rectangles, in eighths of a cell."""


@cache
def font(bold: bool) -> ImageFont.FreeTypeFont:
    file = files("blockstep.tui.recording.fonts") / f"DejaVuSansMono{'-Bold' * bold}.ttf"
    return ImageFont.truetype(str(file), _FONT_SIZE)


@lru_cache(maxsize=8192)
def _tile(glyph: str, ink: Colour, paper: Colour, bold: bool) -> Image.Image:
    tile = Image.new("RGB", (CELL_WIDTH * cell_len(glyph), CELL_HEIGHT), paper)
    if glyph in _FILLED:
        left, top, right, bottom = _FILLED[glyph]
        tile.paste(
            ink, (left * CELL_WIDTH // 8, top * CELL_HEIGHT // 8, right * CELL_WIDTH // 8, bottom * CELL_HEIGHT // 8)
        )
    else:
        ImageDraw.Draw(tile).text((0, _BASELINE), glyph, ink, font(bold), anchor="ls")
    return tile


def _rgb(colour: Color | None, default: Colour) -> Colour:
    return default if colour is None or colour.is_default else colour.get_truecolor()


def draw_screen(rows: Sequence[Strip], ink: Colour, paper: Colour) -> Image.Image:
    size = (rows[0].cell_length * CELL_WIDTH + 2 * _MARGIN, len(rows) * CELL_HEIGHT + 2 * _MARGIN)
    image = Image.new("RGB", size, paper)
    for y, row in enumerate(rows):
        x = _MARGIN
        for text, style, _ in row:
            colours = [_rgb(style and style.color, ink), _rgb(style and style.bgcolor, paper)]  # type: ignore[arg-type]
            front, back = reversed(colours) if style and style.reverse else colours
            for glyph in filter(cell_len, text):
                image.paste(
                    tile := _tile(glyph, front, back, bool(style and style.bold)), (x, _MARGIN + y * CELL_HEIGHT)
                )
                x += tile.width
    return image


def png_bytes(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()
