"""A short text that changes when a figure's data or labels do.

nbval compares text and skips images, and pixels differ between machines. So each figure is
stored with this fingerprint as its plain-text form.
"""

import hashlib
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike


def fingerprint(figure: Figure) -> str:
    """The figure's axis labels, and a hash of all that it plots."""
    digest = hashlib.sha256(" ".join(text.get_text() for text in figure.texts).encode())
    for ax in figure.axes:
        digest.update("\n".join(_words(ax)).encode())
        for values in _numbers(ax):
            digest.update(_rounded(values))
    labelled = [ax for ax in figure.axes if ax.get_xlabel() and ax.get_ylabel()]
    subject = "".join(f" of {ax.get_ylabel()} against {ax.get_xlabel()}" for ax in labelled[:1])
    return f"<Figure{subject} #{digest.hexdigest()[:12]}>"


def _words(ax: Axes) -> list[str]:
    legend = ax.get_legend()
    texts = [*ax.texts, *(legend.get_texts() if legend else [])]
    labels = [ax.get_title("left"), ax.get_title(), ax.get_xlabel(), ax.get_ylabel()]
    return [*labels, ax.get_xscale(), ax.get_yscale(), *(text.get_text() for text in texts)]


def _numbers(ax: Axes) -> Iterator[ArrayLike]:
    for line in ax.lines:
        yield from np.transpose(line.get_xydata())
    for collection in ax.collections:
        yield from np.transpose(collection.get_offsets())
        if paths := collection.get_paths():
            yield from np.concatenate([path.vertices for path in paths]).T
        if (colours := collection.get_array()) is not None:
            yield colours
    for patch in ax.patches:
        yield from patch.get_patch_transform().transform(patch.get_path().vertices).T
    for image in ax.images:
        yield np.asarray(image.get_array())


def _rounded(values: ArrayLike) -> bytes:
    """The values to five digits of the largest, so that rounding noise does not show."""
    array = np.nan_to_num(np.asarray(values, dtype=float), posinf=0, neginf=0)
    scale = np.abs(array).max(initial=1e-4)
    # Data are often round numbers. Irrational cut points keep them clear of a tie.
    steps = np.floor(array / scale * 1e5 + 1 / np.pi).astype("<i8")
    return f"{scale * np.pi:.4e}".encode() + steps.tobytes()
