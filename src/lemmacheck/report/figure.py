"""A plot, as data and as inline SVG. Colours come from the page's style sheet."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

WIDTH, HEIGHT = 480, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 464, 12, 252
_TICKS = 6  # at most, on an axis
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Series:
    label: str
    x: Collection[float]
    y: Collection[float]
    style: Literal["line", "dashed", "dots"] = "line"


@dataclass(frozen=True, kw_only=True)
class Figure:
    title: str
    caption: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False
    log_y: bool = False
    after: str = ""  # the name of the claim that it explains; otherwise it goes at the end


@dataclass(frozen=True)
class Axis:
    """A scale from values to pixels, whose ends are round numbers."""

    low: float
    high: float
    step: float
    log: bool
    start: int
    end: int

    @classmethod
    def covering(cls, values: Sequence[float], log: bool, start: int, end: int) -> Axis:
        scaled = [math.log10(value) if log else value for value in values] or [0.0]
        low, high = min(scaled), max(scaled)
        rough = max((high - low or abs(high) or 1) / _TICKS, 1 if log else 0)
        unit = 10 ** math.floor(math.log10(rough))
        step = next(k * unit for k in (1, 2, 5, 10) if k * unit >= rough)
        first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
        return cls(first * step, max(last, first + 1) * step, step, log, start, end)

    def pixel(self, value: float) -> float:
        return self._at(math.log10(value) if self.log else value)

    def _at(self, scaled: float) -> float:
        return round(self.start + (scaled - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        marks = (self.low + k * self.step for k in range(round((self.high - self.low) / self.step) + 1))
        return [(self._at(mark), self._label(mark)) for mark in marks]

    def _label(self, mark: float) -> str:
        if self.log:
            return "10" + str(round(mark)).translate(_RAISED) if round(mark) else "1"
        return f"{round(mark / self.step) * self.step:g}".replace("-", "−")


def draw(figure: Figure) -> tuple[Axis, Axis, list[str]]:
    """The two axes, and an SVG path for each series. Points that an axis cannot show are left out."""

    def shown(value: float, log: bool) -> bool:
        return math.isfinite(value) and (value > 0 or not log)

    points = [
        [(x, y) for x, y in zip(s.x, s.y, strict=True) if shown(x, figure.log_x) and shown(y, figure.log_y)]
        for s in figure.series
    ]
    across = Axis.covering([x for run in points for x, _ in run], figure.log_x, _LEFT, _RIGHT)
    up = Axis.covering([y for run in points for _, y in run], figure.log_y, _BOTTOM, _TOP)
    paths = []
    for series, run in zip(figure.series, points, strict=True):
        pixels = [f"{across.pixel(x):g} {up.pixel(y):g}" for x, y in run]
        dots = series.style == "dots"  # a dot is a line of no length, with round ends
        paths.append("".join(f"M{at}h0" if dots else f"{'L' if i else 'M'}{at}" for i, at in enumerate(pixels)))
    return across, up, paths
