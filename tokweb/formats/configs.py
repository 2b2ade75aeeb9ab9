"""tokenizer_config.json, special_tokens_map.json and the other settings files of a checkpoint."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from tokweb import spec
from tokweb.errors import LoadError
from tokweb.formats import chat_templates, json_text, text
from tokweb.formats.file_names import (
    ADDED_TOKENS,
    GENERATION_CONFIG,
    MODEL_CONFIG,
    PROCESSOR_CHAT_TEMPLATE,
    SPECIAL_TOKENS_MAP,
    TOKENIZER_CONFIG,
)
from tokweb.formats.node import Node
from tokweb.formats.sources.files import File

_FLAGS = ("single_word", "lstrip", "rstrip")
# With these kept, transformers' view of a folder can be built without the folder.
_FOR_TRANSFORMERS = (TOKENIZER_CONFIG, SPECIAL_TOKENS_MAP, ADDED_TOKENS, MODEL_CONFIG)
_OF_THE_MODEL = (MODEL_CONFIG, GENERATION_CONFIG)


@dataclass
class Configs:
    """The settings files beside a tokenizer, by their usual names. Each is read on first use."""

    files: dict[str, File]
    template_files: dict[str, File] = field(default_factory=dict)
    """The .jinja files, by the name of the template in each."""
    used: list[str] = field(default_factory=list)

    def document(self, name: str) -> Node:
        """The object in a file; an empty one where there is no such file."""
        if name not in self.files:
            return Node({}, name)
        file = self.files[name]
        data = text.read(file)
        self.used.append(file.name)
        root = Node(json_text.parse(data, file.name, lenient=True), file.name)
        root.members()
        return root

    @cached_property
    def settings(self) -> Node:
        return self.document(TOKENIZER_CONFIG)

    @cached_property
    def model(self) -> Node:
        return self.document(MODEL_CONFIG)

    @cached_property
    def _by_precedence(self) -> list[Node]:
        # As in transformers: the map overrides a config from before `added_tokens_decoder`.
        documents = [self.settings, self.document(SPECIAL_TOKENS_MAP)]
        return documents if "added_tokens_decoder" in self.settings.members() else documents[::-1]

    @cached_property
    def role_tokens(self) -> dict[str, spec.Added]:
        found = {}
        for role in spec.ROLES:
            for document in self._by_precedence:
                node = document.optional(f"{role}_token")
                if node is not None and (token := _token(node, special=True)).content:
                    found[role] = token
                    break
        return found

    @cached_property
    def chat_templates(self) -> dict[str, str]:
        """Jinja sources by name. As in transformers, any .jinja file replaces all the config's."""
        if self.template_files:
            self.used += [file.name for file in self.template_files.values()]
            return {
                name: chat_templates.in_file(file) for name, file in self.template_files.items()
            }
        return chat_templates.in_config(self.settings) or chat_templates.in_config(
            self.document(PROCESSOR_CHAT_TEMPLATE)
        )

    @cached_property
    def stop_ids(self) -> tuple[int, ...] | None:
        """generation_config.json's `eos_token_id`. No id depends on it, so damage is no error."""
        try:
            node = self.document(GENERATION_CONFIG).optional("eos_token_id")
            if node is None:
                return None
            return tuple(n.id() for n in (node.items() if isinstance(node.value, list) else [node]))
        except LoadError as error:
            warnings.warn(f"{error}. Its stop tokens are not checked", stacklevel=2)
            return None

    def added_tokens(self, known: Sequence[spec.Added]) -> dict[int, spec.Added]:
        """The tokens that a checkpoint adds to its vocabulary files, by their written ids."""
        listed = self.settings.optional("added_tokens_decoder")
        if listed is None:
            table = self.document(ADDED_TOKENS)
            special = {token.content: token for token in known}
            return {
                table.entry(content).id(): special.get(
                    content, spec.Added(content, normalized=True)
                )
                for content in table.members()
            }
        for key in listed.members():
            if not (key.isascii() and key.isdigit() and len(key) <= 10):
                raise listed.entry(key).error("the key is not an id")
        return {int(key): _token(listed.entry(key), special=False) for key in listed.members()}

    def additional_special_tokens(self) -> list[spec.Added]:
        for document in self._by_precedence:
            if node := document.optional("additional_special_tokens"):
                return [_token(item, special=True) for item in node.items()]
        return []

    def apply(self, tokenizer: spec.Spec) -> spec.Spec:
        """Add roles, chat templates and what is only reported. No id changes."""
        roles = {role: token.content for role, token in self.role_tokens.items()}
        plain = {key: value for key, value in self.settings.members().items() if _is_plain(value)}
        templates = self.chat_templates or tokenizer.chat_templates
        stop_ids = self.stop_ids or tokenizer.provenance.stop_ids
        files = (*tokenizer.provenance.files, *self.used)
        kept = {**tokenizer.provenance.config_files, **self._unparsed(_FOR_TRANSFORMERS)}
        of_model = {**tokenizer.provenance.model_files, **self._unparsed(_OF_THE_MODEL)}
        return replace(
            tokenizer,
            roles={**tokenizer.roles, **roles},
            chat_templates=templates,
            provenance=replace(
                tokenizer.provenance,
                files=files,
                config=plain,
                config_files=kept,
                stop_ids=stop_ids,
                model_files=of_model,
            ),
        )

    def _unparsed(self, names: Sequence[str]) -> dict[str, bytes]:
        kept = {}
        for name in names:
            if name in self.files:
                try:
                    kept[name] = self.files[name].read()
                except LoadError:
                    # Only what goes on to parse this file should fail over it.
                    kept[name] = b""
        return kept


