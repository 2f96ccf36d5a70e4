"""Writing certificates, in the format that `verify/recheck.py` reads."""

import json
import time
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from verify import recheck
from verify.classes.hypothesis_class import HypothesisClass
from verify.dimensions.littlestone import counting_bound
from verify.dimensions.search.choice import Engine
from verify.dimensions.tree import ShatteredTree
from verify.errors import InternalError, LimitError
from verify.files import write_atomically

Certificate = dict[str, Any]


def ldim_certificate(
    source: HypothesisClass, tree: ShatteredTree | None, *, exact: bool, seconds: float
) -> Certificate:
    """With `exact`, the tree's depth is the dimension, and a learner's strategy shows it."""
    depth = tree.depth if tree else -1
    certificate = _heading(source, "ldim", depth, exact)
    if tree:
        certificate["tree"] = {"points": list(tree.points), "leaves": list(tree.leaves)}
    if exact and depth < counting_bound(source):
        engine = Engine(source, time.monotonic() + seconds, lambda _: None)
        try:
            certificate["strategy"] = [state._asdict() for state in engine.strategy(depth)]
        except TimeoutError:
            raise LimitError("the time limit was reached before the strategy was found") from None
    return certificate


def vc_certificate(source: HypothesisClass, points: Sequence[int]) -> Certificate:
    value = len(points) if source.hypotheses else -1
    return _heading(source, "vc", value, exact=False) | {"shattered": list(points)}


def threshold_certificate(
    source: HypothesisClass, points: Sequence[int], hypotheses: Sequence[int]
) -> Certificate:
    ladder = {"points": list(points), "hypotheses": list(hypotheses)}
    return _heading(source, "threshold", len(points), exact=False) | {"ladder": ladder}


def write_certificate(path: str | PathLike[str], certificate: Certificate) -> None:
    lines = (
        f"{json.dumps(k)}: {json.dumps(v, separators=(',', ':'))}" for k, v in certificate.items()
    )
    text = "{" + ",\n ".join(lines) + "}\n"
    try:
        recheck.verify(json.loads(text))
    except recheck.Invalid as error:
        raise InternalError(f"the certificate that was made is invalid: {error}") from None
    write_atomically(Path(path), text)


def _heading(source: HypothesisClass, measure: str, value: int, exact: bool) -> Certificate:
    return {
        "format": recheck.FORMAT,
        "measure": measure,
        "value": value,
        "proves": "exactly" if exact else "at least",
        "hypotheses": list(source.hypotheses),
    }
