"""A shattered tree as SVG and TikZ. It grows to the right, so that long names have room."""

import html
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from verify.dimensions.drawing import TreeLabels
from verify.display import display_width

# Lengths are SVG pixels. Labels are monospaced, so their widths are known without the font.
_CHARACTER, _ROW, _BOX, _PADDING, _GAP, _MARGIN = 7.9, 28, 22, 9, 52, 14
_POINTS_PER_PIXEL = 0.6
_INK, _FAINT, _FILL, _EDGES = "1F2937", "5B6472", "EEF2F9", ("8A93A3", "1D5FBF")

_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma "
    "sigma tau upsilon phi chi psi omega"
)
_TEX = {
    **{chr(0x3B1 + i): f"$\\{name}$" for i, name in enumerate(_GREEK.split())},
    **dict(zip("ο ßøæ…", ("o", "\\ ", "\\ss{}", "\\o{}", "\\ae{}", "\\dots{}"), strict=True)),
    **dict(zip("≤≥≠−-,", ("$\\le$", "$\\ge$", "$\\ne$", "$-$", "{-}", "{,}"), strict=True)),
}


class _Box(NamedTuple):
    left: float
    right: float
    y: float


class _Layout:
    """A box for each node and then each leaf, level by level."""

    def __init__(self, labels: TreeLabels, length: Callable[[str], int]) -> None:
        self.boxes: list[_Box] = []
        left: float = _MARGIN
        rows = [labels.nodes[2**k - 1 : 2 ** (k + 1) - 1] for k in range(labels.levels)]
        for level, texts in enumerate([*rows, [bits for bits, _ in labels.leaves]]):
            right = left + max(map(length, texts)) * _CHARACTER + 2 * _PADDING
            step = _ROW * 2 ** (labels.levels - level)
            self.boxes += [_Box(left, right, _MARGIN + (i + 0.5) * step) for i in range(len(texts))]
            left = right + _GAP
        names = max(length(name) for _, name in labels.leaves)
        self.width = right + names * _CHARACTER + _MARGIN
        self.height = _ROW * len(labels.leaves) + 2 * _MARGIN

    def edges(self) -> Iterator[tuple[int, list[tuple[float, float]], tuple[float, float]]]:
        """A label, the four points of a Bézier curve, and where the label stands."""
        for child, end in enumerate(self.boxes[1:]):
            start, label = self.boxes[child // 2], child % 2
            middle = (start.right + end.left) / 2
            curve = [(start.right, start.y), (middle, start.y), (middle, end.y), (end.left, end.y)]
            yield label, curve, (middle, (start.y + end.y) / 2)


def tree_svg(labels: TreeLabels) -> str:
    """One element with no style sheet and no ids, so that a page can hold several."""
    layout = _Layout(labels, display_width)
    width, height = round(layout.width), layout.height

    def text(x: float, y: float, words: str, style: str) -> str:
        # XML forbids two non-characters that `plain` lets through.
        safe = html.escape(words).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
        return f'<text x="{x:.1f}" y="{y:.1f}" dy="0.35em" {style}>{safe}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-size="13" fill="#{_INK}" '
        'font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace">',
        f"<title>A shattered tree of depth {labels.levels + labels.hidden}</title>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
    ]
    for label, curve, (x, y) in layout.edges():
        start, *rest = (f"{a:.1f},{b:.1f}" for a, b in curve)
        colour = f"#{_EDGES[label]}"
        ink = colour if label else f"#{_FAINT}"
        parts += [
            f'<path d="M{start} C{" ".join(rest)}" fill="none" stroke="{colour}" '
            'stroke-width="1.4"/>',
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="6.5" fill="#fff"/>',
            text(x, y, str(label), f'text-anchor="middle" font-size="11" fill="{ink}"'),
        ]
    for (left, right, y), point in zip(layout.boxes, labels.nodes, strict=False):
        parts += [
            f'<rect x="{left:.1f}" y="{y - _BOX / 2:.1f}" width="{right - left:.1f}" '
            f'height="{_BOX}" rx="{_BOX // 2}" fill="#{_FILL}" stroke="#{_FAINT}"/>',
            text((left + right) / 2, y, point, 'text-anchor="middle"'),
        ]
    for box, (bits, name) in zip(layout.boxes[len(labels.nodes) :], labels.leaves, strict=True):
        parts.append(text(box.left + _PADDING / 2, box.y, bits, f'fill="#{_INK}"'))
        if name:
            parts.append(text(box.right, box.y, name, f'fill="#{_FAINT}" font-style="italic"'))
    return "\n".join([*parts, "</svg>"])


