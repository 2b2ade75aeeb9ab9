"""Jinja's sandbox, with every loop and every way to make a value put through the meter."""

import re
from collections.abc import Callable, Iterable, Sized
from functools import wraps
from typing import Any, cast

from jinja2 import nodes, pass_eval_context
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, LoopContext, Macro, markup_join
from jinja2.sandbox import ImmutableSandboxedEnvironment, SandboxedFormatter
from jinja2.visitor import NodeTransformer

from tokweb.chat import limits
from tokweb.chat.meter import SMALL, Meter, current

_STEPS_OF_A_CALL = 10
# These take the same time whatever they are given, and make nothing new.
_FREE_FILTERS = {"attr", "count", "d", "default", "first", "items", "last", "length"}
_FREE_TESTS = {"boolean", "defined", "false", "float", "integer", "iterable", "mapping", "none"}
_FREE_TESTS |= {"callable", "number", "sameas", "sequence", "string", "true", "undefined"}
_FREE_METHODS = {"get", "items", "keys", "values"}
# These go through a text in one pass. Any other filter or method may take it apart.
_ONE_PASS = {"capitalize", "count", "endswith", "find", "indent", "index", "isspace", "lower"}
_ONE_PASS |= {"partition", "removeprefix", "removesuffix", "replace", "rfind", "rindex"}
_ONE_PASS |= {"rpartition", "safe", "startswith", "string", "tojson", "upper"}
_ITEM_FILTERS = {"batch", "dictsort", "groupby", "join", "list", "map", "max", "min", "random"}
_ITEM_FILTERS |= {"reject", "rejectattr", "reverse", "select", "selectattr", "slice", "sort"}
_ITEM_FILTERS |= {"sum", "tojson", "unique"}
_STRIPS = {"lstrip", "rstrip", "strip", "trim"}


def metered(tree: nodes.Template) -> nodes.Template:
    """The tree with calls to the meter, as filters that `MeteredSandbox` has."""
    _Metering().visit(tree)
    return tree


class _Metering(NodeTransformer):
    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> Any:
        if isinstance(node, nodes.Add):
            return _through("_add", *map(self.visit, _terms(node)))
        self.generic_visit(node)
        match node:
            case nodes.For() | nodes.Macro() | nodes.CallBlock() | nodes.Block():
                _count_steps(node)
            case nodes.Concat():
                return _through("_concat", *node.nodes)
            case nodes.List() | nodes.Dict() | nodes.Tuple(ctx="load"):
                return node if _is_literal(node) else _through("_made", node)
            case nodes.Sub() if not _is_literal(node.right):  # It may be a difference of sets.
                return _through("_made", node)
            case nodes.Getitem(arg=nodes.Slice()):
                return _through("_sliced", node)
            case nodes.Compare():
                for left, operand in zip([node.expr, *node.ops], node.ops, strict=False):
                    is_search = operand.op in ("in", "notin")
                    if not _is_literal(operand.expr) and (is_search or not _is_literal(left)):
                        operand.expr = _through("_sought" if is_search else "_read", operand.expr)
            case nodes.Call() | nodes.Filter() | nodes.Test() if node.dyn_args:
                node.dyn_args = _through("_taken_apart", node.dyn_args)
        return node


def _terms(node: nodes.Expr) -> list[nodes.Expr]:
    return [*_terms(node.left), node.right] if isinstance(node, nodes.Add) else [node]


def _count_steps(node: nodes.For | nodes.Macro | nodes.CallBlock | nodes.Block) -> None:
    """Each run of a body costs as many steps as it has nodes, whichever branches are taken."""

    def step(tree: nodes.Node) -> nodes.Expr:
        count = 1 + sum(1 for _ in tree.find_all(nodes.Node))
        return _through("_step", nodes.Const(count, lineno=node.lineno))

    node.body.insert(0, nodes.ExprStmt(step(node), lineno=node.lineno))
    if isinstance(node, nodes.For) and node.test:
        node.test = nodes.Or(step(node.test), node.test, lineno=node.lineno)


def _is_literal(node: nodes.Node) -> bool:
    is_plain = isinstance(node, (nodes.Const, nodes.List, nodes.Tuple, nodes.Dict, nodes.Pair))
    return is_plain and all(map(_is_literal, node.iter_child_nodes()))


