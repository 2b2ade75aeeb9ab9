import re

import pytest

from tokweb import Tokenizer, models, pre_tokenizers
from tokweb.errors import SettingError
from tokweb.notebook.drawings import draw_bars, draw_merges


def test_a_merge_is_one_row_for_all_the_words_that_it_changes():
    vocab = {"<": 0, "b": 1, ">": 2, "b>": 3, "<b>": 4, "bb": 5}
    tok = Tokenizer(models.BPE(vocab, [("b", ">"), ("b", "b"), ("<", "b>")]))
    tok.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tok.add_special_tokens(["[END]"])
    drawing = draw_merges(tok, "<b> b>[END]")
    assert repr(drawing).splitlines() == [
        "< b > b > [END]",
        "< b> b> [END]    (merge 1: b + >)",
        "<b> b> [END]    (merge 3: < + b>)",
    ]
    assert "&lt;b&gt;" in drawing._repr_html_()
    assert "<b>" not in drawing._repr_html_()


def test_other_models_have_no_merges():
    with pytest.raises(SettingError, match="only a BPE model"):
        draw_merges(Tokenizer(models.WordPiece()), "a")


def test_all_bars_share_one_scale():
    drawing = draw_bars("Size", {"seen": {1: 2000, 2: 500}, "new": {2: 1000}})
    assert re.findall(r"width:([\d.]+)em", drawing._repr_html_()) == ["14.00", "3.50", "7.00"]
    assert repr(drawing) == "seen: 1 → 2,000, 2 → 500\nnew: 2 → 1,000"
