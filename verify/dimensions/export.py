"""Writing a result's tree to a file."""

import os
from pathlib import Path

from verify.dimensions.drawing import TreeLabels, tree_text
from verify.dimensions.pictures import tree_svg, tree_tikz
from verify.errors import InputError, Place
from verify.files import write_atomically

MAX_PICTURE_LEVELS = 8
MAX_TEXT_LEVELS = 16

_FORMATS = {
    ".txt": (tree_text, MAX_TEXT_LEVELS),
    ".svg": (tree_svg, MAX_PICTURE_LEVELS),
    ".tex": (tree_tikz, MAX_PICTURE_LEVELS),
}


class TreeExports:
    """For a result that holds a shattered tree."""

    def _labels(self, levels: int) -> TreeLabels:
        raise NotImplementedError

    def tree_svg(self) -> str:
        """The tree as one `<svg>` element."""
        return tree_svg(self._labels(MAX_PICTURE_LEVELS))

    def save_tree(self, path: str | os.PathLike[str]) -> None:
        """Write the tree as text, SVG or TikZ, as the name ends in .txt, .svg or .tex."""
        path = Path(path)
        labels = self._labels(tree_levels(path))
        draw, _ = _FORMATS[path.suffix.lower()]
        write_atomically(path, draw(labels) + "\n")


def tree_levels(path: Path) -> int:
    """How many levels a file of this kind shows."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError("a tree's file name must end in .txt, .svg or .tex", Place(str(path)))
    return _FORMATS[path.suffix.lower()][1]
