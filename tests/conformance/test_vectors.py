"""The vectors: right by each reference, within their limits, the same everywhere, and as files."""

import json
import os
import subprocess
import sys
from functools import cache
from random import Random

import pytest
import sentencepiece

import tokweb
from tests.site.references import EXAMPLE, ROOT
from tests.support import binary_files, checkpoints, random_pipelines, tokenizers_1
from tests.support.ports.port import BERT, GPT2, LLAMA2, T5, ours, reference
from tests.support.reference import both, outcome
from tests.support.small_files import added, small, small_with
from tokweb.conformance.cases import Vectors
from tokweb.errors import SettingError


@cache
def example():
    return tokweb.vectors(tokweb.load(EXAMPLE))


def first_of(vectors):
    return Vectors(vectors.cases[:100], vectors.framed)


def assert_passes(tok, theirs, vectors=None):
    """`theirs` is a `tokenizers.Tokenizer`, with whatever settings its file stores."""
    result = tokweb.verify(
        tok,
        lambda text: theirs.encode(text, add_special_tokens=False).ids,
        decode=lambda ids: theirs.decode(ids, skip_special_tokens=False),
        framed=lambda text, pair: theirs.encode(text, pair).ids,
        vectors=vectors,
    )
    assert result.ok, result
    return result


@pytest.mark.parametrize("name", [GPT2, LLAMA2, T5, BERT])
def test_real_vectors_are_the_references_and_keep_to_the_limits(name):
    (_, vectors), theirs = ours(name), reference(name)
    assert 1_000 < len(vectors) + len(vectors.framed) <= 2_000
    assert len({case.text for case in vectors}) == len(vectors)
    assert sum(len(case.text.encode()) for case in vectors) <= 500_000
    for case in vectors:
        assert case.ids == theirs.encode(case.text, add_special_tokens=False).ids, case
        assert case.decoded == theirs.decode(case.ids, skip_special_tokens=False), case
        assert case.probes
    assert {case.pair is None for case in vectors.framed} == {True, False}
    for case in vectors.framed:
        encoding = theirs.encode(case.text, case.pair)
        assert (case.ids, case.type_ids) == (encoding.ids, encoding.type_ids)


def test_the_limits_hold_for_a_tokenizer_with_much_of_everything():
    tokens = [
        added(
            f"<{at}{'é' * 400}>", 8 + at, lstrip=at & 1 > 0, rstrip=at & 2 > 0, special=at & 4 > 0
        )
        for at in range(40)
    ]
    split = {"type": "Split", "behavior": "Isolated", "invert": False}
    rules = [split | {"pattern": {"Regex": f"a{{900,{1000 + at}}}"}} for at in range(12)]
    sequence = {"type": "Sequence", "pretokenizers": rules}
    document = json.dumps(small(added_tokens=tokens, pre_tokenizer=sequence))
    vectors = tokweb.vectors(tokweb.Tokenizer.from_str(document))
    assert len(vectors) <= 2_000
    assert vectors.text_bytes <= 500_000
    assert "long mixtures" in vectors.counts


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(int(os.environ.get("TOKWEB_PORT_SEEDS", 1))))
def test_the_reference_passes_on_a_random_pipeline(seed):
    pair = outcome(lambda: both(random_pipelines.document(Random(seed))))
    if isinstance(pair, BaseException):
        assert seed >= 1, pair
        return
    if isinstance(refusal := outcome(lambda: assert_passes(*pair)), BaseException):
        assert isinstance(refusal, SettingError), refusal


def test_stored_truncation_and_padding_may_be_applied_or_not():
    tok, theirs = both(small())
    for each in (tok, theirs):
        each.enable_truncation(6)
        each.enable_padding(length=8, pad_token="<unk>")
    vectors = first_of(tokweb.vectors(tok))
    assert max(len(case.ids) for case in vectors) > 8
    assert len(assert_passes(tok, theirs, vectors).notes) == 1
    theirs.no_truncation()
    theirs.no_padding()
    assert assert_passes(tok, theirs, vectors).notes == ()
    theirs.enable_truncation(5)
    assert not tokweb.verify(tok, lambda text: theirs.encode(text).ids, vectors=vectors).ok


@pytest.mark.filterwarnings("ignore")
def test_dropout_is_no_mistake_and_excuses_none():
    document = json.loads(EXAMPLE.read_bytes())
    document["model"]["dropout"] = 0.2
    tok, theirs = both(document)
    vectors = first_of(example())

    def check(encode):
        return tokweb.verify(tok, encode, vectors=vectors)

    result = check(lambda text: theirs.encode(text, add_special_tokens=False).ids)
    assert (result.ok, len(result.notes)) == (True, 1)
    assert not check(lambda text: theirs.encode(text.lower(), add_special_tokens=False).ids).ok
    theirs.model.dropout = 1.0
    assert not check(lambda text: theirs.encode(text, add_special_tokens=False).ids).ok


