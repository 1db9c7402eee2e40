"""Read LaTeX into nested groups, and expand the macros that it defines.

The converter could expand them, but it has no bound on their size: `\\def\\a#1{\\a{#1#1}}` would
fill the memory.
"""

import re
from collections import deque
from typing import NamedTuple, TypeAlias

Node: TypeAlias = "str | list[Node]"  # A token, or a group in braces

MAX_DEPTH = 40
_TOKEN = re.compile(r"%[^\n]*|\\[a-zA-Z]+|\\.|#[1-9#]|\s+|.", re.DOTALL)
_PARAMETER = re.compile(r"#[1-9]")
_COMMAND_DEFINERS = {r"\newcommand", r"\renewcommand", r"\providecommand"}
_ENVIRONMENT_DEFINERS = {r"\newenvironment", r"\renewenvironment"}


class TexError(ValueError):
    """The formula cannot be drawn as it was meant."""


class Macro(NamedTuple):
    body: list[Node]
    arguments: int = 0
    default: list[Node] | None = None
    """Of the first argument, if that is optional."""
    is_final: bool = False
    """Its body is not expanded again: it is what a name meant when `\\let` copied it."""


def parse(latex: str) -> list[Node]:
    groups: list[list[Node]] = [[]]
    for token in _TOKEN.findall(latex):
        if token == "{":
            groups.append([])
        elif token == "}" and len(groups) > 1:
            closed = groups.pop()
            groups[-1].append(closed)
        elif token == "}" or len(groups) > MAX_DEPTH:
            raise TexError("unbalanced or too deep")
        elif not token.startswith("%"):
            groups[-1].append(" " if token.isspace() else token)
    if len(groups) > 1:
        raise TexError("a brace is not closed")
    return groups[0]


def word(nodes: list[Node]) -> str:
    """A name or a number, from its tokens."""
    tokens = [node for node in nodes if isinstance(node, str)]
    if len(tokens) < len(nodes):
        raise TexError("braces in a name")
    return "".join(tokens).strip()


def take(rest: deque[Node], token: str) -> bool:
    """Remove `token` if it comes next, spaces apart."""
    position = next((i for i, node in enumerate(rest) if node != " "), None)
    if position is None or rest[position] != token:
        return False
    for _ in range(position + 1):
        rest.popleft()
    return True


def argument(rest: deque[Node]) -> list[Node]:
    while rest:
        if (node := rest.popleft()) != " ":
            return node if isinstance(node, list) else [node]
    raise TexError("an argument is missing")


def option(rest: deque[Node]) -> list[Node] | None:
    """Remove and return an argument in square brackets, if one comes next."""
    if not take(rest, "["):
        return None
    if "]" not in rest:
        raise TexError("a bracket is not closed")
    return list(iter(rest.popleft, "]"))


class Macros:
    """The definitions in one cell. All its formulae together may expand to `budget` tokens."""

    def __init__(self, budget: int) -> None:
        self.defined: dict[str, Macro] = {}
        self._budget = budget

    def expand(self, nodes: list[Node], depth: int = 0) -> list[Node]:
        self._spend(len(nodes) + 1)
        if depth > MAX_DEPTH:
            raise TexError("too deep")
        done: list[Node] = []
        rest = deque(nodes)
        while rest:
            node = rest.popleft()
            if isinstance(node, list):
                done.append(self.expand(node, depth + 1))
            elif node in (r"\begin", r"\end"):
                name = word(argument(rest))
                if macro := self.defined.get(f"{node}{{{name}}}"):
                    self._call(macro, rest)
                else:
                    done += [node, [name]]
            elif macro := self.defined.get(node):
                if macro.is_final:
                    done += macro.body
                else:
                    self._call(macro, rest)
            elif not self._define(node, rest):
                done.append(node)
        return done

    def _spend(self, tokens: int) -> None:
        self._budget -= tokens
        if self._budget < 0:
            raise TexError("expands too far")

    def _call(self, macro: Macro, rest: deque[Node]) -> None:
        given = []
        if macro.default is not None:
            first = option(rest)
            given.append(macro.default if first is None else first)
        given += [argument(rest) for _ in range(macro.arguments - len(given))]
        rest.extendleft(reversed(self._filled(macro.body, given)))

    def _filled(self, body: list[Node], given: list[list[Node]]) -> list[Node]:
        filled: list[Node] = []
        for node in body:
            if isinstance(node, list):
                part: list[Node] = [self._filled(node, given)]
            elif _PARAMETER.fullmatch(node) and int(node[1]) <= len(given):
                part = given[int(node[1]) - 1]
            else:
                part = ["#" if node == "##" else node]
            self._spend(len(part) + 1)
            filled += part
        return filled

    def _define(self, command: str, rest: deque[Node]) -> bool:
        """Take in the definition that `command` opens, if it opens one."""
        if command in _COMMAND_DEFINERS or command in _ENVIRONMENT_DEFINERS:
            take(rest, "*")
            name = word(argument(rest))
            count, default = word(option(rest) or ["0"]), option(rest)
            if not re.fullmatch("[0-9]", count):
                raise TexError("not a number of arguments")
            macro = Macro(argument(rest), int(count), default)
            if command in _COMMAND_DEFINERS:
                self.defined[name] = macro
            else:
                self.defined[rf"\begin{{{name}}}"] = macro
                self.defined[rf"\end{{{name}}}"] = Macro(argument(rest))
        elif command in (r"\def", r"\gdef"):
            name, arguments = word(argument(rest)), 0
            while take(rest, f"#{arguments + 1}"):
                arguments += 1
            if not isinstance(next((node for node in rest if node != " "), None), list):
                raise TexError("delimited arguments")
            self.defined[name] = Macro(argument(rest), arguments)
        elif command == r"\let":
            name = word(argument(rest))
            take(rest, "=")
            meaning = word(argument(rest))
            self.defined[name] = self.defined.get(meaning) or Macro([meaning], is_final=True)
        elif command == r"\DeclareMathOperator":
            star = ["*"] if take(rest, "*") else []
            name = word(argument(rest))
            self.defined[name] = Macro([r"\operatorname", *star, argument(rest)])
        else:
            return False
        return True
