"""Running a template in Jinja2's sandbox, set up as transformers sets it up.

Only this module and `metered` import Jinja2. Reach them through `template.compile_template`, which
says how to install Jinja2 when it is missing.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from functools import cached_property, partial
from traceback import walk_tb
from typing import Any, NoReturn

import jinja2
from jinja2 import meta, nodes
from jinja2.ext import Extension
from jinja2.parser import Parser
from jinja2.runtime import LoopContext
from jinja2.utils import Namespace

from tokweb.chat import errors, limits, meter
from tokweb.chat.metered import MeteredSandbox, metered, printable
from tokweb.formats.chat_templates import SIZE_LIMIT
from tokweb.pipeline.alignment import Span

_DICT_ATTRIBUTES = frozenset(dir(dict))
# Numbers and truth values, which need none of the sandbox's slow checks.
_LOOP_COUNTERS = frozenset({"first", "last", "index", "index0"})
_on_generation: ContextVar[Callable[[str], str]] = ContextVar("on_generation")


class TemplateError(errors.TemplateError, jinja2.TemplateError):
    """Also Jinja's error, which is what a program written for transformers catches."""


class Template:
    """A compiled chat template."""

    def __init__(self, source: str) -> None:
        self.source = source
        try:
            if limits.utf8_exceeds(source, SIZE_LIMIT):
                raise errors.TemplateError("it is larger than the limit of 1 MB")
            self._tree = metered(_SANDBOX.parse(source))
            self._tree.set_environment(_SANDBOX)
            self._compiled = _SANDBOX.from_string(self._tree)
        except Exception as error:
            raise _explained(error) from None
        self.has_generation_tags = "endgeneration" in source and bool(
            self._tree.find(nodes.ExtensionAttribute)
        )
        self.buffers_generation = self.has_generation_tags and _buffers_generation(self._tree)
        """Whether a generation block stands where output is held back, as in a macro."""

    def render(self, variables: Mapping[str, Any]) -> str:
        return self.render_tagged(variables)[0]

    def render_tagged(
        self, variables: Mapping[str, Any], brackets: tuple[str, str] = ("", "")
    ) -> tuple[str, list[Span]]:
        """The text, and the span of each `{% generation %}` block, which `brackets` surround.

        A span starts at the length of what has been written so far, as in transformers. That is
        too early for a block inside a macro, whose output is written when the macro returns.
        """
        chunks: list[str] = []
        blocks: list[Span] = []
        size = 0

        def note(block: str) -> str:
            blocks.append((size, size + len(block)))
            return block.join(brackets)

        noting = _on_generation.set(note)
        metering = meter.current.set(meter.Meter(variables))
        try:
            context = self._compiled.new_context({**_SANDBOX.globals, **variables}, shared=True)
            for chunk in self._compiled.root_render_func(context):
                chunks.append(chunk)
                size += len(chunk)
                if size > limits.OUTPUT_LIMIT:
                    limits.check_size(size)
            text = "".join(chunks)
            if limits.utf8_exceeds(text, limits.OUTPUT_LIMIT):
                limits.check_size(limits.OUTPUT_LIMIT + 1)
        except Exception as error:
            raise _explained(error) from None
        finally:
            _on_generation.reset(noting)
            meter.current.reset(metering)
        return text, blocks

    @cached_property
    def literals(self) -> str:
        """The template's own text and string constants, without its code and comments."""
        written = [node.data for node in self._tree.find_all(nodes.TemplateData)]
        return "\0".join([*written, *_strings([self._tree])])

    @cached_property
    def variables_read(self) -> frozenset[str]:
        """The names that the template may read from its context, Jinja's own globals apart."""
        return frozenset(meta.find_undeclared_variables(self._tree))

    @cached_property
    def sought(self) -> frozenset[str]:
        """The strings that the template compares with, or hands to a method such as `split`."""
        tests: list[nodes.Node] = list(self._tree.find_all(nodes.Compare))
        for call in self._tree.find_all(nodes.Call):
            tests += call.args[:1] if isinstance(call.node, nodes.Getattr) else []
        for call_of_filter in self._tree.find_all(nodes.Filter):
            tests += call_of_filter.args[:1] if call_of_filter.name == "replace" else []
        return frozenset(_strings(tests))


def _strings(trees: Iterable[nodes.Node]) -> list[str]:
    found = (node for tree in trees for node in (tree, *tree.find_all(nodes.Const)))
    return [n.value for n in found if isinstance(n, nodes.Const) and isinstance(n.value, str)]


