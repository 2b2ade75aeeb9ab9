"""A template is someone else's code: its errors have a line, and its reach has limits."""

import pickle
import tracemalloc

import jinja2
import pytest

from tests.support.chat_templates import conversation, example
from tokweb import render_chat
from tokweb.chat import ChatError, ChatRenderer, TemplateError, limits, meter
from tokweb.chat.template import compile_template


def render(template):
    return render_chat(example(), conversation("Hi"), template=template).text


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{% for m in messages }", "syntax error"),
        ("{{ messages | no_such_filter }}", "no_such_filter"),
        ("{{ raise_exception('Roles must alternate') }}", "Roles must alternate"),
        ("{{ messages[5].role }}", "no element 5"),
        ("{{ 1 + messages[0].role }}", "TypeError"),
        ("{{ ''.__class__ }}", "internals"),
        ("{{ messages[0].__class__ }}", "internals"),
        ("{{ messages | attr('__len__') }}", "internals"),
        ("{{ '{0.__class__}'.format(1) }}", "internals"),
        ("{{ raise_exception['__globals__'] }}", "internals"),
        ("{% set ns = namespace(_hidden=1) %}", "internals"),
        ("{{ messages.append(1) }}", "unsafe"),
        ("{% include 'other.jinja' %}", "no loader"),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "too deeply"),
        ("{{ range(10**9) | list }}", "Range too big"),
        ("{{ 9 ** (9 ** 9) }}", "bits"),
        ("{{ 'a' * 10**11 }}", "64 MB"),
        ("{{ ['a'] * 10**11 }}", "64 MB"),
        ("{{ 'a'.ljust(10**11) }}", "64 MB"),
        ("{{ 'a' | center(10**11) }}", "64 MB"),
        ("{{ 'a\\nb' | indent(10**11) }}", "64 MB"),
        ("{{ [1] | tojson(indent=10**11) }}", "64 MB"),
        ("{{ '%99999999999s' % 'a' }}", "64 MB"),
        ("{{ '{:>99999999999}'.format('a') }}", "64 MB"),
        ("{{ ('a' * 10**6).replace('a', 'b' * 10**6) }}", "64 MB"),
        ("{{ range(99999) | join('b' * 10**6) }}", "64 MB"),
        ("{% set a = 'a' %}" + "{% set a = a ~ a %}" * 40, "64 MB"),
        (
            "{% set a = 'a' * 10**6 %}{% set b %}{% for _ in range(999) %}{{ a }}{% endfor %}"
            "{% endset %}",
            "64 MB",
        ),
    ],
    ids=lambda value: value[:40],
)
def test_an_error_names_its_cause_and_its_line(source, cause):
    with pytest.raises(TemplateError, match=f"^chat template, line 3: .*{cause}") as raised:
        render(f"one\ntwo\n{source}\nfour")
    assert raised.value.line == 3


def test_an_error_in_a_macro_has_the_macros_line():
    with pytest.raises(TemplateError, match="line 2"):
        render("{% macro f() %}\n{{ raise_exception('no') }}\n{% endmacro %}\n{{ f() }}")


def test_the_limits_on_a_template_and_on_its_text():
    with pytest.raises(TemplateError, match="1 MB"):
        render("{{ 1 }}" + "é" * 2**19)
    with pytest.raises(TemplateError, match="64 MB"):
        render("{% set a = 'a' * 10**6 %}{% for _ in range(99999) %}{{ a }}{% endfor %}")
    with pytest.raises(TemplateError, match="64 MB"):
        render("{{ '語' * 23000000 }}")


def repeated(body, times=99999):
    return f"{{% for i in range({times}) %}}{body}{{% endfor %}}"


NESTED = "{% set l = [a] %}" + "{% set l = [l, l] %}" * 12
COPIES = "range(9999) | map(attribute='x', default=a)"


