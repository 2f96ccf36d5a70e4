"""Expanding macros and conditionals, within a budget.

Nothing here raises an error. What cannot be followed becomes a FAULT token, which matters only in
a display that is checked.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from verify.language.latex import commands
from verify.language.latex.arguments import Arguments, Malformed
from verify.language.latex.definers import DEFINERS
from verify.language.latex.macros import Macro, Macros
from verify.language.latex.tokens import Kind, Token, joined

MAX_TOKENS_OF_A_CALL = 100_000
_WORK, _WORK_PER_TOKEN = 1_500_000, 20

_CONDITIONAL = re.compile(r"\\if(?!f$|thenelse$)[A-Za-z@]*")
_OPERANDS = {"\\ifx": 2, "\\if": 2, "\\ifcat": 2, "\\ifdefined": 1}
_RUNS_ITS_ARGUMENTS = re.compile(r"\\(@?[iI]f(?!f$)|At[A-Z]|.*Hook|.*Option|@for|foreach)")


class Expander:
    def __init__(self, macros: Macros) -> None:
        self.macros = macros
        self.stack: list[Token] = []
        self.left_out: set[Token] = set()  # Comments in text that the document does not show.
        self.in_maths = False
        self.work = _WORK
        self._conditionals: list[bool] = []  # Whether the outcome of each is known.
        self._floor = 0  # What lies above this height of the stack came from one call.
        self._produced = 0
        self._called: Counter[str] = Counter()
        self._branch_may_follow = self._global = False

    def push(self, tokens: Sequence[Token], is_new: bool = True) -> None:
        self.stack += reversed(tokens)
        self._floor = len(self.stack)
        self.work += len(tokens) * (_WORK_PER_TOKEN if is_new else -1)

    def formula(self, tokens: Sequence[Token]) -> list[Token]:
        """A part of an annotation, under the macros as they are now."""
        inner = Expander(self.macros)
        inner.in_maths, inner.work, depth = True, self.work, self.macros.depth
        self.macros.open()
        inner.push(tokens)
        result = list(iter(inner.next, None))
        inner.unwind(depth, 0)
        self.work = inner.work
        return result

    @property
    def nesting(self) -> tuple[int, int]:
        return self.macros.depth, len(self._conditionals)

    def unwind(self, groups: int, conditionals: int) -> None:
        while self.macros.depth > groups:
            self.macros.close()
        while len(self._conditionals) > conditionals:
            self.macros.unsure -= not self._conditionals.pop()

    def next(self) -> Token | None:
        while self.stack:
            token = self.stack.pop()
            if token.kind in (Kind.PLAIN, Kind.FIXED) and token.text[0] in "\\{}~":
                if (result := self._attempt(token)) is None:
                    continue
                return result
            if token.text != " " and token.kind is not Kind.COMMENT:
                self._branch_may_follow = False
            return token
        return None

    def skip(self, ending: Sequence[str]) -> None:
        """Leave out everything through these tokens, or else to the end of the file."""
        last: list[str] = []
        while last != list(ending) or not ending:
            if not self.stack or self.stack[-1].kind is Kind.END:
                return
            last = [*last, self._leave_out().text][-len(ending) or -1 :]

    def _leave_out(self) -> Token:
        if (token := self.stack.pop()).kind is Kind.COMMENT:
            self.left_out.add(token)
        return token

    def _attempt(self, token: Token) -> Token | None:
        if len(self.stack) < self._floor:
            self._floor, self._produced = len(self.stack), 0
            self._called.clear()
        if self.work < 0 and (token.text in self.macros.meanings or token.text in DEFINERS):
            return token.but("the document's macros expand beyond the limit", Kind.FAULT)
        arguments = Arguments(self.stack)
        try:
            return self._command(token, arguments)
        except Malformed:
            return token.but(f"what follows {token.text} does not fit it", Kind.FAULT)
        finally:
            self.work -= arguments.seen

    def _command(self, token: Token, arguments: Arguments) -> Token | None:
        text, after_branch = token.text, self._branch_may_follow
        self._branch_may_follow = bool(_RUNS_ITS_ARGUMENTS.match(text))
        macro = self.macros.meanings.get(text) if token.kind is Kind.PLAIN else None
        if macro and not macro.doubt and (self.in_maths or not macro.is_internal):
            self._branch_may_follow = False
            return self._expand(token, macro, arguments)
        if self._opens_conditional(text, arguments):
            return self._conditional(token, arguments)
        if macro:
            return token.but(f"the meaning of {text} is not known: {macro.doubt}", Kind.FAULT)
        if text in DEFINERS:
            return self._define(token, arguments)
        if text in ("\\begin", "\\end") and self.work >= 0:
            return self._environment(token, arguments)
        if text in ("{", "\\begingroup", "\\bgroup"):
            self.macros.open(after_branch and text == "{")
        elif text in ("}", "\\endgroup", "\\egroup"):
            self._branch_may_follow = self.macros.close()
        elif text in ("\\else", "\\fi") and self._conditionals:
            if text == "\\fi" or self._conditionals[-1]:
                if text == "\\else":
                    self._skip_branch(("\\fi",))
                self.unwind(self.macros.depth, len(self._conditionals) - 1)
            return None
        elif text in ("\\expandafter", "\\csname") and self.work >= 0:
            return self._built_name(token, arguments)
        elif self.in_maths and self.work >= 0:
            self._brace_arguments(commands.SYNONYMS.get(text, text), arguments)
        self._global = text == "\\global" or (self._global and text in ("\\long", "\\protected"))
        return token

    def _brace_arguments(self, command: str, arguments: Arguments) -> None:
        """A macro that is the argument of a built-in command stays one when it is expanded."""
        if command not in commands.ARGUMENTS:
            return
        with suppress(Malformed):
            # Without a degree, \sqrt is like ^: it expands what follows, and takes the first of it.
            if arguments.optional() is None and command == "\\sqrt":
                return
            for _ in range(commands.ARGUMENTS[command]):
                arguments.one()
                position = len(self.stack) - arguments.seen
                last = self.stack[position]
                macro = self.macros.meanings.get(last.text) if last.kind is Kind.PLAIN else None
                if macro and not macro.needs_arguments:
                    self.stack[position : position + 1] = last.but("}"), last, last.but("{")
                    arguments.seen += 2

    def _expand(self, call: Token, macro: Macro, arguments: Arguments) -> Token | None:
        values = macro.read(arguments)
        arguments.commit()
        self._floor = min(self._floor, len(self.stack))
        size = len(macro.body) + macro.size(values) + 5
        self._produced += size
        self.work -= min(size, MAX_TOKENS_OF_A_CALL)
        self._called[call.text] += 1
        if self._produced > MAX_TOKENS_OF_A_CALL + 4 * arguments.seen * (len(self._called) == 1):
            name = self._called.most_common(1)[0][0]
            cause = f"it expands beyond the limit of {MAX_TOKENS_OF_A_CALL:,} tokens"
            self.macros.meanings[name] = Macro(doubt=cause)
            del self.stack[self._floor :]
            return call.but(f"{name} may call itself for ever: {cause}", Kind.FAULT)
        for name in values.keys() - {token.text for token in macro.body}:
            self.left_out.update(token for token in values[name] if token.kind is Kind.COMMENT)
        self.stack += reversed(macro.expansion(call, values))
        return None

    def _define(self, token: Token, arguments: Arguments) -> Token | None:
        definitions = list(DEFINERS[token.text](token, arguments, self.macros))
        arguments.commit()
        everywhere, self._global = self._global or token.text in ("\\gdef", "\\xdef"), False
        for name, macro in definitions:
            self.macros.define(name, macro, token, everywhere)
        return token.but("a macro is defined inside it", Kind.FAULT) if self.in_maths else None

    def _environment(self, token: Token, arguments: Arguments) -> Token | None:
        whole = token.but(f"{token.text}{{{arguments.word()}}}", Kind.PLAIN)
        arguments.commit()
        is_own = whole.text in self.macros.meanings
        if token.text == "\\begin":
            self.macros.open()
        elif is_own:
            self.stack.append(token.but("\\endgroup"))
        else:
            self.macros.close()
        self.stack += [whole] * is_own
        return None if is_own else whole

    def _built_name(self, token: Token, arguments: Arguments) -> Token | None:
        """`\\csname`, and the `\\expandafter` that lets a definition take it."""
        before = [arguments.token()] if token.text == "\\expandafter" else []
        if before and not arguments.accept("\\csname"):
            return token
        name = joined(arguments.until(["\\endcsname"]))
        if not name or "\\" in name:
            raise Malformed
        arguments.commit()
        self.stack += [token.but("\\" + name, Kind.PLAIN), *before]
        return None

    def _opens_conditional(self, text: str, arguments: Arguments) -> bool:
        """Packages have tests such as \\iftoggle{…} that take no \\fi."""
        if not _CONDITIONAL.fullmatch(text):
            return False
        is_known = text in ("\\iftrue", "\\iffalse", "\\ifmmode") or text in self.macros.meanings
        return is_known or not Arguments(arguments.stack).accept("{")

    def _conditional(self, token: Token, arguments: Arguments) -> Token | None:
        self._branch_may_follow = False
        holds = {"\\iftrue": True, "\\iffalse": False, "\\ifmmode": self.in_maths}.get(token.text)
        if holds is None:
            for _ in range(_OPERANDS.get(token.text, 0)):
                arguments.token()
            arguments.commit()
            self._conditionals.append(False)
            self.macros.unsure += 1
            return token.but(f"the outcome of {token.text} is not known", Kind.FAULT)
        if holds or self._skip_branch(("\\else", "\\fi")) == "\\else":
            self._conditionals.append(True)
        return None

    def _skip_branch(self, endings: tuple[str, ...]) -> str:
        depth = 0
        while self.stack and self.stack[-1].kind is not Kind.END:
            text = self._leave_out().text
            if depth == 0 and text in endings:
                return text
            if text == "\\newif" and self.stack and self.stack[-1].text.startswith("\\if"):
                self.stack.pop()
            depth += self._opens_conditional(text, Arguments(self.stack)) - (text == "\\fi")
        return ""
