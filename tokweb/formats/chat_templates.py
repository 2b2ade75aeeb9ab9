"""A tokenizer's chat templates, from wherever its files keep them. None is run here."""

from tokweb.errors import LoadError
from tokweb.formats import text
from tokweb.formats.node import Node
from tokweb.formats.sources import archives
from tokweb.formats.sources.files import File

DEFAULT = "default"
SIZE_LIMIT = 2**20


def checked(source: str, where: str) -> str:
    """`source`, unless it is past the size limit."""
    if len(source.encode()) > SIZE_LIMIT:
        raise LoadError(
            f"{where} is larger than the limit of 1 MB for a chat template: shorten or remove it"
        )
    return source


def in_file(file: File) -> str:
    """The template in a .jinja file. Every line end becomes LF, as when transformers reads it."""
    data = text.to_utf8(archives.gunzipped(file).read(), file.name)
    # A real template may well start like a web page, but it has Jinja's braces.
    if data and b"{" not in data:
        text.refuse_impostor(data, file.name)
    source = text.decode(data, file.name).replace("\r\n", "\n").replace("\r", "\n")
    return checked(source, file.name)


def in_config(config: Node) -> dict[str, str]:
    """The `chat_template` of a config: one string, or several with names."""
    node = config.optional("chat_template")
    if node is None:
        return {}
    if isinstance(node.value, str):
        named = {DEFAULT: node}
    elif isinstance(node.value, list):
        named = {item.field("name").text(): item.field("template") for item in node.items()}
    elif isinstance(node.value, dict):
        named = {name: node.entry(name) for name in node.members()}
    else:
        raise node.expected('a string, or a list of objects with "name" and "template"')
    return {name: checked(source.text(), source.where) for name, source in named.items()}
