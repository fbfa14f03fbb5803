"""Check, evaluate and render a bot's conditions and templates, which share one language."""

import random
import re
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.visitor import NodeTransformer
from pydantic_core import from_json, to_json

from dimmi.bot import filters, functions
from dimmi.bot.sandbox import LANGUAGE, ExpressionError, Run, bound, current_run
from dimmi.errors import suggest

FUNCTIONS = ("after", "filled", "first_unset", "mentions", "says", "values_of", *functions.FUNCTIONS)
"""Those that `functions` lacks depend on the conversation: a scope has each as "name()"."""

_STATEMENTS = (nodes.Output, nodes.If, nodes.For)
_LONE = re.compile(r"\s*\{\{((?:(?!\}\}).)*)\}\}\s*", re.DOTALL)


def _call(name: str, *arguments: Any, **named: Any) -> Any:
    scope = current_run.get().scope
    if name in functions.FUNCTIONS:
        return functions.FUNCTIONS[name](scope, *arguments, **named)
    return scope[f"{name}()"](*arguments, **named)


LANGUAGE.filters |= filters.FILTERS | {"_call": _call}


def syntax_of(condition: str) -> nodes.Node:
    """A valid condition's expression, as it was written."""
    lone = _LONE.fullmatch(condition)
    output: Any = LANGUAGE.parse(f"{{{{ {lone[1] if lone else condition} }}}}").body[0]
    return output.nodes[0]  # type: ignore[no-any-return]


def check(source: str, *, condition: bool = False) -> str:
    """The source, if it is valid. Compiling waits until first use, as it costs ten times as much."""
    if condition or "{" in source:
        _parse(source, condition)
    return source


def evaluate(expression: str, scope: Mapping[str, Any], chance: random.Random) -> Any:
    def run() -> Any:
        template = _compile(expression, True)
        context = template.new_context(scope, shared=True)  # type: ignore[arg-type]
        list(template.root_render_func(context))
        return context.vars["result"]

    return _guarded(run, expression, Run(chance, scope))


def render(
    template: str, scope: Mapping[str, Any], chance: random.Random, shield: Mapping[int, int] | None = None
) -> str:
    return _rendered(template, Run(chance, scope, shield)).strip()


def _rendered(template: str, state: Run) -> str:
    def run() -> str:
        compiled, parts, size = _compile(template, False), [], 0
        for part in compiled.root_render_func(compiled.new_context(state.scope, shared=True)):  # type: ignore[arg-type]
            parts.append(part)
            bound(size := size + len(part))
        return "".join(parts)

    return _guarded(run, template, state) if "{" in template else template


def value_of(written: Any, scope: Mapping[str, Any], chance: random.Random) -> Any:
    """A variable's value. A text that is one `{{ expression }}` keeps that expression's type."""
    if isinstance(written, list):
        return [value_of(item, scope, chance) for item in written]
    if isinstance(written, dict):
        return {key: value_of(item, scope, chance) for key, item in written.items()}
    if not isinstance(written, str):
        return written
    lone = _LONE.fullmatch(written)
    if not lone:
        return _rendered(written, Run(chance, scope))
    value = evaluate(lone[1], scope, chance)
    return _guarded(lambda: as_data(value), written, Run(chance, scope))


def as_data(value: Any) -> Any:
    """A copy of a value as the database would give it back, so that it is the same in this turn and the next."""
    stored = to_json(value, inf_nan_mode="null")
    bound(len(stored))
    return from_json(stored)


def _guarded(run: Callable[[], Any], source: str, state: Run) -> Any:
    current_run.set(state)
    try:
        return run()
    except (
        ArithmeticError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        jinja2.TemplateError,
    ) as error:
        raise ExpressionError(f"`{source.strip()}` failed: {error}") from None


