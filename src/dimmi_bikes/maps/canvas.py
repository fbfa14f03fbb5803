"""A sheet that takes latitudes and longitudes, drawn oversize for smooth edges."""

import io
import math
from contextlib import suppress
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont

from dimmi_bikes.geometry import METRES_PER_DEGREE, Point
from dimmi_bikes.places.words import plain

WIDTH, HEIGHT = 1040, 780
"""Everything on the sheet is large, since a phone shows it some 300 points wide."""
Pixel = tuple[float, float]


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in ("LiberationSans-Regular.ttf", "Arial.ttf", "arial.ttf", "DejaVuSans.ttf"):
        with suppress(OSError):
            return ImageFont.truetype(name, size, layout_engine=ImageFont.Layout.BASIC)
    return ImageFont.load_default(size)


class Canvas:
    def __init__(self, points: NDArray[np.float64], colour: str, closest: float) -> None:
        """Fits the points, with a margin, at no fewer than `closest` metres a pixel."""
        low, high = points.min(axis=0), points.max(axis=0)
        self.centre = Point(*map(float, (low + high) / 2))
        metres = METRES_PER_DEGREE * np.array([1, math.cos(math.radians(self.centre.lat))])
        self.metres_per_pixel = max(closest, *map(float, (high - low) * metres / (HEIGHT - 230, WIDTH - 240)))
        self._pixels_per_degree = metres / self.metres_per_pixel * (-1, 1)
        half = np.array([HEIGHT, WIDTH]) / 2 / abs(self._pixels_per_degree)
        (south, west), (north, east) = (self.centre - half).tolist(), (self.centre + half).tolist()
        self.box = south, west, north, east
        self.image = Image.new("RGB", (WIDTH, HEIGHT), colour)
        self.pen = ImageDraw.Draw(self.image)
        self._taken: list[tuple[float, float, float, float]] = []

    def pixels(self, points: ArrayLike) -> list[Pixel]:
        rows = (np.asarray(points, float) - self.centre) * self._pixels_per_degree
        return [(x + WIDTH / 2, y + HEIGHT / 2) for y, x in rows.tolist()]

    def disc(self, at: Pixel, radius: float, colour: str) -> None:
        self.pen.ellipse((at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius), colour)

    def line(self, pixels: list[Pixel], colour: str, width: int) -> None:
        self.pen.line(pixels, colour, width)
        for corner in pixels if width > 5 else ():
            self.disc(corner, width / 2 - 0.5, colour)

    def is_free(self, left: float, top: float, right: float, bottom: float) -> bool:
        free = left > 0 and top > 0 and right < WIDTH and bottom < HEIGHT
        return free and not any(
            a < right and c > left and b < bottom and d > top for a, b, c, d in self._taken
        )

    def occupy(self, at: Pixel, across: float, up: float) -> None:
        self._taken.append((at[0] - across, at[1] - up, at[0] + across, at[1] + up))

    def text(self, at: Pixel, text: str, size: int, colour: str, anchor: str = "mm", halo: int = 4) -> None:
        font = _font(size)
        if not isinstance(getattr(font, "path", None), str):
            text = plain(text)  # Pillow's own font has no accented letters.
        self.pen.text(at, text, colour, font, anchor, stroke_width=halo, stroke_fill="white")

    def label(self, at: Pixel, text: str, colour: str, angle: float = 0, size: int = 27) -> bool:
        """Writes the text, turned anticlockwise by `angle` degrees, if there is room."""
        length, turn = _font(size).getlength(text), math.radians(angle)
        steps = np.linspace(-length / 2, length / 2, int(length / 25) + 2)
        spots = [(at[0] + step * math.cos(turn), at[1] - step * math.sin(turn)) for step in steps]
        if not all(self.is_free(x - 16, y - 16, x + 16, y + 16) for x, y in spots):
            return False
        for spot in spots:
            self.occupy(spot, 22, 22)
        tag, sheet = Image.new("RGBA", (int(length) + 16, 52), (255, 255, 255, 0)), self.pen
        self.pen = ImageDraw.Draw(tag)
        self.text((tag.width / 2, 26), text, size, colour)
        self.pen, tag = sheet, tag.rotate(angle, Image.Resampling.BILINEAR, expand=True)
        self.image.paste(tag, (round(at[0] - tag.width / 2), round(at[1] - tag.height / 2)), tag)
        return True

    def png(self) -> bytes:
        small = self.image.resize((720, 540), Image.Resampling.LANCZOS).quantize(
            128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE
        )
        small.save(file := io.BytesIO(), "PNG")
        return file.getvalue()
