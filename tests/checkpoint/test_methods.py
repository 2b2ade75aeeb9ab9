"""The methods that only some classes have."""

import random
import warnings

import pytest

from tests.support.checkpoints import (
    both,
    real_folder,
    small_tokenizer_json,
    vocabulary_files,
    write,
)
from tokweb.errors import EncodeError, SettingError

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def whisper():
    return both(real_folder("whisper-tiny"))


def test_whispers_prefix_for_every_language(whisper):
    from transformers.models.whisper.tokenization_whisper import LANGUAGES, TO_LANGUAGE_CODE

    ours, theirs = whisper
    rng = random.Random(0)
    for language in (*LANGUAGES, *TO_LANGUAGE_CODE, "French"):
        settings = rng.choice([None, "translate", "transcribe"]), language, rng.random() < 0.5
        assert ours.get_decoder_prompt_ids(*settings) == theirs.get_decoder_prompt_ids(*settings)
        assert ours("a", "b", return_token_type_ids=True) == theirs(
            "a", "b", return_token_type_ids=True
        )
    assert (
        ours.get_prompt_ids("Mr Quilter").tolist() == theirs.get_prompt_ids("Mr Quilter").tolist()
    )
    with pytest.raises(SettingError, match="no language 'Elvish'"):
        ours.set_prefix_tokens("Elvish")
    assert ours.prefix_tokens == theirs.prefix_tokens


def test_whisper_decodes_prompts_and_timestamps_alike(whisper):
    ours, theirs = whisper
    marks = theirs.convert_tokens_to_ids(["<|startofprev|>", "<|startoftranscript|>", "<|0.00|>"])
    rng = random.Random(0)
    for _ in range(200):
        choices = [*marks[:2], 440, 2744, 13, *(marks[2] + rng.randrange(1500) for _ in range(4))]
        ids = [marks[0]] * rng.randrange(2) + rng.choices(choices, k=rng.randint(1, 10))
        options = {
            key: rng.random() < 0.5 for key in ("skip_special_tokens", "decode_with_timestamps")
        }
        assert ours.decode(ids, **options) == theirs.decode(ids, **options), (ids, options)
        assert ours.batch_decode([ids], **options) == theirs.batch_decode([ids], **options)
    with pytest.raises(SettingError, match="does not have Whisper's normalize"):
        ours.decode([440], normalize=True)


@pytest.mark.parametrize("seed", range(4))
def test_code_llama_fills_a_gap_alike(seed, tmp_path):
    config = {"tokenizer_class": "CodeLlamaTokenizer"}
    files = {"tokenizer.json": small_tokenizer_json("marked"), "tokenizer_config.json": config}
    ours, theirs = both(write(tmp_path, files), add_eos_token=bool(seed % 2))
    rng = random.Random(seed)
    for _ in range(15):
        text = rng.choice(["def f(<FILL_ME>): pass", " the rule", "the<FILL_ME>", "<FILL_ME> a"])
        options = {key: rng.random() < 0.5 for key in ("suffix_first", "add_special_tokens")}
        if rng.random() < 0.3:
            text, options["suffix"] = "the rule", rng.choice(["", " ends"])
        assert ours(text, **options) == theirs(text, **options), (text, options)
        options.pop("add_special_tokens")
        assert ours.tokenize(text, **options) == theirs.tokenize(text, **options), (text, options)
    assert (ours.prefix_id, ours.eot_id) == (theirs.prefix_id, theirs.eot_id)
    with pytest.raises(EncodeError, match="one gap at most"):
        ours("<FILL_ME><FILL_ME>")


@pytest.mark.parametrize("do_lower_case", [False, True])
def test_wav2vec2_decodes_frames_alike(do_lower_case):
    ours, theirs = both(real_folder("wav2vec2-base-960h"), do_lower_case=do_lower_case)
    assert ours("Straße <unk> 1") == theirs("Straße <unk> 1")
    flags = ("skip_special_tokens", "group_tokens", "output_char_offsets", "output_word_offsets")
    rng = random.Random(0)
    for _ in range(100):
        rows = [[5, *rng.choices([0, 0, 1, 3, 4, 4, 5, 5, 6, 27, 99], k=12)] for _ in range(2)]
        options = {flag: rng.random() < 0.5 for flag in flags}
        for method, ids in (("decode", rows[0]), ("batch_decode", rows)):
            found, expected = (getattr(tok, method)(ids, **options) for tok in (ours, theirs))
            assert found == (dict(expected) if isinstance(expected, dict) else expected)


def test_wav2vec2_with_a_vocabulary_for_each_language(tmp_path):
    vocab = {name: {"<pad>": 0, "<unk>": 1, "|": 2, name[0]: 3} for name in ("eng", "fra")}
    write(tmp_path, {"vocab.json": vocab, "config.json": {"model_type": "wav2vec2"}})
    ours, theirs = both(tmp_path, target_lang="fra")
    assert ours("f e</s>") == theirs("f e</s>")


def test_codegen_cuts_a_completion_short(tmp_path):
    config = {"tokenizer_class": "CodeGenTokenizer"}
    ours, theirs = both(
        write(tmp_path, vocabulary_files("bytes") | {"tokenizer_config.json": config})
    )
    for text in (
        "def a():\n  1\ndef b():\n# c",
        "print(1)\n\n\nprint(2)\n# c",
        "a\n# b\n\n\n",
        "a",
    ):
        for patterns in (None, ["^#", "\n\n\n"], ["never"]):
            ids, options = ours.encode(text), {"truncate_before_pattern": patterns}
            assert ours.decode(ids, **options) == theirs.decode(ids, **options)


def test_byt5_gives_a_text_that_ends_in_the_eos_no_second_one(tmp_path):
    config = {"tokenizer_class": "ByT5Tokenizer"}
    ours, theirs = both(write(tmp_path, {"tokenizer_config.json": config}))
    with warnings.catch_warnings(action="ignore"):
        assert ours("é </s>", "b</s>") == theirs("é </s>", "b</s>")
    assert ours.backend_tokenizer.encode("é 😀<extra_id_3>").ids == theirs.encode(
        "é 😀<extra_id_3>"
    )