class _Rewrite(NodeTransformer):
    """Routes comparisons, joins and loops through this module's rules, and refuses what the language lacks."""

    def generic_visit(self, node: nodes.Node, *_: Any, **__: Any) -> nodes.Node:
        if isinstance(node, nodes.Stmt) and not isinstance(node, _STATEMENTS):
            raise ExpressionError(
                "Only {% if %} and {% for %} blocks exist. Give values to variables with `set`."
            )
        if isinstance(node, nodes.Filter | nodes.Test):
            kind, known = (
                ("filter", LANGUAGE.filters) if isinstance(node, nodes.Filter) else ("test", LANGUAGE.tests)
            )
            names = sorted(name for name in known if name[0] != "_")
            if node.name not in names:
                raise ExpressionError(f'There is no {kind} "{node.name}". {suggest(node.name, names)}')
        if isinstance(node, nodes.Call):
            if not isinstance(node.node, nodes.Name):
                raise ExpressionError("Values have no methods. Use a filter, as in `text | lower`.")
            if node.node.name not in FUNCTIONS:
                raise ExpressionError(
                    f'There is no function "{node.node.name}". {suggest(node.node.name, FUNCTIONS)}'
                )
        node = super().generic_visit(node)
        if isinstance(node, nodes.Compare):
            lefts = [node.expr, *(operand.expr for operand in node.ops)]
            steps = [
                _filter(left, "_compare", nodes.Const(op.op), op.expr)
                for left, op in zip(lefts, node.ops, strict=False)
            ]
            return reduce(nodes.And, steps)
        if isinstance(node, nodes.Call):  # As a filter, so that a variable may share a function's name.
            name = nodes.Const(node.node.name)  # type: ignore[attr-defined]
            return nodes.Filter(name, "_call", node.args, node.kwargs, node.dyn_args, node.dyn_kwargs)
        if isinstance(node, nodes.Concat):
            return _filter(nodes.List(node.nodes), "join", nodes.Const(""))
        if isinstance(node, nodes.CondExpr) and node.expr2 is None:
            node.expr2 = nodes.Const(None)
        if isinstance(node, nodes.For):
            node.iter = _filter(node.iter, "_rounds")
        return node


def _filter(value: nodes.Node, name: str, *arguments: nodes.Node) -> nodes.Expr:
    return nodes.Filter(value, name, list(arguments), [], None, None)


def _parse(source: str, condition: bool) -> nodes.Node:
    if condition and (lone := _LONE.fullmatch(source)):
        source = lone[1]
    whole = f"{{{{ {source} }}}}" if condition else source
    try:
        tree = _Rewrite().visit(LANGUAGE.parse(whole))
        code = (
            "".join(text if kind in ("name", "operator") else " " for _, kind, text in LANGUAGE.lex(whole))
            if "-" in source
            else ""
        )
    except jinja2.TemplateSyntaxError as error:
        hint = (
            'Compare with "==", and combine with and, or, not.' if condition else "Check its {{ }} and {% %}."
        )
        raise ExpressionError(f"`{source.strip()}` is not valid: {error.message}. {hint}") from None
    except RecursionError:
        raise ExpressionError("The expression is nested too deeply. Split it.") from None
    if joined := re.search(r"\w+(-\w+)+", code):
        raise ExpressionError(
            f'"{joined[0]}" would be a subtraction. For a name, write slots["{joined[0]}"] or '
            f'variables["{joined[0]}"]; to subtract, put spaces around the minus.'
        )
    if condition:
        outputs = tree.body[0].nodes
        if len(tree.body) > 1 or len(outputs) > 1:
            raise ExpressionError(f"`{source.strip()}` is not one expression. Leave out the {{{{ }}}}.")
        tree = nodes.Template([nodes.Assign(nodes.Name("result", "store"), outputs[0])])
    whole_tree: nodes.Node = tree.set_lineno(1).set_environment(LANGUAGE)
    return whole_tree


@lru_cache(maxsize=20_000)
def _compile(source: str, condition: bool) -> jinja2.Template:
    return LANGUAGE.from_string(_parse(source, condition))  # type: ignore[arg-type]
