"""Which class transformers picks for a checkpoint."""

from fnmatch import fnmatch

from tokweb.checkpoint import names
from tokweb.checkpoint.names import GENERIC, MISTRAL
from tokweb.errors import LoadError, SettingError
from tokweb.formats.configs import Configs
from tokweb.formats.node import Node, printable


class UnsupportedClassError(LoadError):
    """transformers would use a class, or a checkpoint's own code, that tokweb does not have."""

    name = ""
    """The name of that class."""


def unsupported(name: str, what: str) -> UnsupportedClassError:
    fact = f"transformers loads this checkpoint with {printable(name)}, {what}"
    error = UnsupportedClassError(fact, remedy="without class")
    error.name = name
    return error


def class_name(
    configs: Configs, *, repo: str, is_byte_level: bool, trust_remote_code: bool | None
) -> str:
    """The class for these configs. `is_byte_level` describes the tokenizer.json beside them."""
    declared = _text(configs.settings, "tokenizer_class") or _text(configs.model, "tokenizer_class")
    declared = declared.removesuffix("Fast")
    model_type = _text(configs.model, "model_type")
    of_model_type = names.CLASS_OF_MODEL_TYPE.get(model_type)
    remote_class = _remote_class(configs.settings)

    if remote_class is None:
        overruled = {model_type, _text(configs.model, "model_name")} & names.OVERRULED_MODEL_TYPES
        if any(fnmatch(repo.lower(), pattern) for pattern in names.GENERIC_REPOS):
            return GENERIC
        if declared == "LlamaTokenizer" and is_byte_level and not overruled:
            return GENERIC
        if declared and of_model_type and declared != of_model_type:
            if of_model_type in (GENERIC, MISTRAL):
                return GENERIC
            return _resolved(of_model_type if overruled else declared)
    else:
        # Unless it is told to trust that code, transformers prefers any class of its own.
        has_own = of_model_type or declared in (*names.CLASS_NAMES, *names.ALIASES)
        if trust_remote_code or not (has_own or declared == "PreTrainedTokenizer"):
            raise unsupported(remote_class, "which is remote code, and tokweb runs none")

    if declared:
        return _resolved(declared)
    if model_type == "encoder-decoder":
        model_type = _text(configs.model.nullable("encoder", {}), "model_type")
    if model_type in names.MODEL_TYPES_WITHOUT_MODEL:
        return GENERIC
    # GPT-SW3 shares GPT-2's model, and it is the model that transformers looks up here.
    found = names.CLASS_OF_MODEL_TYPE.get(model_type.replace("gpt-sw3", "gpt2"), GENERIC)
    return GENERIC if found == MISTRAL else _resolved(found)


def class_name_of_type(tokenizer_type: str) -> str:
    """The class that `tokenizer_type=` asks for, whatever the configs say."""
    if tokenizer_type not in names.CLASS_OF_MODEL_TYPE:
        raise SettingError(
            f"tokenizer_type must be a model type, such as 'bert' or 'gpt2', not {tokenizer_type!r}"
        )
    return _resolved(names.CLASS_OF_MODEL_TYPE[tokenizer_type])


def _resolved(name: str) -> str:
    return names.ALIASES.get(name, name if name in names.CLASS_NAMES else GENERIC)


def _remote_class(settings: Node) -> str | None:
    """The class in `auto_map`, which lists a slow one and a fast one, either of them null."""
    node = settings.optional("auto_map")
    if node and isinstance(node.value, dict):
        node = node.optional("AutoTokenizer")
    if node is None:
        return None
    listed = node.items() if isinstance(node.value, list) else [node]
    return [None, *(item.text() for item in listed if not item.is_null)][-1]


def _text(document: Node, key: str) -> str:
    return document.nullable(key, "").text()
