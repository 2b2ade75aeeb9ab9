from tests.support.chat_templates import conversation, example
from tokweb import render_chat


def test_trained_tokens_are_marked_and_text_stays_text():
    messages = [*conversation("Hi", "Yes"), {"role": "<img src=x>", "content": "<script>"}]
    chat = render_chat(example(), messages)
    html = chat._repr_html_()
    assert html.count('title="trained"') == len(example().encode("Yes</s>", None, False, False))
    assert "double-bos" in html
    assert "<img" not in html
    assert "<script" not in html


def test_a_chat_whose_mask_is_unknown_is_still_drawn():
    template = "{{ messages | map(attribute='content') | join | urlencode | reverse }}"
    html = render_chat(example(), conversation("one", "two"), template=template)._repr_html_()
    assert "mask unknown" in html
    assert 'title="trained"' not in html