def tree_tikz(labels: TreeLabels) -> str:
    """For `\\input` where TikZ is loaded; elsewhere it makes itself a document."""
    layout = _Layout(labels, lambda words: sum(1 if _tex_character(c) else 8 for c in words))
    unit = _POINTS_PER_PIXEL
    width, height = (round(size * unit) + 20 for size in (layout.width, layout.height))

    def at(x: float, y: float) -> str:
        return f"({x:.1f},{y:.1f})"

    parts = [
        f"% A shattered tree of depth {labels.levels + labels.hidden}.",
        "% Compile this file alone, or \\input it in a document that loads tikz.",
        "\\ifdefined\\tikzpicture\\def\\LittlestoneEnd{}\\else",
        "  \\documentclass{article}\\usepackage{tikz}\\pagestyle{empty}",
        f"  \\usepackage[papersize={{{width}pt,{height}pt}},margin=10pt]{{geometry}}",
        "  \\def\\LittlestoneEnd{\\end{document}}\\begin{document}\\noindent",
        "\\fi",
        f"\\begin{{tikzpicture}}[x={unit}pt, y=-{unit}pt, font=\\small\\ttfamily, inner sep=0pt,",
        f"    point/.style={{draw=black!60, fill=blue!6, rounded corners={_BOX * unit / 2:.1f}pt,",
        f"      minimum height={_BOX * unit:.1f}pt}},",
        "    answer/.style={circle, fill=white, inner sep=0.7pt, font=\\scriptsize},",
        "    edge0/.style={semithick, black!55}, edge1/.style={semithick, blue!70!black},",
        "    leaf/.style={anchor=mid west}, named/.style={leaf, black!65}]",
    ]
    for label, curve, place in layout.edges():
        a, b, c, d = (at(*point) for point in curve)
        parts.append(
            f"  \\draw[edge{label}] {a} .. controls {b} and {c} .. {d} "
            f"{at(*place)} node[answer] {{{label}}};"
        )
    for (left, right, y), point in zip(layout.boxes, labels.nodes, strict=False):
        style = f"point, minimum width={(right - left) * unit:.1f}pt"
        parts.append(f"  \\node[{style}] at {at((left + right) / 2, y)} {{{_tex(point)}}};")
    for box, (bits, name) in zip(layout.boxes[len(labels.nodes) :], labels.leaves, strict=True):
        parts.append(f"  \\node[leaf] at {at(box.left + _PADDING / 2, box.y)} {{{_tex(bits)}}};")
        if name:
            parts.append(f"  \\node[named] at {at(box.right, box.y)} {{{_tex(name)}}};")
    return "\n".join([*parts, "\\end{tikzpicture}\\LittlestoneEnd"])


def _tex(words: str) -> str:
    return "".join(_tex_character(char) or f"[U+{ord(char):04X}]" for char in words)


def _tex_character(char: str) -> str | None:
    """None for a character that pdflatex cannot set without more packages."""
    if char in _TEX:
        return _TEX[char]
    if char.isascii():
        return char if char.isalnum() or char in "()[]+=/.*@" else f"{{\\char{ord(char)}}}"
    letter, *marks = list(unicodedata.normalize("NFD", char))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return None
