"""The settings that a class is built with: those of the files, then the caller's overrides."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from tokweb.added_token import AddedToken
from tokweb.formats.configs import Configs
from tokweb.formats.file_names import ADDED_TOKENS, SPECIAL_TOKENS_MAP
from tokweb.formats.node import Node

GivenToken = str | AddedToken

ROLE_KEYS = tuple(f"{role}_token" for role in ("bos", "eos", "unk", "sep", "pad", "cls", "mask"))
"""In the order in which transformers lists them, and gives ids to those that are new."""
EXTRA = "extra_special_tokens"
ADDITIONAL = "additional_special_tokens"
"""The older name of `EXTRA`, which counts only where that is missing."""
MADE_UP_TOKEN_LIMIT = 1_000_000

_THE_CLASS = "the class"
_ADDED_BY_ID = "added_tokens_decoder"
_MODEL_SPECIFIC = "model_specific_special_tokens"
# Taken for a setting or a special token, the user's secret would be saved with the tokenizer.
_HUB_TOKENS = ("token", "use_auth_token")
_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")


@dataclass(frozen=True)
class Config:
    """Each setting keeps its place in its file, so that an error can name it."""

    settings: Mapping[str, Node]
    added_tokens: Mapping[int, AddedToken] = field(default_factory=dict)
    """The tokens that the files list beside the vocabulary, by the ids written there."""
    model_specific: Mapping[str, GivenToken] = field(default_factory=dict)
    """Roles beyond the usual seven, such as `image_token`."""

    def __contains__(self, key: str) -> bool:
        return key in self.settings

    def with_defaults(self, defaults: Mapping[str, Any]) -> "Config":
        return replace(self, settings={**_nodes(defaults, _THE_CLASS), **self.settings})

    def with_values(self, **values: Any) -> "Config":
        return replace(self, settings={**self.settings, **_nodes(values, _THE_CLASS)})

    def node(self, key: str) -> Node | None:
        """None for a setting that is missing or null."""
        node = self.settings.get(key)
        return None if node is None or node.is_null else node

    def value(self, key: str) -> Any:
        return self.settings[key].value if key in self else None

    def flag(self, key: str) -> bool:
        return (node := self.node(key)) is not None and node.flag()

    def is_given(self, key: str) -> bool:
        """Whether a file or the caller has this setting, and not only the class."""
        return key in self and self.settings[key].file != _THE_CLASS

    def token_count(self, key: str) -> int:
        """A setting that says how many tokens to make up."""
        node = self.settings[key]
        if node.size() > MADE_UP_TOKEN_LIMIT:
            raise node.error(f"more than the limit of {MADE_UP_TOKEN_LIMIT:,} sentinel tokens")
        return node.size()

    def token(self, key: str) -> GivenToken | None:
        return None if (node := self.node(key)) is None else _token(node)

    def content(self, key: str) -> str:
        """The text of a token that the class cannot do without."""
        return str(_token(self.settings[key]))

    def texts(self, key: str) -> list[str]:
        return [item.text() for item in _items(self.settings[key])]

    def tokens(self, key: str) -> list[GivenToken]:
        return [] if (node := self.node(key)) is None else list(map(_token, _items(node)))

    def named_tokens(self) -> dict[str, GivenToken | None]:
        """The token of each role, the usual seven first."""
        named = {key: self.token(key) for key in ROLE_KEYS}
        for key, node in self.settings.items():
            if _names_another_role(key, node, (str, dict, AddedToken)):
                named[key] = _token(node)
        return {**named, **self.model_specific}

    def extra_tokens(self) -> list[GivenToken]:
        """The special tokens that have no role."""
        return self.tokens(EXTRA if EXTRA in self else ADDITIONAL)

    def tokens_to_add(self, present: Iterable[str]) -> list[AddedToken]:
        """The listed tokens in the order of their ids, then the special ones that are still new.

        `present` has the added tokens of the tokenizer that they are for.
        """
        listed = [self.added_tokens[id] for id in sorted(self.added_tokens)]
        named = [token for token in self.named_tokens().values() if token is not None]
        known = {*present, *(token.content for token in listed)}
        new = dict.fromkeys(t for t in (*named, *self.extra_tokens()) if str(t) not in known)
        has_role = set(map(str, named))
        return [
            as_special(token) if isinstance(token, str) or token.content in has_role else token
            for token in (*listed, *new)
        ]

    def other_values(self) -> dict[str, Any]:
        """The settings that are not tokens."""
        tokens = {*self.named_tokens(), EXTRA, ADDITIONAL}
        return {key: node.value for key, node in self.settings.items() if key not in tokens}


def as_special(token: GivenToken) -> AddedToken:
    """A special token with the same content, and with any flags that were given."""
    made = AddedToken(token) if isinstance(token, str) else copy(token)
    made.special = True
    return made


def read_config(
    configs: Configs,
    overrides: Mapping[str, Any],
    in_tokenizer_json: Mapping[int, AddedToken] | None,
) -> Config:
    """Merge the settings files. `in_tokenizer_json` has that file's added tokens, if it exists."""
    settings = _members(configs.settings)
    if in_tokenizer_json is not None:
        # The template in tokenizer.json already says what goes around a text.
        settings.pop("add_bos_token", None)
        settings.pop("add_eos_token", None)
    overrides = {key: value for key, value in overrides.items() if key not in _HUB_TOKENS}
    settings |= _nodes(overrides, "from_pretrained")
    if ADDITIONAL in settings and not (EXTRA in settings and settings[EXTRA].value):
        settings[EXTRA] = settings.pop(ADDITIONAL)
    model_specific = _take_model_specific(settings)

    if _ADDED_BY_ID in settings:
        return Config(settings, _added_by_id(settings.pop(_ADDED_BY_ID)), model_specific)

    # A config without that list is an older one, whose tokens are spread over three other files.
    for key, node in _members(configs.document(SPECIAL_TOKENS_MAP)).items():
        if overrides.get(key):
            continue
        if key != EXTRA:
            settings[key] = _made_special(node)
        elif isinstance(node.value, dict):
            model_specific |= {name: _token(token) for name, token in _members(node).items()}
        elif not node.is_null:
            listed = [*Config(settings).tokens(EXTRA), *map(_made_special_token, _items(node))]
            settings[key] = replace(node, value=listed)
    config = Config(settings)
    special = {*map(config.token, ROLE_KEYS), *config.tokens(EXTRA)}
    special_contents = {str(token) for token in special if token}
    table = configs.document(ADDED_TOKENS)
    added = {
        table.entry(content).id(): AddedToken(content, special=content in special_contents)
        for content in table.members()
    }
    return Config(settings, {**added, **(in_tokenizer_json or {})}, model_specific)


