"""The remedies of the library's errors, in terms of the page's controls."""

from tokweb.errors import Wording

ON_THE_PAGE: Wording = {
    "as file": "",
    "as transformers": "to compare, open it together with its tokenizer_config.json",
    "builders": "",
    "by class": "",
    "class": "open it together with its tokenizer_config.json",
    "downloaded": "Once it is on disk, drop it here",
    "encoding": "save it as UTF-8, or name its encoding under Encoding",
    "field": "choose the one to read under Field",
    "hub": "",
    "json text": "",
    "leave out": "",
    # The page draws buttons for "lossy" and "split".
    "lossy": "",
    "no token": "",
    "path": "",
    "role": "name one in tokenizer_config.json",
    "split": "Which rule does this one use?",
    "template": "open it together with its tokenizer_config.json or chat_template.jinja, or drop "
    "a .jinja file on the page",
    "token": "This page cannot log in: download the files while signed in, and drop them here",
    "transformers ids": "for those ids, choose “As transformers loads it” above",
    "truncation": "",
    "without class": "",
}