@pytest.mark.parametrize(
    "source",
    [
        "{% set b %}" + repeated("{{ a ~ i }}") + "{% endset %}",
        "{% macro f() %}" + repeated("{{ a ~ i }}") + "{% endmacro %}{{ f() }}",
        "{% filter upper %}" + repeated("{{ a | upper }}") + "{% endfilter %}",
        "{% macro f(b) %}{{ f(b[1:]) }}{% endmacro %}{{ f(a * 9) }}",
        "{% set a = a * 9 %}" + "".join(f"{{% set b{n} = a ~ {n} %}}" for n in range(40)),
        *(NESTED + f"{{{{ l{use} }}}}" for use in ("", " | tojson", " | string", " ~ ''")),
        "{% set a = a * 9 %}{{ " + " + ".join("a" * 40) + " }}",
        "{% set a = a * 9 %}{{ " + " ~ ".join("a" * 40) + " }}",
        *(f"{{{{ {COPIES} | {use} }}}}" for use in ("list", "join", "map('upper') | list")),
        "{{ dict.fromkeys(range(9999), a) }}",
        "{{ [1] | batch(9999, a) | list }}",
        "{{ range(9999) | list | tojson(separators=(a, a)) }}",
        "{{ a | replace(new=a, old='a') }}",
        "{{ (a * 9).split(' ') }}",
        "{{ [a * 9] | title }}",
        "{{ ('{a}' * 9999).format_map({'a': a}) }}",
        "{{ ('%(a)s' * 9999) % {'a': a} }}",
        "{{ '{:x>{}{}}'.format(1, '9999', '9999') }}",
    ],
    ids=lambda source: source[-40:],
)
def test_a_template_is_refused_before_it_spends_the_memory(source, monkeypatch):
    monkeypatch.setattr(limits, "OUTPUT_LIMIT", 2**20)
    monkeypatch.setattr(limits, "BASE_MEMORY", 2**22)
    monkeypatch.setattr(meter, "_SWEEP_SIZE", 2**18)
    template = compile_template("{% set a = 'a ' * 50000 %}" + source)
    tracemalloc.start()
    try:
        with pytest.raises(TemplateError, match=r"the limit of|pieces"):
            template.render({})
        assert tracemalloc.get_traced_memory()[1] < 2**23
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "source",
    [
        repeated(repeated("")),
        repeated("{% for j in range(99999) if false %}{% endfor %}", 99),
        "{% macro f(n) %}{{ f(n - 1) ~ f(n - 1) if n }}{% endmacro %}{{ f(60) }}",
        "{% for i in [1, 2] recursive %}{{ loop([1, 2]) if loop.depth < 60 }}{% endfor %}",
        "{% set a = 'a' * 10**6 %}" + repeated("{{ 'b' in a }}", 999),
        "{% set a = 'a' * 10**6 %}" + repeated("{{ a.count('b') }}", 999),
        repeated("{{ range(99999) | sum }}", 999),
    ],
    ids=lambda source: source[-40:],
)
def test_a_template_that_loops_runs_out_of_steps(source, monkeypatch):
    monkeypatch.setattr(limits, "BASE_STEPS", 50_000)
    with pytest.raises(TemplateError, match=r"line 1: .*budget"):
        render(source)


def test_the_limits_grow_with_the_conversation_and_forget_what_was_dropped(monkeypatch):
    monkeypatch.setattr(limits, "BASE_STEPS", 0)
    monkeypatch.setattr(limits, "BASE_MEMORY", 0)
    monkeypatch.setattr(meter, "_SWEEP_SIZE", 2**16)
    source = (
        "{% set all = namespace(text='') %}{% for m in messages %}"
        "{% for other in messages %}{% endfor %}{% set all.text = all.text + m.content %}"
        "{% endfor %}{{ all.text }}"
    )
    messages = conversation(*["word " * 40] * 300)
    assert compile_template(source).render({"messages": messages}) == "word " * 12_000


def test_an_error_is_also_jinjas_and_survives_a_worker_process():
    with pytest.raises(jinja2.TemplateError) as raised:
        render("{{ raise_exception('no') }}")
    assert str(pickle.loads(pickle.dumps(raised.value))) == "chat template, line 1: no"


def test_an_object_in_a_message_cannot_be_called(tmp_path):
    message = {"role": "user", "content": [{"type": "image", "image": tmp_path / "made"}]}
    with pytest.raises(TemplateError):
        render_chat(example(), [message], template="{{ messages[0].content[0].image.touch() }}")
    assert not list(tmp_path.iterdir())


def test_a_missing_template_says_how_to_give_one():
    with pytest.raises(ChatError, match="no chat template"):
        ChatRenderer(example().with_spec(chat_templates={})).check()
    with pytest.raises(ChatError, match=r"neither Jinja source nor .*\(default\)"):
        render("chat_template.jinja")


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("{% for m in messages %}{{ m.role }}{{ loop.index }}{% endfor %}", {"messages"}),
        ("{% if think is not defined %}{% set think = true %}{% endif %}{{ think }}", {"think"}),
        ("{% set think = think if think is defined else true %}", {"think"}),
        ("{% set think = true %}{{ think }} tools {# date #}", set()),
        ("{% macro show(a) %}{{ a }}{{ b }}{% endmacro %}{{ show(range(1)) }}", {"b"}),
        ("{% generation %}{{ eos_token }}{% endgeneration %}", {"eos_token"}),
    ],
)
def test_a_template_names_the_variables_that_it_reads(source, names):
    assert compile_template(source).variables_read == names
