"""A template is someone else's code: its errors have a line, and its reach has limits."""

import pickle

import jinja2
import pytest

from tests.support.chat_templates import conversation, example
from tokweb.chat import ChatError, ChatRenderer, TemplateError, render_chat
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
