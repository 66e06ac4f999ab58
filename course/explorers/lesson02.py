"""Explorers for lesson 2, uncertainty in the line."""

import functools

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy import special

import helpers as h
from course.answers.numbers import Vector

from .registry import explorer
from .scene import Scene, checkbox, choice, slider
from .shapes import segments

ALPHA, BETA, SIGMA = 38, 0.45, 2.4
SAMPLES = 10_000
LARGEST = 60


@functools.cache
def _noise() -> Vector:
    return np.random.default_rng(2).normal(size=(LARGEST, SAMPLES))


@functools.cache
def _fits_to_noise(n: int) -> tuple[Vector, Vector, Vector, float]:
    """The mean, slope and SS_res of each sample of n errors with σ = 1, and the fathers' Sxx."""
    gaps, errors = np.linspace(-6, 6, n), _noise()[:n]
    s_xx = float(gaps @ gaps)
    means, slopes = errors.mean(axis=0), gaps @ errors / s_xx
    ss_res = np.einsum("ij,ij->j", errors, errors) - n * means**2 - s_xx * slopes**2
    return means, slopes, ss_res, s_xx


@explorer
def variance_divisor(figure: Figure) -> Scene:
    left, right = figure.subplots(1, 2)
    lost = {"n": 0, "n − 1": 1, "n − 2": 2}
    sizes, edges = np.arange(4, 31), np.linspace(0, 18, 37)

    left.set(xlim=(0, 18), ylim=(0, 20), title=f"Estimates from {SAMPLES:,} samples")
    left.set(xlabel="Estimate of σ² (square inches)", ylabel="Share of samples (%)")
    left.set(xticks=range(0, 19, 3), yticks=range(0, 21, 5))
    bars = left.stairs(np.zeros(36), edges, fill=True, color=h.DATA, alpha=0.5)
    truth = left.axvline(SIGMA**2, color=h.TRUTH, label="True σ²")
    average = left.axvline(SIGMA**2, color=h.FIT, linestyle="--", label="Average estimate")
    left.legend(loc="upper right")

    right.set(xlim=(3, 31), ylim=(0, 7), title="The average, at every sample size")
    right.set(xlabel="Number of sons", ylabel="Average estimate of σ²")
    mean_ss = SIGMA**2 * np.array([_fits_to_noise(n)[2].mean() for n in sizes])
    for (name, used), style in zip(lost.items(), [":", "--", "-"]):
        right.plot(sizes, mean_ss / (sizes - used), style, color=h.GUIDE, label=name)
    right.legend(loc="lower right", reverse=True, title="Divisor")
    (marker,) = right.plot([], [], "o", color=h.FIT, markersize=9)

    def update(n: int, divisor: str) -> str:
        estimates = SIGMA**2 * _fits_to_noise(n)[2] / (n - lost[divisor])
        mean = estimates.mean()
        bars.set_data(100 * np.histogram(estimates, edges)[0] / SAMPLES)
        average.set_xdata([mean, mean])
        marker.set_data([n], [mean])
        return (
            f"With {n} sons, SS_res divided by {divisor} averages {mean:.2f}. "
            f"That is {mean / SIGMA**2:.0%} of the true σ², {SIGMA**2:.2f}."
        )

    return Scene(
        "A histogram of estimates of the error variance with their average and the true value, "
        "beside the average for each divisor as the sample grows.",
        {"n": slider("Number of sons", 4, 30, 5), "divisor": choice("Divide by", list(lost))},
        [bars, truth, average, marker],
        update,
    )


@explorer
def sampling_lines(figure: Figure) -> Scene:
    left, right = figure.subplots(1, 2)
    drawn, ends = 50, np.array([63.0, 75.0])
    rows = np.arange(1, drawn + 1)

    left.set(xlim=ends, ylim=(62, 76), title=f"Lines from {drawn} samples (truth in black)")
    left.set(xlabel="Father's height (inches)", ylabel="Son's height (inches)")
    lines = LineCollection([], color=h.FIT, alpha=0.3, linewidth=1)
    left.add_collection(lines)
    (true_line,) = left.plot(ends, ALPHA + BETA * ends, color=h.TRUTH, zorder=3)

    right.set(xlim=(BETA - 1.6, BETA + 1.6), ylim=(0, drawn + 1), xlabel="Slope", ylabel="Sample")
    right.set_title("Their intervals (misses are bold)")
    right.axvline(BETA, color=h.TRUTH, linewidth=1.5)
    hits = LineCollection([], color=h.BAND, linewidth=1.2)
    misses = LineCollection([], color=h.RESIDUAL, linewidth=3)
    right.add_collection(hits)
    right.add_collection(misses)
    (dots,) = right.plot([], [], "o", color=h.TRUTH, markersize=2, zorder=3)

    def update(n: int, sigma: float, level: int, normal: bool) -> str:
        means, tilts, ss_res, s_xx = _fits_to_noise(n)
        quantile = (1 + level / 100) / 2
        multiplier = special.ndtri(quantile) if normal else special.stdtrit(n - 2, quantile)
        slopes = BETA + sigma * tilts
        margin = multiplier * sigma * np.sqrt(ss_res / (n - 2) / s_xx)
        caught = np.abs(slopes - BETA) <= margin

        slope, hit = slopes[:drawn], caught[:drawn]
        middle = ALPHA + BETA * ends.mean() + sigma * means[:drawn]
        lines.set_segments(segments(ends[0], middle - 6 * slope, ends[1], middle + 6 * slope))
        intervals = segments(slope - margin[:drawn], rows, slope + margin[:drawn], rows)
        hits.set_segments(intervals[hit])
        misses.set_segments(intervals[~hit])
        dots.set_data(slope, rows)
        return (
            f"{hit.sum()} of these {drawn} intervals contain the true slope, and so do "
            f"{caught.mean():.1%} of {SAMPLES:,}. Their average width is {2 * margin.mean():.2f}."
        )

    return Scene(
        "Lines fitted to many samples around the true line, beside each sample's confidence "
        "interval for the slope.",
        {
            "n": slider("Number of sons", 4, LARGEST, 12),
            "sigma": slider("σ (inches)", 0.5, 4, SIGMA, 0.1),
            "level": slider("Confidence level (%)", 50, 99, 95),
            "normal": checkbox("Use normal, not t"),
        },
        [lines, true_line, hits, misses, dots],
        update,
    )
