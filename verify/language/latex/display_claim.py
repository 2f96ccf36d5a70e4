"""One display and its annotations, as a claim and the assumptions that it makes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from verify.errors import InputError, Place
from verify.language import tree
from verify.language.claims import Claim
from verify.language.draft import Draft, links_of
from verify.language.latex.conditions import check_shared_bounds, read_conditions
from verify.language.latex.context import Context
from verify.language.latex.cursor import Cursor, parsed, word
from verify.language.latex.document import Display
from verify.language.latex.expansion import Expander
from verify.language.latex.formula import Formula
from verify.language.latex.layout import lay_out
from verify.language.latex.names import read_name
from verify.language.latex.nodes import Node, Nodes, has_outer, shown, split
from verify.language.latex.remarks import ADVICE, Condition, Remarks
from verify.language.latex.resolution import line_at
from verify.language.latex.rows import Chain, Rows, read_rows
from verify.language.latex.statements import DECLARATIONS, Parts, Statement, around
from verify.language.latex.tokens import STRING
from verify.language.latex.trust import Trust
from verify.language.scope import Parsed, Scope, unquoted
from verify.language.tree import Relation

_ID = r"[^\s(),;]+"
_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


def display_id(display: Display) -> str:
    place = display.opening.place
    return display.labels[0] if display.labels else f"{place.file}:{place.line}"


class DisplayClaim:
    def __init__(self, display: Display, expander: Expander, opaque: list[Nodes], key: str) -> None:
        self.key = key  # Unlike the id, it stays when the display moves.
        self.display, self.expander, self.opaque = display, expander, opaque
        self.draft = Draft(display_id(display), "", display.opening.place, "claim")
        self.trust = Trust(self.draft)
        self.ignores_remarks = False
        self.span: Nodes | None = None
        self.occurrences = count()

    def _context(self, scope: Scope, place: Place, plain: bool) -> Context:
        draft = self.draft
        inner = replace(scope, line=line_at(place), names=draft.names)
        integers = frozenset(variable.name for variable in draft.variables if variable.integer)
        return Context(inner, plain, self.opaque, self.key, self.occurrences, integers=integers)

    def read(self, statement: Statement, scope: Scope) -> None:
        keyword, place = statement.keyword, statement.place
        parts = Parts(place, self._context(scope, place, plain=True))
        match keyword:
            case "check":
                statement.matched("", "check")
            case "ignore":
                self.ignores_remarks = bool(statement.matched("remarks", "ignore remarks"))
            case "title":
                self.draft.title = unquoted(word(statement.matched(STRING, 'title "…"')[0], place))
            case "for":
                if self.span is not None:
                    raise InputError("a display takes one 'for'", place)
                self.span = statement.nodes(self.expander)
            case "assume":
                self._assume(statement, parts)
            case _ if keyword in DECLARATIONS:
                self._declare(statement, parts, scope)
            case _:
                self.draft.read(keyword, self._parts(statement, parts), parts.context.scope)

    def _declare(self, statement: Statement, parts: Parts, scope: Scope) -> None:
        nodes = statement.nodes(self.expander)
        names, members = around(nodes, "in")
        is_interval = bool(
            members and members[0].text in ("(", "[") and has_outer(members[1:-1], ",")
        )
        domain = None if members is None or is_interval else parts.domain(members)
        for piece in split(names, [","]):  # One at a time: a range may use an earlier name.
            declared = parsed("names", parts.declared(piece))
            self.draft.read("declare", [statement.keyword, declared, domain], parts.context.scope)
        if members and is_interval:
            context = self._context(scope, statement.place, plain=True)
            whole = [*names, Node("\\in", statement.place), *members]
            chains = parsed("chains", *read_conditions(whole, statement.place, context))
            self.draft.read("given", [chains, None], context.scope)

    def _parts(self, statement: Statement, parts: Parts) -> list[Any]:
        keyword, place = statement.keyword, statement.place
        if keyword in ("expect", "note"):
            pattern, form = (
                (r"\w+", "expect VERDICT") if keyword == "expect" else (STRING, 'note "…"')
            )
            return [
                word(statement.matched(pattern, form)[0], statement.source.place(statement.start))
            ]
        if keyword == "repairs":
            return re.findall(_ID, statement.matched(rf"{_ID}(\s*,\s*{_ID})*", "repairs ID, …")[0])
        if keyword == "use":
            name = statement.matched(rf"({_ID}).*", "use ID(x = …)")[1]
            return [word(name, place), *parts.bindings(statement.nodes(self.expander, len(name)))]
        nodes = statement.nodes(self.expander)
        if keyword in ("let", "substitute"):
            left, right = parts.equation(nodes)
            shared = replace(parts, context=replace(parts.context, owner=""))
            return [parts.name(left)[0], None, shared.value(right)]
        if keyword == "induction":
            return [parts.name(nodes)[0]]
        if keyword == "test":
            return parts.choices(nodes)
        chains = parts.chains(nodes)
        if keyword == "cases" and chains[1]:
            raise InputError("'cases' takes no 'for'", place)
        return chains

    def _assume(self, statement: Statement, parts: Parts) -> None:
        form = 'assume link 2 "reason", or assume FACT "reason", or assume "reason"'
        match = statement.matched(rf'([^"“]*)({STRING})', form)
        what, reason = match[1].strip(), unquoted(word(match[2], statement.place))
        if not reason.strip():
            raise InputError("an assumption needs its reason, between the quotes", statement.place)
        if links := re.fullmatch(r"links?\b\s*(.+)|([^\s<>=\\≤≥≠]+)", what):
            self.trust.mark(links[1] or links[2], reason, statement.place)
            return
        if not what:
            self.draft.keyword, self.draft.title = "assume", reason
            return
        chains, over = parts.chains(statement.nodes(self.expander, 0, len(match[1])))
        self.trust.grant(
            links_of(chains.children, over, parts.context.scope), reason, statement.place
        )

    def finished(self, scope: Scope) -> list[Claim]:
        """The assumptions, and last the display's own claim."""
        place = self.draft.place
        parts, span = Parts(place, self._context(scope, place, plain=True)).span(self.span)
        context = replace(parts.context, plain=False)
        remarks = Remarks(lambda node: _is_name(node, context), self.ignores_remarks)
        rows = read_rows(lay_out(self.display.tokens), remarks, self.display.opening.text)
        self._read_conditions(rows, context)
        chains: list[Parsed] = []
        names = []
        for chain in rows.chains:
            read = Formula(chain.nodes, place, context).chain()
            size = len(read.children) // 2
            if size == 0:
                cause = f"'{shown(chain.nodes)}' claims nothing: it has no = or \\le, or the like"
                raise InputError(cause, chain.nodes[0].place if chain.nodes else place)
            if chain.is_close:
                check_shared_bounds([*chains[-1:], read], chain.nodes[0], is_listed=False)
            own, rows.names = rows.names[:size], rows.names[size:]
            if not self._is_side_condition(
                chain, links_of([read], None, context.scope) if not span else []
            ):
                chains.append(read)
                names += own
        if not chains:
            raise InputError("this display holds no formula", place)
        self.draft.links += links_of(chains, span, context.scope)
        claims = self.trust.claims(names, self.display.text)
        _check_evaluable(claims[-1])
        return claims

    def _is_side_condition(self, chain: Chain, links: Sequence[Relation]) -> bool:
        """As in `\\ln x \\le x - 1, \\quad x > 0`. It must repeat what is given."""
        sides = [_unsigned(side) for link in links for side in (link.left, link.right)]
        names = [side for side in sides if tree.free_names(side) or _has_opaque(side)]
        if not (chain.is_beside and names and all(isinstance(side, tree.Name) for side in names)):
            return False
        if self.ignores_remarks or all(map(self._is_given, links)):
            return True
        if len(set(names)) > 1 and not isinstance(sides[-1], tree.Num):
            return False
        cause = f"{shown(chain.nodes)} could be a condition or a second claim"
        advice = "if it is a condition, repeat it after 'given'; if a claim, give it its own row"
        raise InputError(f"{cause}; {advice}", chain.nodes[0].place)

    def _is_given(self, link: Relation) -> bool:
        flipped = Relation(_FLIPPED[link.operator], link.right, link.left)
        return link in self.draft.givens or flipped in self.draft.givens

    def _read_conditions(self, rows: Rows, context: Context) -> None:
        for condition, is_last in rows.conditions:
            if self._is_about_the_span(condition, context):
                continue
            place = condition.nodes[0].place if condition.nodes else self.draft.place
            try:
                chains = read_conditions(condition.nodes, place, replace(context))
                links = links_of(chains, None, context.scope)
            except InputError as error:
                raise InputError(
                    f"in this condition, {error.cause}; or {ADVICE}", error.place
                ) from None
            new = [link for link in links if not self._is_given(link)]
            if new and not (condition.is_announced and is_last and len(rows.chains) == 1):
                cause = "this may be a condition on a part of the display"
                raise InputError(
                    f"{cause}; repeat it after 'given', or add 'ignore remarks'", place
                )
            self.draft.givens += new

    @staticmethod
    def _is_about_the_span(condition: Condition, context: Context) -> bool:
        nodes = [node for node in condition.nodes if node.text != ","]
        is_range = (len(nodes) > 1 and nodes[1].text in ("\\in", "=")) or len(nodes) == 1
        return is_range and nodes[0].text.lstrip("\\") in context.bound