@pytest.mark.filterwarnings("ignore")
def test_no_case_depends_on_the_references_luck():
    alike = [added("<x>", 8, normalized=True), added("<X>", 9, normalized=True)]
    document = small(added_tokens=alike, normalizer={"type": "Lowercase"})
    document["model"]["vocab"]["c"] = 2
    vectors = tokweb.vectors(both(document)[0])
    assert not [case for case in vectors if "<x>" in case.text.lower() or 2 in case.ids]
    nothing = small(added_tokens=[added(" ", 8, normalized=True)])
    nothing["normalizer"] = {"type": "Strip", "strip_left": True, "strip_right": True}
    with pytest.raises(SettingError):
        tokweb.vectors(tokweb.Tokenizer.from_str(json.dumps(nothing)))


def test_a_model_that_fails_on_unknown_text_still_has_cases():
    tok, theirs = both(small_with(unk_token="<missing>"))
    assert assert_passes(tok, theirs).cases > 20


@pytest.mark.parametrize("kind", ["unigram", "bpe"])
def test_sentencepiece_passes_on_its_own_models(kind):
    data = checkpoints.small_sentencepiece(kind, hard_vocab_limit=False)
    theirs = sentencepiece.SentencePieceProcessor(model_proto=data)
    result = tokweb.verify(tokweb.load(data), theirs.encode, decode=theirs.decode)
    assert result.ok, result


def test_the_reference_of_format_2_agrees():
    [(saved, _)] = tokenizers_1.run([(reference(BERT).to_str(), [])])
    vectors = tokweb.vectors(tokweb.Tokenizer.from_str(saved))
    [(_, results)] = tokenizers_1.run([(saved, [case.text for case in vectors])])
    assert [ids[1:-1] for ids, *_ in results] == [case.ids for case in vectors]


def test_tiktoken_passes_on_its_own_ranks():
    theirs = binary_files.published_encoding("p50k_base")
    result = tokweb.verify(
        tokweb.load(binary_files.rank_file("p50k_base")),
        lambda text: theirs.encode(text, allowed_special="all"),
        decode=theirs.decode,
    )
    assert result.ok, result


@pytest.mark.filterwarnings("ignore")
def test_transformers_passes_for_a_class_that_it_runs_in_python():
    tok, theirs = checkpoints.both(checkpoints.real_folder("esm2_t6_8M_UR50D"))
    result = tokweb.verify(
        tok,
        lambda text: theirs.encode(text, add_special_tokens=False),
        decode=theirs.decode,
        framed=theirs.encode,
    )
    assert result.ok, result


def test_the_vectors_do_not_depend_on_the_order_of_hashes():
    command = [sys.executable, "-m", "tokweb", "vectors", EXAMPLE]
    env = os.environ | {"PYTHONHASHSEED": "12345"}
    assert subprocess.check_output(command, cwd=ROOT, env=env) == example().to_jsonl()


def test_the_sweep_has_every_token_and_every_code_point(monkeypatch):
    from tokweb.unicode.regex import charset

    members = tokweb.conformance.probes.characters.members
    # The first two planes take the same road as the other fifteen, in a ninth of the time.
    monkeypatch.setattr(
        "tokweb.conformance.probes.characters.members",
        lambda chars: members(charset.intersect(chars, (0, 0x20000))),
    )
    tok = tokweb.Tokenizer.from_str(json.dumps(small()))
    plain, swept = tokweb.vectors(tok), tokweb.vectors(tok, all=True)
    assert swept[: len(plain)] == plain[:]
    assert {id for case in swept for id in case.ids} == set(range(8))
    seen = {ord(char) for case in swept for char in case.text}
    assert seen >= set(range(0x20000)) - set(range(0xD800, 0xE000))


def test_json_lines_survive_any_reader(tmp_path):
    assert example().save(tmp_path / "v.jsonl") == [str(tmp_path / "v.jsonl")]
    rows = list(map(json.loads, (tmp_path / "v.jsonl").read_text("ascii").splitlines()))
    assert any("\u2028" in row["text"] for row in rows)
    assert [(r["version"], r["text"], r["ids"], r["decoded"], r["probes"]) for r in rows] == [
        (1, case.text, case.ids, case.decoded, case.probes) for case in example()
    ]
    framed = {(r["text"], f["pair"], *f["ids"]) for r in rows for f in r.get("framed", ())}
    assert framed == {(case.text, case.pair, *case.ids) for case in example().framed}


def test_llama_cpps_pair_has_every_text_whole(tmp_path):
    document = small(added_tokens=[added("\n__ggml_vocab_test__", 8), added("\r\n", 9)])
    vectors = tokweb.vectors(tokweb.Tokenizer.from_str(json.dumps(document)))
    vectors.save(tmp_path / "model.gguf.inp")
    *texts, end = (tmp_path / "model.gguf.inp").read_bytes().split(b"\n__ggml_vocab_test__\n")
    *lines, last = (tmp_path / "model.gguf.out").read_bytes().split(b"\n")
    assert end == last == b""
    assert [text.decode() for text in texts] == [case.text for case in vectors]
    assert [list(map(int, line.split())) for line in lines] == [case.ids for case in vectors]
