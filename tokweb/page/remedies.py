"""The remedies of the library's errors, in terms of the page's controls."""

from tokweb.errors import Wording

ON_THE_PAGE: Wording = {
    "encoding": "save it as UTF-8, or name its encoding under Encoding",
    "field": "choose the one to read under Field",
    "template": "open it together with its tokenizer_config.json or chat_template.jinja, or drop "
    "a .jinja file on the page",
}
