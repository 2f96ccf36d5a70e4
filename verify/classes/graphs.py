"""The neighbourhoods of an undirected graph, as a class on its vertices."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from verify.classes.delimited import COMMENT_MARKS, Row, at_line, split_rows
from verify.classes.tables import Table, refuse_too_large
from verify.display import counted
from verify.errors import InputError

_END = re.compile(
    r"source|target|from|to|src|dst|head|tail|(node|vertex)[ _]?[12ab]|(from|to)node(id)?",
    re.IGNORECASE,
)
_WEIGHT = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_DIMACS = re.compile(r"^p +(?:edges?|col) +(\d{1,18}) +\d+ *$", re.MULTILINE)


def neighbourhoods(
    edges: Iterable[Sequence[str]], graph: str, reading: Sequence[str] = ()
) -> Table:
    """An edge with one end only adds that vertex."""
    neighbours: dict[str, set[str]] = {}
    for edge in edges:
        for end in edge:
            if end not in neighbours:
                neighbours[end] = set()
                refuse_too_large(len(neighbours), len(neighbours))
        if len(edge) == 2:
            neighbours[edge[0]].add(edge[1])
            neighbours[edge[1]].add(edge[0])
    vertices = list(neighbours)
    if all(map(str.isdecimal, vertices)):
        vertices.sort(key=lambda vertex: (len(vertex), vertex))
    position = {vertex: at for at, vertex in enumerate(vertices)}
    rows = []
    for vertex in vertices:
        row = bytearray(b"0") * len(vertices)
        for other in neighbours[vertex] | ({vertex} if graph == "closed" else set()):
            row[position[other]] = ord("1")
        rows.append(row.decode())
    loops = sum(vertex in others for vertex, others in neighbours.items())
    count = (sum(map(len, neighbours.values())) + loops) // 2
    size = f"{counted(len(vertices), 'vertex', 'vertices')} and {counted(count, 'edge')}"
    phrases = [f"the {graph} neighbourhoods of an undirected graph of {size}", *reading]
    phrases += [f"{counted(loops, 'loop')} kept"] * bool(loops)
    layout = "N[{}]" if graph == "closed" else "N({})"
    names = [layout.format(vertex) for vertex in vertices]
    return Table(rows, len(vertices), names, vertices, tuple(phrases))


def from_adjacency(matrix: Table, graph: str) -> Table:
    if len(matrix.rows) != matrix.width:
        shape = f"{len(matrix.rows):,} by {matrix.width:,}"
        raise InputError(f"the adjacency matrix of a graph is square, but this is {shape}")
    names = matrix.column_names or [str(at + 1) for at in range(matrix.width)]
    if len(set(names)) < len(names) or (matrix.row_names and matrix.row_names != names):
        raise InputError("the rows and columns must name the same distinct vertices, in one order")
    edges: list[tuple[str, ...]] = [(name,) for name in names]
    for name, row in zip(names, matrix.rows, strict=True):
        edges += [(name, names[one.start()]) for one in re.finditer("1", row)]
    return neighbourhoods(edges, graph, matrix.reading)


def from_pairs(pairs: Iterable[Any], graph: str) -> Table:
    edges = []
    for number, pair in enumerate(pairs, 1):
        ends = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else []
        if len(ends) not in (1, 2):
            raise InputError(f"edge {number}, {pair!r:.40}, is not a pair of vertices")
        edges.append([str(end) for end in ends])
    return neighbourhoods(edges, graph)


def read_edges(text: str, graph: str) -> Table:
    if declared := _DIMACS.search(text):
        return neighbourhoods(_dimacs_edges(text, int(declared[1])), graph, ["the DIMACS format"])
    rows = split_rows(text, _separator(text)).rows
    rows = [row for row in rows if not row.cells[0].startswith(COMMENT_MARKS)]
    start = _first_edge(rows)
    reading = [f"edges from line {rows[start].line}"] if 0 < start < len(rows) else []
    header = rows[start - 1].cells if start else None
    rows = [row for row in rows[start:] if row.cells != header]
    if not rows:
        raise InputError("the file lists no edges")
    _refuse_counts(rows)
    widest = max(row.used for row in rows)
    edges = [_edge(row, widest) for row in rows]
    return neighbourhoods(edges, graph, reading + ["weights ignored"] * (widest > 2))


def _separator(text: str) -> str:
    lines = [line.strip() for line in text[-20_000:].split("\n")]
    sample = [line for line in lines if line and not line.startswith(COMMENT_MARKS)][-20:]
    sample = [re.sub(r'"[^"]*"|\{.*\}', "name", line) for line in sample]
    marks = [mark for mark in "\t;,|" if 2 * sum(mark in line for line in sample) > len(sample)]
    return marks[0] if marks else " "


def _first_edge(rows: Sequence[Row]) -> int:
    """Skip a header with usual titles, or any words above vertices that are all numbers."""
    for at, row in enumerate(rows[:20]):
        if row.used > 1 and all(map(_END.fullmatch, row.cells[:2])):
            return at + 1
    numbered = [all(cell.isdecimal() for cell in row.cells[:2] if cell) for row in rows]
    start = numbered.index(True) if True in numbered else 0
    wordy = not any(row.cells[0].isdecimal() for row in rows[:start])
    return start if wordy and all(numbered[start:]) else 0


def _refuse_counts(rows: Sequence[Row]) -> None:
    """Some programs begin the file with the numbers of vertices and edges."""
    first, rest = rows[0].cells[: rows[0].used], rows[1:]
    if len(first) != 2 or first[1] != str(len(rest)) or not first[0].isdecimal():
        return
    vertices = {cell for row in rest for cell in row.cells[:2] if cell}
    if not rest or not all(v.isdecimal() and len(v) < 19 for v in [first[0], *vertices]):
        return
    if int(first[0]) >= max(map(int, vertices)) + ("0" in vertices):
        raise InputError(
            "this line is ambiguous: it may be an edge, or count the vertices and edges; "
            "delete it if it counts them, or else move it down",
            at_line(rows[0].line),
        )


def _edge(row: Row, widest: int) -> Sequence[str]:
    ends, extra = row.cells[: min(2, row.used)], row.cells[2 : row.used]
    if not all(ends):
        raise InputError("this edge lacks its first vertex", at_line(row.line))
    if len(ends) == 1 or widest == 2 or (extra and extra[0].startswith("{")):
        return ends
    if len(extra) > 1 or (extra and not _WEIGHT.fullmatch(extra[0])):
        raise InputError("an edge is two vertices and at most a weight", at_line(row.line))
    if not extra:
        raise InputError("this edge has no weight, but others have a third cell", at_line(row.line))
    if not float(extra[0].replace(",", ".")):
        cause = "a weight of 0 is ambiguous: delete the line if it is no edge, or else the weights"
        raise InputError(cause, at_line(row.line))
    return ends


def _dimacs_edges(text: str, order: int) -> list[Sequence[str]]:
    refuse_too_large(order, order)
    vertices = dict.fromkeys(str(vertex) for vertex in range(1, order + 1))
    edges: list[Sequence[str]] = [(vertex,) for vertex in vertices]
    for number, line in enumerate(text.split("\n"), 1):
        kind, *ends = line.split() or ["c"]
        if kind == "e" and len(ends) == 2 and all(end in vertices for end in ends):
            edges.append(ends)
        elif kind not in ("c", "p"):
            raise InputError(f"expected 'e' and two vertices from 1 to {order}", at_line(number))
    return edges
