"""The neighbourhoods of an undirected graph, as a class on its vertices."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from verify.classes.python_sources import from_python
from verify.classes.tables import Table, refuse_too_large
from verify.display import counted
from verify.errors import InputError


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


def from_object(source: Any, graph: str) -> Table:
    """From pairs, a mapping to neighbours, a networkx graph or an adjacency matrix."""
    source = getattr(source, "adj", source) if not hasattr(source, "shape") else source
    if isinstance(source, Mapping):
        pairs: list[Any] = [(vertex,) for vertex in source]
        for vertex, others in source.items():
            if isinstance(others, str) or not isinstance(others, Iterable):
                raise InputError(f"the neighbours of {vertex!r:.40} must be a list or a set")
            pairs += [(vertex, other) for other in others]
        return _from_pairs(pairs, graph)
    if getattr(source, "ndim", 1) == 2 and source.shape[1] != 2:
        return from_adjacency(from_python(source, None, ()), graph)
    if getattr(source, "shape", None) == (2, 2):
        raise InputError("a 2 by 2 array is ambiguous: give the edges as a list of pairs")
    return _from_pairs(source.to_numpy() if hasattr(source, "columns") else source, graph)


def _from_pairs(pairs: Iterable[Any], graph: str) -> Table:
    edges = []
    for number, pair in enumerate(pairs, 1):
        ends = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else []
        if len(ends) not in (1, 2):
            raise InputError(f"edge {number}, {pair!r:.40}, is not a pair of vertices")
        edges.append([str(end) for end in ends])
    return neighbourhoods(edges, graph)
