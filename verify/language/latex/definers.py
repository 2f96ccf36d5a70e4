"""The commands that define macros."""

import re
from collections.abc import Callable, Iterator

from verify.language.latex.arguments import Arguments, Malformed, Tokens
from verify.language.latex.commands import BUILT_IN, DISPLAYS, INNER_DISPLAYS
from verify.language.latex.macros import Macro, Macros, Parameter
from verify.language.latex.tokens import Kind, Token, joined

Definitions = Iterator[tuple[str, Macro]]
Definer = Callable[[Token, Arguments, Macros], Definitions]


def _name(arguments: Arguments) -> str:
    if not re.fullmatch(r"\\([A-Za-z@]+|.)|~", name := arguments.word()):
        raise Malformed
    return name


def _body(arguments: Arguments) -> Tokens:
    return tuple(token for token in arguments.one() if token.kind is not Kind.COMMENT)


def _doubtful(command: Token) -> Macro:
    return Macro(doubt=f"its definition by {command.text} at {command.place} is not understood")


def _parameters(arguments: Arguments) -> tuple[Parameter, ...]:
    count = joined(arguments.optional() or ()) or "0"
    if count not in tuple("0123456789"):
        raise Malformed
    first = Parameter(default=arguments.optional())
    return (first, *[Parameter()] * 8)[: int(count)]


def _command(command: Token, arguments: Arguments, macros: Macros) -> Definitions:
    arguments.accept("*")
    name, parameters = _name(arguments), _parameters(arguments)
    yield from _new(command, name, Macro(_body(arguments), parameters), macros)


def _new(command: Token, name: str, macro: Macro, macros: Macros) -> Definitions:
    old = macros.meanings.get(name)
    is_free = old is None or [token.text for token in old.body] in (["\\relax"], ["\\undefined"])
    if command.text.lower().startswith("\\provide"):
        if is_free and (old or name not in BUILT_IN):
            yield name, macro
    elif command.text == "\\newcommand" and old and not is_free and not old.is_like(macro):
        yield name, Macro(doubt=f"{command.place} defines it a second time")
    else:
        yield name, macro


def _document_command(command: Token, arguments: Arguments, macros: Macros) -> Definitions:
    name, letters = _name(arguments), Arguments(list(reversed(arguments.one())))
    body, parameters = _body(arguments), []
    while (is_optional := letters.accept("O")) or letters.accept("m"):
        parameters.append(Parameter(default=letters.one() if is_optional else None))
    rest = joined(letters.stack[: len(letters.stack) - letters.seen])
    macro = _doubtful(command) if rest else Macro(body, tuple(parameters))
    yield from _new(command, name, macro, macros)


def _def(command: Token, arguments: Arguments, macros: Macros) -> Definitions:
    name = _name(arguments)
    pattern = [token.text for token in arguments.until(["{"]) if token.kind is not Kind.COMMENT]
    body = tuple(token for token in arguments.until(["}"]) if token.kind is not Kind.COMMENT)
    endings: list[list[str]] = [[]]
    for previous, text in zip(["\\name", *pattern], pattern, strict=False):
        if re.fullmatch("#[1-9]", text):
            endings.append([])
        elif text != " " or not re.fullmatch(r"\\[A-Za-z@]+", previous):
            endings[-1].append(text)
    expands = command.text in ("\\edef", "\\xdef") and any(t.text in macros.meanings for t in body)
    parameters = tuple(Parameter(tuple(ending)) for ending in endings[1:])
    yield name, _doubtful(command) if expands else Macro(body, parameters, tuple(endings[0]))


def _let(command: Token, arguments: Arguments, macros: Macros) -> Definitions:
    name = _name(arguments)
    arguments.accept("=")
    other = arguments.token() if command.text == "\\let" else command.but(_name(arguments))
    known = macros.meanings.get(other.text)
    if other.text in ("{", "}"):
        known = _doubtful(command)
    yield name, known or Macro((other.but(other.text),))


def _operator(command: Token, arguments: Arguments, _: Macros) -> Definitions:
    arguments.accept("*")
    name, body = _name(arguments), _body(arguments)
    yield name, Macro((*map(command.but, ("\\operatorname", "{")), *body, command.but("}")))


def _delimiter(command: Token, arguments: Arguments, _: Macros) -> Definitions:
    name, is_simple = _name(arguments), command.text.endswith("Delimiter")
    parameters = (Parameter(),) if is_simple else _parameters(arguments)
    before = _body(arguments) if command.text.endswith("XPP") else ()
    left, right = _body(arguments), _body(arguments)
    after = _body(arguments) if command.text.endswith("XPP") else ()
    inside = (command.but("#1"),) if is_simple else _body(arguments)
    body = (*before, command.but("\\left"), *left, *inside, command.but("\\right"), *right, *after)
    yield name, Macro(body, parameters, sized=True)


def _environment(_: Token, arguments: Arguments, __: Macros) -> Definitions:
    arguments.accept("*")
    name, parameters = arguments.word(), _parameters(arguments)
    opening, closing = _body(arguments), _body(arguments)
    if name not in DISPLAYS | INNER_DISPLAYS | {"document"}:
        yield f"\\begin{{{name}}}", Macro(opening, parameters)
        yield f"\\end{{{name}}}", Macro(closing)


def _flag(command: Token, arguments: Arguments, _: Macros) -> Definitions:
    name = _name(arguments)
    yield name, Macro((command.but("\\iffalse"),))
    for value in ("true", "false"):
        setting = map(command.but, ("\\let", name, f"\\if{value}"))
        yield f"\\{name[3:]}{value}", Macro(tuple(setting))


def _unknown(command: Token, arguments: Arguments, _: Macros) -> Definitions:
    yield _name(arguments), _doubtful(command)


def _all(definer: Definer, names: str) -> dict[str, Definer]:
    return {"\\" + name: definer for name in names.split()}


DEFINERS = {
    **_all(_command, "newcommand renewcommand providecommand DeclareRobustCommand"),
    **_all(_command, "newrobustcmd renewrobustcmd providerobustcmd"),
    **_all(_document_command, "NewDocumentCommand RenewDocumentCommand"),
    **_all(_document_command, "DeclareDocumentCommand ProvideDocumentCommand"),
    **_all(_def, "def gdef edef xdef"),
    **_all(_let, "let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy"),
    **_all(_operator, "DeclareMathOperator"),
    **_all(_delimiter, "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP"),
    **_all(_environment, "newenvironment renewenvironment"),
    **_all(_flag, "newif"),
    **_all(_unknown, "mathchardef chardef DeclareMathSymbol futurelet patchcmd pretocmd apptocmd"),
    **_all(_unknown, "appto preto gappto g@addto@macro pgfmathsetmacro newcommandx renewcommandx"),
}