def _through(name: str, first: nodes.Expr, *others: nodes.Expr) -> nodes.Expr:
    return nodes.Filter(first, name, list(others), [], None, None, lineno=first.lineno)


class _Buffer(list[str]):
    """The output of a macro or of a `set` block, which Jinja holds back until that ends."""

    size = 0

    def append(self, chunk: str) -> None:
        self.extend((chunk,))

    def extend(self, chunks: Any) -> None:
        self += chunks
        self.size += sum(map(len, chunks))
        limits.check_size(max(self.size, 8 * len(self)))


class _CodeGenerator(CodeGenerator):
    def buffer(self, frame: Frame) -> None:
        super().buffer(frame)
        self.writeline(f"{frame.buffer} = environment.buffer()")


class MeteredSandbox(ImmutableSandboxedEnvironment):
    """Runs the trees that `metered` gives, while `meter.current` is set."""

    intercepted_binops = frozenset({"*", "**", "%"})
    code_generator_class = _CodeGenerator
    buffer = _Buffer

    def __init__(self, filters: dict[str, Callable[..., Any]], **options: Any) -> None:
        super().__init__(finalize=printable, **options)
        for name, function in (self.filters | filters).items():
            if name not in _FREE_FILTERS:
                self.filters[name] = _metered_filter(name, function)
        for name in self.tests.keys() - _FREE_TESTS:
            self.tests[name] = _metered_test(name, cast(Any, self.tests[name]))
        self.filters.update(
            _add=_add,
            _concat=_concat,
            _made=lambda value: current.get().made(value),
            _read=_read,
            _sliced=lambda value: current.get().sliced(value),
            _sought=lambda value: value if type(value) is dict else _read(value),
            _step=lambda count: current.get().step(count),
            _taken_apart=lambda value: _take_apart(current.get(), value),
        )

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "%" and type(left) is int:
            return left % right
        meter = current.get()
        limits.check_operator(operator, left, right, meter.scan)
        return meter.made(super().call_binop(context, operator, left, right))

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if type(function) is Macro:
            return super().call(context, function, *args, **kwargs)
        name = getattr(function, "__name__", "")
        # The sandbox hands out `str.format` in a wrapper.
        subject = getattr(getattr(function, "__wrapped__", function), "__self__", None)
        if type(subject) is dict and name in _FREE_METHODS:
            return context.call(function, *args, **kwargs)
        meter = current.get()
        meter.step(_STEPS_OF_A_CALL)
        if name in ("fromkeys", "join") and args:
            args = (list(_take_apart(meter, args[0])), *args[1:])
            limits.check_call("join", args[0], [subject, *args[1:]], meter.size)
        elif name in ("format", "format_map") and isinstance(subject, str):
            named = args[0] if name == "format_map" and args else kwargs
            _TrialFormatter(self).vformat(subject, args, named)
        elif subject is not None:
            # Jinja hands the variables of a loop or a block along under names of this kind.
            given = [value for key, value in kwargs.items() if not key.endswith("_vars")]
            _check(meter, name, subject, [*args, *given])
        return meter.made(super().call(context, function, *args, **kwargs))

    @staticmethod
    def concat(chunks: Iterable[str]) -> str:
        """Jinja joins what it held back with this."""
        if not isinstance(chunks, _Buffer):
            chunks, unbuffered = _Buffer(), chunks
            for chunk in unbuffered:
                chunks.append(chunk)
        return current.get().made_text("".join(chunks))


class _TrialFormatter(SandboxedFormatter):
    """Goes through a call of `str.format`, and refuses a field before that grows too large."""

    _size = 0

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion:
            limits.check_escaped(value, current.get().scan(value), ascii)
        return super().convert_field(value, conversion)

    def format_field(self, value: Any, format_spec: str) -> Any:
        current.get().step(_STEPS_OF_A_CALL)
        self._size += sum(int(found[0]) for found in re.finditer(r"\d{1,20}", format_spec))
        self._size += current.get().scan(printable(value))
        limits.check_size(self._size)
        return super().format_field(value, format_spec)


