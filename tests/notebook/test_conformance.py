import json

import tokweb
from tests.support.small_files import added, small

MARKUP = "<script>"


def test_both_results_draw_themselves_and_text_stays_text():
    tok = tokweb.Tokenizer.from_str(json.dumps(small(added_tokens=[added(MARKUP, 8)])))
    vectors, plain = tokweb.vectors(tok), tok.with_spec(added_tokens=())
    failed = tokweb.verify(tok, lambda text: plain.encode(text).ids, vectors=vectors)
    passed = tokweb.verify(tok, lambda text: tok.encode(text).ids, vectors=vectors)
    for html in (vectors._repr_html_(), failed._repr_html_()):
        assert "&lt;script&gt;" in html
        assert MARKUP not in html
    assert ">Failed<" in failed._repr_html_()
    assert ">Passed<" in passed._repr_html_()
