"""The translation classes: `src_lang`, `tgt_lang` and `text_target`, against transformers."""

import pickle

import pytest

import tokweb
from tests.support.checkpoints import both, m2m100_files, small_sentencepiece, write
from tokweb.errors import SettingError

pytestmark = pytest.mark.slow

LANGUAGES = {
    "MBartTokenizer": ("ro_RO", "de_DE"),
    "MBart50Tokenizer": ("sl_SI", "hi_IN"),
    "NllbTokenizer": ("zul_Latn", "ace_Arab"),
    "SeamlessM4TTokenizer": ("deu", "__spa__"),
    "M2M100Tokenizer": ("zu", "fr"),
}


def folder_of(name, tmp_path, **settings):
    config = {"tokenizer_class": name, **settings}
    if name == "M2M100Tokenizer":
        files = m2m100_files()
    else:
        kind = "unigram" if name.startswith("MBart") else "bpe"
        files = {"sentencepiece.bpe.model": small_sentencepiece(kind)}
    if name == "NllbTokenizer":
        # As in the published folders: transformers adds no codes to a lone SentencePiece model.
        config["additional_special_tokens"] = ["eng_Latn", *LANGUAGES[name]]
    if name == "SeamlessM4TTokenizer":
        config["additional_special_tokens"] = ["__deu__", "__spa__"]
    return write(tmp_path / "first", files | {"tokenizer_config.json": config})


def behaviour(tok):
    batch = tok(["The rules", "a"], text_target=["мир", "of the game"], padding=True)
    pair = tok(
        "The", "rules", "of", "мир", return_token_type_ids=True, return_special_tokens_mask=True
    )
    rows = batch["input_ids"] + batch["labels"]
    decoded = [tok.batch_decode(rows, skip_special_tokens=skip) for skip in (False, True)]
    return dict(batch), dict(pair), decoded, tok.encode("The"), tok.src_lang, tok.tgt_lang


@pytest.mark.parametrize("name", LANGUAGES)
def test_languages_are_chosen_changed_saved_and_pickled(name, tmp_path):
    first, second = LANGUAGES[name]
    ours, theirs = both(folder_of(name, tmp_path), src_lang=first, tgt_lang=second)
    assert behaviour(ours) == behaviour(theirs)
    assert ours.convert_tokens_to_ids([first, second]) == theirs.convert_tokens_to_ids(
        [first, second]
    )
    if hasattr(theirs, "lang_code_to_id"):
        assert ours.lang_code_to_id == theirs.lang_code_to_id
    for tok in (ours, theirs):
        tok.src_lang, tok.tgt_lang = second, first
    assert ours.backend_tokenizer.encode("The").ids == theirs.encode("The")
    expected = behaviour(theirs)
    ours.save_pretrained(tmp_path / "ours")
    theirs.save_pretrained(tmp_path / "theirs")
    again = (*both(tmp_path / "ours"), both(tmp_path / "theirs")[0])
    for tok in (ours, pickle.loads(pickle.dumps(ours)), *again):
        assert behaviour(tok) == expected


def test_m2m100_with_its_codes_listed_as_in_the_published_folders(tmp_path):
    listed = ["__af__", "__am__", "__ar__"]
    folder = folder_of("M2M100Tokenizer", tmp_path, additional_special_tokens=listed)
    ours, theirs = both(folder, src_lang="am", tgt_lang="ar")
    assert behaviour(ours) == behaviour(theirs)
    assert ours("a __am__ b") == theirs("a __am__ b")
    assert (ours.get_lang_id("zh"), len(ours)) == (theirs.get_lang_id("zh"), len(theirs))


def test_m2m100_refuses_a_language_that_is_missing_or_unknown(tmp_path):
    tok, _ = both(folder_of("M2M100Tokenizer", tmp_path))
    with pytest.raises(SettingError):
        tok(text_target="a")
    with pytest.raises(SettingError):
        tok.src_lang = "eng_Latn"
    assert tok.src_lang == "en"


def test_an_unknown_code_warns_until_it_is_added(tmp_path):
    ours, theirs = both(folder_of("NllbTokenizer", tmp_path), src_lang="new_Latn")
    with pytest.warns(UserWarning, match="new_Latn"):
        assert ours("a") == theirs("a")
    for tok in (ours, theirs):
        tok.add_tokens(["new_Latn"], special_tokens=True)
    assert behaviour(ours) == behaviour(theirs)
    assert ours.backend_tokenizer.encode("a").ids[0] == len(ours) - 1


def test_seamless_takes_its_languages_in_a_call(tmp_path):
    ours, theirs = both(folder_of("SeamlessM4TTokenizer", tmp_path), tgt_lang="deu")
    assert ours.encode("a") == theirs.encode("a")
    keywords = {"text": "a", "text_target": "b", "src_lang": "deu", "tgt_lang": "spa"}
    assert ours(**keywords) == theirs(**keywords)
    assert behaviour(ours) == behaviour(theirs)


def test_lint_does_not_pass_m2m100s_pieces_for_its_ids(tmp_path):
    with pytest.warns(UserWarning, match="sentencepiece"):
        tok = tokweb.load(folder_of("M2M100Tokenizer", tmp_path))
    assert "transformers not checked" in [finding.name for finding in tokweb.lint(tok)]