def _metered_filter(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    # Some filters are handed Jinja's context or environment ahead of their subject.
    at = int(hasattr(function, "jinja_pass_arg"))
    is_simple = name in (_ONE_PASS | _STRIPS) - limits.GROWING_CALLS

    @wraps(function)
    def metered_filter(*args: Any, **kwargs: Any) -> Any:
        meter, subject = current.get(), args[at]
        if is_simple and type(subject) is str and len(args) == 1 and not kwargs:
            meter.scan(subject)
            result = function(subject)
            return result if result is subject else meter.made_text(result)
        arguments = [*args[at + 1 :], *kwargs.values()]
        if name in ("join", "sum"):
            subject = list(_take_apart(meter, subject))
            if name == "join":
                printable([item for item in subject if not isinstance(item, str)])
            elif any(isinstance(start, (list, tuple)) for start in arguments):
                meter.step(len(subject) * meter.size(subject) // 256)
        elif name == "format":
            limits.check_operator("%", str(printable(subject)), kwargs or args[1:], meter.scan)
        elif name == "replace":
            arguments = [*args[at + 1 :], *(kwargs[key] for key in ("old", "new") if key in kwargs)]
        if name not in _ITEM_FILTERS and not isinstance(subject, str):
            # The filter may print what it is given, and then work on that text.
            _check(meter, name, str(printable(subject)), arguments)
        _check(meter, name, subject, arguments)
        return meter.made(function(*args[:at], subject, *args[at + 1 :], **kwargs))

    return metered_filter


def _metered_test(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def metered_test(*args: Any, **kwargs: Any) -> Any:
        meter = current.get()
        given = (*args, *kwargs.values())
        for value in given:
            meter.scan(value)
        if name in ("divisibleby", "even", "odd"):  # On a text, `%` formats it.
            limits.check_operator("%", given[0], given[1:], meter.size)
        return function(*args, **kwargs)

    return metered_test


def _check(meter: Meter, name: str, subject: Any, arguments: list[Any]) -> None:
    """Pay for a filter or a method, and refuse it if it would make too much."""
    size = meter.scan(subject)
    given = sum(map(meter.scan, arguments))
    if name in limits.GROWING_CALLS:
        limits.check_call(name, subject, arguments, meter.size)
    if name in _STRIPS:  # Each character may be compared with each of those to strip.
        meter.step(size * given // 4096)
    elif name in ("split", "rsplit") and arguments and type(arguments[0]) is type(subject):
        limits.check_pieces(subject.count(arguments[0]))
    elif name in ("split", "rsplit", "splitlines") and isinstance(subject, str):
        limits.check_pieces(limits.by_slices(subject, lambda part: len(getattr(part, name)())))
    elif name not in _ONE_PASS:
        _take_apart(meter, subject)


def _take_apart(meter: Meter, value: Any) -> Any:
    if isinstance(value, Sized) and not isinstance(value, LoopContext):
        limits.check_pieces(len(value))
        meter.step(len(value))
    return value


def printable(value: Any) -> Any:
    """`value`, or its text if that is long. Refuses a value whose text would be too long."""
    if isinstance(value, str):
        return value
    meter = current.get()
    size = meter.scan(value)
    limits.check_escaped(value, size, repr)
    return meter.made(str(value)) if size > SMALL else value


def _read(value: Any) -> Any:
    if type(value) is not int and not (type(value) is str and len(value) <= SMALL):
        current.get().scan(value)
    return value


def _add(total: Any, *terms: Any) -> Any:
    for term in terms:
        if type(total) is str is type(term):
            if len(total) + len(term) > limits.OUTPUT_LIMIT:
                limits.check_size(len(total) + len(term))
            total += term
        elif type(total) is list is type(term):
            # Measuring the whole list anew for each item that it gains would be slow.
            meter = current.get()
            size = meter.size(total) + meter.size(term)
            meter.check_size(total, size)
            total = meter.made(total + term, size)
        else:
            total = current.get().made(total + term)
    return current.get().made_text(total) if type(total) is str else total


@pass_eval_context
def _concat(context: nodes.EvalContext, *parts: Any) -> str:
    texts = [part if isinstance(part, str) else str(printable(part)) for part in parts]
    limits.check_size(sum(map(len, texts)))
    return current.get().made_text(markup_join(texts) if context.autoescape else "".join(texts))