def _take_model_specific(settings: dict[str, Node]) -> dict[str, GivenToken]:
    keys = [key for key in settings if _names_another_role(key, settings[key], (str, AddedToken))]
    found = {key: settings.pop(key) for key in keys}
    if EXTRA in settings and isinstance(settings[EXTRA].value, dict):
        found |= _members(settings.pop(EXTRA))
    if (saved := settings.pop(_MODEL_SPECIFIC, None)) and saved.value and not found:
        found = _members(saved)
    return {key: _token(node) for key, node in found.items()}


def _names_another_role(key: str, node: Node, kinds: tuple[type, ...]) -> bool:
    return key.endswith("_token") and key not in ROLE_KEYS and isinstance(node.value, kinds)


def _added_by_id(node: Node) -> dict[int, AddedToken]:
    added = {}
    for key in node.members():
        entry = node.entry(key) if isinstance(key, str) else replace(node, value=node.value[key])
        if not (str(key).isascii() and str(key).isdigit() and len(str(key)) <= 10):
            raise entry.error("the key is not an id")
        if isinstance(token := _token(entry), str):
            raise entry.expected('an object with "content"')
        added[int(key)] = token
    return added


def _token(node: Node) -> GivenToken:
    if isinstance(node.value, GivenToken):
        return node.value
    if not isinstance(node.value, dict):
        raise node.expected('a token: a string, or an object with "content"')
    # Gemma lists 6,000 tokens, so a `Node` is made for a member only to say what is wrong with it.
    members = node.value
    flags = {flag: members[flag] for flag in _FLAGS if members.get(flag) is not None}
    if set(map(type, flags.values())) - {bool} or type(members.get("content")) is not str:
        flags = {flag: node.field(flag).flag() for flag in flags}
        node.field("content").text()
    return AddedToken(members["content"], **flags)


def _made_special(node: Node) -> Node:
    is_object = isinstance(node.value, dict)
    return replace(node, value={**node.value, "special": True}) if is_object else node


def _made_special_token(node: Node) -> GivenToken:
    return _token(_made_special(node))


def _items(node: Node) -> list[Node]:
    # An override may be a tuple, which JSON never is.
    if isinstance(node.value, tuple):
        node = replace(node, value=list(node.value))
    return list(node.items())


def _members(document: Node) -> dict[str, Node]:
    return {key: document.field(key) for key in document.members()}


def _nodes(values: Mapping[str, Any], source: str) -> dict[str, Node]:
    return {key: Node(value, source, key) for key, value in values.items()}
