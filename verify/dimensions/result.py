"""What `dim` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from verify.classes.hypothesis_class import HypothesisClass
from verify.dimensions.drawing import draw_tree
from verify.dimensions.littlestone import counting_bound
from verify.dimensions.tree import ShatteredTree
from verify.display import Printable, plain


@dataclass(frozen=True, repr=False, kw_only=True)
class Dimensions(Printable):
    """The dimensions of a class.

    A measure that was cut short is None, `bounds` maps its name to (lower, upper), and `limit`
    gives the cause. `tree` is the deepest shattered tree found; the empty class has none.
    """

    hypothesis_class: HypothesisClass
    ldim: int | None
    tree: ShatteredTree | None
    bounds: Mapping[str, tuple[int, int]] = field(default_factory=dict, hash=False)
    limit: str | None = None

    @property
    def hypotheses(self) -> int:
        return len(self.hypothesis_class.hypotheses)

    @property
    def points(self) -> int:
        return self.hypothesis_class.points

    def __str__(self) -> str:
        source = self.hypothesis_class
        lines = [source.headline]
        if source.reading:
            lines.append(plain(f"Read with {source.reading}."))
        if self.tree is None:
            return "\n".join([*lines, "", "Littlestone dimension: -1 (the class is empty)"])
        depth = self.tree.depth
        if self.ldim is None:
            upper = self.bounds["ldim"][1]
            value = f"between {depth} and {upper}; {self.limit}"
        else:
            upper, value = self.ldim, str(self.ldim)
        if upper == counting_bound(source):
            reason = f"depth {upper + 1} needs {2 ** (upper + 1):,} hypotheses"
        else:
            reason = f"z3 shows that no tree of depth {upper + 1} is shattered"
        lines += [
            "",
            f"Littlestone dimension: {value}",
            f"  at most {upper}: {reason}",
            f"  at least {depth}: this tree is shattered, as checked leaf by leaf",
            "",
            draw_tree(self.tree, source),
        ]
        return "\n".join(lines)