class UnknownPipelineError(LoadError):
    """The files hold a vocabulary, but only the class that a config names says how it is used."""


def wrong_json(document: object, name: str) -> LoadError:
    """Say what JSON with no `model` is instead."""
    keys = set(document) if isinstance(document, dict) else set()
    instead = "the vocabulary is in the tokenizer.json beside it: load that, or the whole folder"
    if not isinstance(document, dict):
        return Node(document, name).expected("a tokenizer, which is a JSON object")
    if keys & {"model_type", "architectures"}:
        return LoadError(f"{name} is a model's config.json, not a tokenizer; {instead}")
    if keys == {"class_name", "config"}:
        return LoadError(
            f"{name} is a Keras tokenizer (a table of word counts), not Hugging Face's: open it "
            "with Keras's tokenizer_from_json",
            remedy="builders",
        )
    if keys >= {"config", "vocab"} and isinstance(document["vocab"], list):
        return LoadError(f"{name} is Mistral's tekken.json", remedy="as file")
    if keys == {"chat_template"}:
        return LoadError(f"{name} holds only a chat template; {instead}")
    if len(keys) > 1 and set(map(type, document.values())) == {int}:
        return LoadError(
            f"{name} is a bare vocabulary, like vocab.json: load it together with its merges.txt"
        )
    if keys & {"tokenizer_class", "model_max_length", "do_lower_case", "added_tokens_decoder"} or (
        "tokenizer_config" in name
    ):
        return LoadError(f"{name} is a tokenizer_config.json, which holds only settings; {instead}")
    if any(key.endswith(("_token", "_special_tokens")) for key in keys):
        return LoadError(f"{name} only names special tokens, like {SPECIAL_TOKENS_MAP}; {instead}")
    if keys == {"error"}:
        return Node(document, name).field("error").expected("a tokenizer, not a server's error")
    return LoadError(f'{name} is JSON, but not a tokenizer: "model" is missing')


def _token(node: Node, *, special: bool) -> spec.Added:
    if isinstance(node.value, str):
        return spec.Added(node.value, special=special, normalized=not special)
    if not isinstance(node.value, dict):
        raise node.expected('a token: a string, or an object with "content"')
    special = special or node.nullable("special", False).flag()
    single_word, lstrip, rstrip = (node.nullable(flag, False).flag() for flag in _FLAGS)
    normalized = node.nullable("normalized", not special).flag()
    return spec.Added(
        node.field("content").text(), single_word, lstrip, rstrip, normalized, special
    )


def _is_plain(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return value is None or isinstance(value, bool | int | str)
