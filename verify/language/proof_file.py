"""Reading the statements of one `.proof` file into claims and definitions."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from lark import Token

from verify.errors import InputError, Place
from verify.language.claims import Claim, Definition, Figure, Remark, Section
from verify.language.draft import Draft
from verify.language.lines import Line, parse, split_statements
from verify.language.scope import Scope, unquoted
from verify.language.tree import Name


@dataclass
class ProofFile:
    entries: list[Claim | Section | Remark | Figure] = field(default_factory=list)
    # These two include what its imports bring.
    definitions: dict[str, Definition] = field(default_factory=dict)
    visible: dict[str, Claim] = field(default_factory=dict)

    @property
    def claims(self) -> list[Claim]:
        return [entry for entry in self.entries if isinstance(entry, Claim)]

    def add(self, claim: Claim) -> None:
        _add(self.visible, claim.id, claim, "claim", claim.place)
        self.entries.append(claim)

    def include(self, other: "ProofFile", place: Place) -> None:
        for name, definition in other.definitions.items():
            _add(self.definitions, name, definition, "definition", place)
        for name, claim in other.visible.items():
            _add(self.visible, name, claim, "claim", place)

    def define(self, scope: Scope, name: Token, tokens: list[Token], body: Any) -> None:
        parameters = tuple(map(scope.new_name, tokens))
        for position, token in enumerate(tokens):
            if token in parameters[:position]:
                raise InputError(f"the parameter '{token}' is repeated", scope.line.place(token))
        inner = replace(scope, names={p: Name(p) for p in parameters}, parameters=parameters)
        place = scope.line.start
        definition = Definition(scope.new_name(name), parameters, inner.template(body), place)
        _add(self.definitions, definition.name, definition, "definition", place)


Importer = Callable[[str, Place], ProofFile]


def read_proof(source: str, file: str, importer: Importer) -> ProofFile:
    reader = _Reader(importer)
    for line in split_statements(source, file):
        reader.read(line)
    reader.finish_draft()
    return reader.result


class _Reader:
    def __init__(self, importer: Importer) -> None:
        self.importer = importer
        self.result = ProofFile()
        self.log: str | None = None
        self.draft: Draft | None = None

    def read(self, line: Line) -> None:
        parsed = parse(line)
        keyword = parsed.data.removesuffix("_line")
        parts: list[Any] = parsed.children
        scope = Scope(line, self.result.definitions, log=self.log)
        match keyword:
            case "import":
                self.result.include(self.importer(unquoted(parts[0]), line.start), line.start)
            case "log":
                if parts[0] not in ("2", "e"):
                    raise InputError("the base of log is 2 or e", line.place(parts[0]))
                self.log = "log2" if parts[0] == "2" else "ln"
            case "define":
                self.result.define(scope, parts[0], parts[1].children if parts[1] else [], parts[3])
            case "section":
                self.finish_draft()
                self.result.entries.append(Section(unquoted(parts[0]), line.start))
            case "remark":
                self.finish_draft()
                self.result.entries.append(Remark(str(parts[0]), line.start, unquoted(parts[1])))
            case "note" if self.draft is None and self.result.entries:
                last = self.result.entries.pop()
                note = f"{last.note} {unquoted(parts[0])}".strip()
                self.result.entries.append(replace(last, note=note))
            case "claim" | "assume" | "figure":
                self.finish_draft()
                self.draft = Draft(str(parts[0]), unquoted(parts[1]), line.start, keyword)
            case _ if self.draft is None:
                word = parts[0] if keyword == "declare" else keyword
                raise InputError(f"'{word}' belongs under a 'claim' line", line.start)
            case _:
                self.draft.read(keyword, parts, replace(scope, names=self.draft.names))

    def finish_draft(self) -> None:
        draft, self.draft = self.draft, None
        if draft and draft.keyword == "figure":
            self.result.entries.append(draft.figure())
        elif draft:
            self.result.add(draft.finished())


def _add(
    table: dict[str, Any], name: str, item: Claim | Definition, kind: str, place: Place
) -> None:
    first = table.setdefault(name, item)
    if first is not item:
        second = "" if item.place == place else f", and the second at {item.place}"
        cause = f"duplicate {kind} '{name}': the first is at {first.place}{second}"
        raise InputError(cause, place)
