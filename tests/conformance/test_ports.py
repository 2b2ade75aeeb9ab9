"""Ports that misbehave: functions, commands and files of answers."""

import fcntl
import json
import shlex
import sys
import time
from functools import cache

import numpy
import pytest
import tokenizers

import tokweb
from tests.site.references import EXAMPLE
from tokweb.conformance.cases import Vectors
from tokweb.conformance.verify import verify_answers, verify_command
from tokweb.errors import LoadError, SettingError

TOK = tokweb.load(EXAMPLE)
RIGHT = tokenizers.Tokenizer.from_file(str(EXAMPLE))
PORT = """
import fcntl, json, sys, time, tokenizers
tok = tokenizers.Tokenizer.from_file({path!r})
{start}
for line in sys.stdin:
    request = json.loads(line)
    if "ids" in request:
        print(json.dumps(tok.decode(request["ids"], False)), flush=True)
        continue
    text, flush = request["text"], True
    ids = tok.encode(text, request.get("pair"), False, request.get("add_special_tokens", False)).ids
    {each}
    print(ids, flush=flush)
"""


def encode(text):
    return RIGHT.encode(text, add_special_tokens=False).ids


@cache
def every_case():
    return tokweb.vectors(TOK)


def vectors():
    """The first cases are enough for these tests. One text has `$` in it, and none before it."""
    return Vectors(every_case().cases[:60], every_case().framed)


def causes(result):
    assert not result.ok
    return [failure.cause for failure in result.failures]


def on_dollar(action):
    return lambda text: action() if "$" in text else encode(text)


@pytest.mark.parametrize("wrap", [list, tuple, numpy.array, lambda ids: list(map(float, ids))])
def test_ids_may_come_in_any_usual_form(wrap):
    assert tokweb.verify(TOK, lambda text: wrap(encode(text)), vectors=vectors()).ok


@pytest.mark.parametrize("wrong", [None, "1 2", ["a"], [[1]], [True], [1.5], {"ids": [1]}, 7])
def test_an_answer_that_is_not_ids_is_named_with_its_text(wrong):
    result = tokweb.verify(TOK, on_dollar(lambda: wrong), vectors=vectors())
    assert causes(result) == ["not ids"]
    assert (result.failures[0].text, result.passed, result.unanswered) == ("$", 59, 1)


@pytest.mark.parametrize("action", [lambda: 1 / 0, sys.exit])
def test_a_function_that_raises_is_asked_the_rest(action):
    result = tokweb.verify(TOK, on_dollar(action), vectors=vectors())
    assert (causes(result), result.failures[0].text, result.passed) == (["crash"], "$", 59)


@pytest.mark.parametrize("id", [-1, 2**40])
def test_an_id_that_no_token_has(id):
    assert causes(tokweb.verify(TOK, on_dollar(lambda: [id]), vectors=vectors())) == ["no such id"]


def test_ids_that_count_from_one():
    result = tokweb.verify(TOK, lambda text: [id + 1 for id in encode(text)], vectors=vectors())
    assert causes(result) == ["ids shifted"]


def test_a_port_that_keeps_state_is_unsteady():
    seen = set()

    def forgetful(text):
        is_new = text not in seen
        seen.add(text)
        return encode(text) + [5] * (is_new and "$" in text)

    assert causes(tokweb.verify(TOK, forgetful, vectors=vectors())) == ["unsteady"]


def test_a_decoder_may_skip_special_tokens_but_then_always():
    cases = Vectors(tuple(case for case in every_case() if "added" in case.probes), ())
    result = tokweb.verify(TOK, encode, decode=RIGHT.decode, vectors=cases)
    assert (result.ok, result.checked, len(result.notes)) == (True, ("ids", "decoding"), 1)
    sometimes = tokweb.verify(
        TOK, encode, decode=lambda ids: RIGHT.decode(ids, len(ids) % 2 == 0), vectors=cases
    )
    assert {failure.stage for failure in sometimes.failures} == {"decoder"}


def test_a_wrong_template_is_the_post_processors():
    def framed(text, pair):
        return RIGHT.encode(text, pair).ids + [0] * (pair is not None)

    (failure,) = tokweb.verify(TOK, encode, framed=framed, vectors=vectors()).failures
    assert (failure.stage, failure.cause) == ("post-processor", "tokens added")
    assert failure.got == framed(failure.text, failure.pair)


def test_wrong_arguments_are_refused():
    with pytest.raises(TypeError):
        tokweb.verify(TOK, RIGHT)
    with pytest.raises(SettingError):
        tokweb.verify(TOK.with_spec(lowercase=True), encode, vectors=vectors())


@pytest.fixture
def command(tmp_path):
    def run(each="pass", start="", **options):
        path = tmp_path / "port.py"
        path.write_text(PORT.format(path=str(EXAMPLE), start=start, each=each))
        line = shlex.join([sys.executable, "-E", str(path)])
        return verify_command(TOK, line, vectors=vectors(), **options)

    return run


def test_a_right_command_is_started_once_however_much_it_logs(command, tmp_path):
    start = f"open({str(tmp_path / 'starts')!r}, 'a').write('x')"
    result = command("sys.stderr.write('log ' * 50_000)", start, decodes=True, frames=True)
    assert (result.ok, result.checked) == (True, ("ids", "decoding", "post-processor"))
    assert (tmp_path / "starts").read_text() == "x"


def test_a_command_that_crashes_is_started_again(command):
    result = command("assert '$' not in text, 'no money'")
    assert (causes(result), result.failures[0].text, result.passed) == (["crash"], "$", 59)