def _is_name(node: Node, context: Context) -> bool:
    try:
        name = read_name(Cursor([node], node.place, plain=False), lambda _: False).name
    except InputError:
        return False
    known = [*context.scope.names, *context.scope.definitions, "Var", "Cov", "Prob", "E_rm", "e_rm"]
    is_opaque = any(shown(start[:1]) == shown([node]) for start in context.opaque)
    return (
        is_opaque
        or bool(context.definition(name))
        or any(f"{k}_".startswith(f"{name}_") for k in known)
    )


def _unsigned(side: tree.Expr) -> tree.Expr:
    """|x| < 1 is as likely a condition as x < 1."""
    is_abs = isinstance(side, tree.Call) and side.function == "abs"
    return side.arguments[0] if isinstance(side, tree.Call) and is_abs else side


def _has_opaque(expr: tree.Expr) -> bool:
    return any(isinstance(node, tree.Opaque) for node in tree.walk(expr))


def _check_evaluable(claim: Claim) -> None:
    parts = [part for line in (*claim.givens, *claim.links) for part in tree.parts_of(line)]
    parts += [domain for choices in (claim.domains, *claim.tests) for _, domain in choices]
    applied = [node for part in parts for node in tree.walk(part) if isinstance(node, tree.Apply)]
    opaque = [node for node in applied if isinstance(node, tree.Opaque)]
    if opaque and (len(opaque) < len(applied) or any(v.kind != "number" for v in claim.variables)):
        cause = (
            "an opaque term has no value, so its claim cannot speak of finite sets, classes or laws"
        )
        raise InputError(cause, opaque[0].place)