def _buffers_generation(tree: nodes.Template) -> bool:
    holders: list[Any] = [
        *tree.find_all((nodes.Macro, nodes.AssignBlock, nodes.FilterBlock, nodes.CallBlock)),
        *(loop for loop in tree.find_all(nodes.For) if loop.recursive),
    ]
    return any(node.find(nodes.ExtensionAttribute) for holder in holders for node in holder.body)


def _explained(error: Exception) -> TemplateError:
    """Whatever a template raises is the template's fault, so it is told with the line."""
    if isinstance(error, jinja2.TemplateSyntaxError):
        return TemplateError(f"syntax error: {error.message}", error.lineno)
    line = None
    for frame, python_line in walk_tb(error.__traceback__):
        if compiled := frame.f_globals.get("__jinja_template__"):
            line = compiled.get_corresponding_lineno(python_line)
    if isinstance(error, errors.TemplateError):
        explained = TemplateError(error.cause, line)
        explained.is_past_a_limit = error.is_past_a_limit
        return explained
    if isinstance(error, RecursionError):
        return TemplateError("it nests or calls itself too deeply", line)
    if isinstance(error, jinja2.TemplateError):
        return TemplateError(str(error), line)
    return TemplateError(f"{type(error).__name__}: {error}", line)


class _GenerationTag(Extension):
    """`{% generation %}...{% endgeneration %}` marks what is trained, and writes its body."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        line = parser.stream.expect("name:generation").lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.CallBlock(self.call_method("_write"), [], [], body, lineno=line)

    def _write(self, caller: Callable[[], str]) -> str:
        return _on_generation.get()(caller())


class _Namespace(Namespace):
    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        for name, value in dict(*args, **kwargs).items():
            self[name] = value

    def __setitem__(self, name: str, value: Any) -> None:
        if str(name).startswith("_"):
            _refuse_internal(name)
        super().__setitem__(name, value)

    def __repr__(self) -> str:
        # Its values can change after the meter has measured a list that holds it.
        return "<Namespace>"


class _Dict:
    """Stands in for `dict`, so that a template never holds a Python class of that reach."""

    __call__: Any = staticmethod(dict)
    fromkeys = staticmethod(dict.fromkeys)


class _Sandbox(MeteredSandbox):
    def getattr(self, obj: Any, attribute: str) -> Any:
        # Jinja gets to `message.role` by way of an AttributeError, which is most of a rendering.
        if type(obj) is dict and attribute not in _DICT_ATTRIBUTES:
            return obj[attribute] if attribute in obj else self.undefined(obj=obj, name=attribute)
        if type(obj) is LoopContext and attribute in _LOOP_COUNTERS:
            return getattr(obj, attribute)
        return super().getattr(obj, attribute)

    def unsafe_undefined(self, obj: Any, attribute: str) -> jinja2.Undefined:
        # Jinja would print nothing in its place, and so hide the attempt.
        if attribute.startswith("_"):
            _refuse_internal(attribute)
        return super().unsafe_undefined(obj, attribute)


def _refuse_internal(name: str) -> NoReturn:
    raise errors.TemplateError(f"it reaches for {name!r}, and Python's internals are off limits")


def _raise_exception(message: object) -> NoReturn:
    raise errors.TemplateError(str(printable(message)))


def _to_json(
    value: Any,
    ensure_ascii: bool = False,
    indent: int | str | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """Jinja's own `tojson` sorts keys and escapes for HTML, which no model was trained on."""
    size = meter.current.get().size(value)
    limits.check_escaped(value, size, partial(json.dumps, ensure_ascii=ensure_ascii))
    limits.check_size(indent if isinstance(indent, int) else 0)
    encoder = json.JSONEncoder(
        ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )
    if not indent and sum(map(len, separators or ())) <= 8:
        return encoder.encode(value)
    # Indents and separators are written for each item, so the text is checked as it grows.
    meter.current.get().step(size // 8)
    return _SANDBOX.concat(encoder.iterencode(value))


def _lipsum(n: int = 5, html: bool = True, min: int = 20, max: int = 100) -> str:
    limits.check_size(16 * n * (abs(max) + 1))
    meter.current.get().step(abs(n * max))
    return jinja2.utils.generate_lorem_ipsum(n, html, min, max)


def _make_sandbox() -> _Sandbox:
    sandbox = _Sandbox(
        filters={"tojson": _to_json},
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=[_GenerationTag, "jinja2.ext.loopcontrols"],
        optimized=False,  # Folding constants takes longer than it saves.
    )
    sandbox.globals.update(
        dict=_Dict(), lipsum=_lipsum, namespace=_Namespace, raise_exception=_raise_exception
    )
    return sandbox


_SANDBOX = _make_sandbox()