def test_a_command_that_hangs_is_stopped(command, tmp_path):
    start = f"lock = open({str(tmp_path / 'lock')!r}, 'w'); fcntl.flock(lock, fcntl.LOCK_SH)"
    result = command("if text == '': time.sleep(600)", start, timeout=3)
    assert (causes(result), result.failures[0].text, result.passed) == (["hang"], "", 59)
    # The lock goes when its process has died, which is a moment after the signal.
    with (tmp_path / "lock").open() as lock:
        deadline = time.monotonic() + 60
        while not can_lock(lock):
            assert time.monotonic() < deadline, "the port is still running"
            time.sleep(0.02)


def can_lock(file):
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@pytest.mark.parametrize(
    ("each", "start", "text"),
    [("pass", "print('Loading...')", "Hello world"), ("if not text: print({'a': 1})", "", "")],
)
def test_noise_is_named_and_the_answers_after_it_count(command, each, start, text):
    result = command(each, start)
    assert (causes(result), result.failures[0].text, result.passed) == (["noise"], text, 60)


def test_a_command_that_answers_in_another_form(command):
    result = command("ids = ids if text else 'nothing'")
    assert (causes(result), result.failures[0].text, result.passed) == (["not ids"], "", 59)


@pytest.mark.parametrize("flush", [True, False])
def test_a_second_answer_to_one_request_is_named_and_no_stage_is_blamed(command, flush):
    result = command(f"flush = {flush}; text or print(ids)", timeout=10 if flush else 1)
    assert causes(result) == ["too many answers"]
    assert result.failures[0].text == vectors()[2].text
    assert result.passed + result.unanswered == 60


def test_a_command_that_never_flushes_is_given_all_its_input(command):
    result = command("flush = False; print()", timeout=1)
    assert (result.ok, len(result.notes)) == (True, 1)


def test_a_command_that_never_flushes_may_be_noisy_at_both_ends(command):
    start = "import atexit; print('Loading...'); atexit.register(print, 'Done')"
    result = command("flush = False", start, timeout=1)
    assert (causes(result), result.passed) == (["noise", "noise"], 60)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("exit 3", "crash"), ("true", "crash"), ("sleep 600", "hang"), ("yes", "not ids")],
)
def test_a_command_that_never_answers_is_given_up_on(line, cause):
    result = verify_command(TOK, line, timeout=0.25, vectors=vectors())
    assert causes(result) == [cause, "not asked"]
    assert (result.passed, result.unanswered) == (0, 60)


def test_a_command_that_answers_without_reading_never_passes():
    assert not verify_command(TOK, "yes [1]", vectors=vectors()).passed


def judged(lines, encoding="utf-8"):
    data = "".join(f"{line}\r\n" for line in lines).encode(encoding)
    return verify_answers(TOK, data, "answers", vectors=vectors())


def as_list(text):
    return json.dumps(encode(text))


def as_object(text):
    return json.dumps({"text": text, "ids": encode(text)}, ensure_ascii=False)


def as_numbers(text):
    return " ".join(map(str, encode(text)))


FORMS = pytest.mark.parametrize("form", [as_list, as_object, as_numbers])


@FORMS
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_right_answers_pass_in_each_form(form, encoding):
    assert judged([*(form(case.text) for case in vectors()), ""], encoding).ok


def test_answers_may_be_one_json_array():
    assert judged([json.dumps([encode(case.text) for case in vectors()], indent=2)]).ok


@FORMS
def test_answers_that_do_not_line_up_are_named_and_the_port_is_not_blamed(form):
    lines = [form(case.text) for case in vectors()]
    assert causes(judged([])) == ["too few answers"]
    assert causes(judged(lines[:-1])) == ["too few answers"]
    (failure,) = judged(lines[:20] + lines[21:]).failures
    assert (failure.cause, failure.text) == ("too few answers", vectors()[20].text)
    assert causes(judged([*lines, lines[0]])) == ["too many answers"]
    assert causes(judged(lines[::-1])) == ["answers out of order"]
    assert causes(judged([lines[2], lines[1], lines[0], *lines[3:]])) == ["answers out of order"]
    assert causes(judged([form(f"{at} {at}") for at in range(60)])) == ["other vectors"]


def test_wrong_answers_show_the_shortest_case():
    result = judged([as_list(case.text.strip()) for case in vectors()])
    (failure,) = result.failures
    assert (failure.cause, len(failure.text), failure.shrunk) == ("whitespace changed", 2, False)


def test_a_line_that_is_not_ids():
    lines = [as_list(case.text) for case in vectors()]
    assert causes(judged(["Loading...", *lines])) == ["noise"]
    result = judged(["null", *lines[1:]])
    assert (causes(result), result.failures[0].text) == (["not ids"], "Hello world")


def test_decoding_is_checked_where_the_answers_have_it():
    rows = [{"ids": case.ids, "decoded": case.decoded.strip()} for case in vectors()]
    assert causes(judged(map(json.dumps, rows))) == ["spaces at the ends"]


def test_the_vectors_are_not_their_own_answers():
    with pytest.raises(LoadError):
        verify_answers(TOK, vectors().to_jsonl(), "vectors.jsonl", vectors=vectors())
    copies = [json.loads(line) | {"got": []} for line in vectors().to_jsonl().splitlines()]
    with pytest.raises(LoadError):
        judged(map(json.dumps, copies))


def test_answers_that_are_spread_over_lines_are_refused():
    with pytest.raises(LoadError):
        judged(json.dumps({"ids": encode(case.text)}, indent=2) for case in vectors())


def test_a_text_that_changed_on_its_way_does_not_hide_the_other_answers():
    result = judged(as_object(case.text.partition("$")[0]) for case in vectors())
    assert (causes(result), result.passed) == (["texts changed"], 59)
    assert "$" in result.failures[0].text
