"""An `AutoTokenizer`'s vocabulary: ids, added tokens, and the tokens that have a role."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tokweb.added_token import AddedToken
from tokweb.checkpoint.config import ADDITIONAL, EXTRA, ROLE_KEYS, Config, GivenToken, as_special
from tokweb.checkpoint.templates import Marker
from tokweb.errors import SettingError
from tokweb.tokenizer import Tokenizer


class UnusableRoleError(SettingError):
    """A template or padding needs a role that has no token in the vocabulary."""


class Tokens:
    """Each role is two settable attributes, such as `pad_token` and `pad_token_id`.

    Setting one does not add its token to the vocabulary, as `add_special_tokens` does.
    """

    def _take_tokens(self, backend: Tokenizer, config: Config) -> None:
        self._backend = backend
        self._named = config.named_tokens()
        self._extra = config.extra_tokens()
        listed = {token.content: token for token in config.added_tokens.values()}
        for key in ROLE_KEYS:
            self._named[key] = listed.get(str(self._named[key]), self._named[key])
        self._share_roles()

    def _add_special_tokens_again(self) -> None:
        """Any that is held as a plain string loses the flags that the files gave it."""
        tokens = [token for token in (*self._named.values(), *self._extra) if token is not None]
        self._add_tokens(tokens, special=True)

    def __getattr__(self, name: str) -> Any:
        key = _without_id(name)
        # The tables are missing while pickle or copy rebuilds an instance.
        if key in self.__dict__.get("_named", ()):
            if (token := self._named[key]) is None:
                return None
            return str(token) if key == name else self._id_of(str(token))
        if key == EXTRA:
            tokens = list(map(str, self._extra))
            return tokens if key == name else self.convert_tokens_to_ids(tokens)
        raise AttributeError(f"tokweb's AutoTokenizer has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        key = _without_id(name)
        if key != EXTRA and key not in self.__dict__.get("_named", ()):
            super().__setattr__(name, value)
            return
        if key != name and value is not None:
            value = self.convert_ids_to_tokens(value)
        if key == EXTRA:
            self._extra = _checked_list(name, value or [])
        else:
            self._named[key] = None if value is None else _checked(name, value)
            self._share_roles()

    def _share_roles(self) -> None:
        named = self.special_tokens_map
        roles = {key.removesuffix("_token"): named[key] for key in ROLE_KEYS if key in named}
        self._change_spec(roles=roles)

    def _change_spec(self, **changes: Any) -> None:
        """Change the backend in place, so that it stays the object that callers hold."""
        self._backend.change_spec(**changes)

    def _marker(self, role: str) -> Marker:
        """The token and the id of a role that a template or padding cannot do without."""
        token, id = getattr(self, f"{role}_token"), getattr(self, f"{role}_token_id")
        if id is None:
            state = "is not set" if token is None else f"{token!r} is not in the vocabulary"
            key = f"{role}_token"
            raise UnusableRoleError(f"{key} {state}", remedy="role", details={"key": key})
        return token, id

    @property
    def backend_tokenizer(self) -> Tokenizer:
        """The `Tokenizer` inside, whose spec is the pipeline that transformers builds."""
        return self._backend

    @property
    def _tokenizer(self) -> Tokenizer:
        """transformers' private name for the backend, which many published recipes use."""
        return self._backend

    @property
    def special_tokens_map(self) -> dict[str, str]:
        """The token of each role that has one, under names such as `eos_token`."""
        return {key: str(token) for key, token in self._named.items() if token is not None}

    @property
    def all_special_tokens(self) -> list[str]:
        """The tokens with a role, then `extra_special_tokens`, each once."""
        return list(dict.fromkeys([*self.special_tokens_map.values(), *map(str, self._extra)]))

    @property
    def all_special_ids(self) -> list[int | None]:
        """The ids of `all_special_tokens`."""
        return list(map(self._id_of, self.all_special_tokens))

    def __len__(self) -> int:
        return self._backend.get_vocab_size()

    def __bool__(self) -> bool:
        return True

    @property
    def vocab_size(self) -> int:
        """The size of the vocabulary without added tokens; `len(tok)` counts those too."""
        return self._backend.get_vocab_size(with_added_tokens=False)

    def get_vocab(self) -> dict[str, int]:
        """The id of every token, added ones included."""
        return self._backend.get_vocab()

    @property
    def vocab(self) -> dict[str, int]:
        """The same as `get_vocab()`."""
        return self.get_vocab()

    @property
    def added_tokens_decoder(self) -> dict[int, AddedToken]:
        """The added tokens by id."""
        return self._backend.get_added_tokens_decoder()

    def get_added_vocab(self) -> dict[str, int]:
        """The id of each added token."""
        return {token.content: id for id, token in self.added_tokens_decoder.items()}

    @property
    def added_tokens_encoder(self) -> dict[str, int]:
        """The same as `get_added_vocab()`."""
        return self.get_added_vocab()

    def convert_tokens_to_ids(self, tokens: str | Iterable[str]) -> Any:
        """The id of a token, or a list of ids. An unknown token gives `unk_token_id`."""
        return self._id_of(tokens) if isinstance(tokens, str) else list(map(self._id_of, tokens))

    def convert_ids_to_tokens(self, ids: Any, skip_special_tokens: bool = False) -> Any:
        """The token of an id, or a list of tokens."""
        ids = ids.tolist() if hasattr(ids, "tolist") else ids
        if isinstance(ids, int):
            return self._token_of(ids)
        skipped = set(self.all_special_ids) if skip_special_tokens else ()
        return [self._token_of(id) for id in map(int, ids) if id not in skipped]

    def _id_of(self, token: str) -> int | None:
        id = self._backend.token_to_id(token)
        if id is None and self.unk_token is not None:
            return self._backend.token_to_id(self.unk_token)
        return id

    def _token_of(self, id: int) -> str | None:
        return self._backend.id_to_token(id)

    def add_tokens(
        self, new_tokens: GivenToken | Sequence[GivenToken], special_tokens: bool = False
    ) -> int:
        """Add a token or a list of them. Returns how many were added."""
        if not new_tokens:
            return 0
        tokens = list(new_tokens) if isinstance(new_tokens, list | tuple) else [new_tokens]
        return self._add_tokens(_checked_list("new_tokens", tokens), special_tokens)

    def _add_tokens(self, tokens: list[GivenToken], special: bool) -> int:
        return (self._backend.add_special_tokens if special else self._backend.add_tokens)(tokens)

    def add_special_tokens(
        self, special_tokens_dict: Mapping[str, Any], replace_extra_special_tokens: bool = True
    ) -> int:
        """Give roles to tokens and add those that are new, as in `{"pad_token": "[PAD]"}`.

        The key `extra_special_tokens` takes a list of tokens that have no role.
        """
        if not isinstance(special_tokens_dict, Mapping):
            raise TypeError(
                "pass a dict such as {'pad_token': '[PAD]'}; for a list, use add_tokens"
            )
        given = dict(special_tokens_dict)
        if ADDITIONAL in given and not given.get(EXTRA):
            given[EXTRA] = given.pop(ADDITIONAL)
        for key, value in given.items():
            if key != EXTRA and key not in self._named:
                raise SettingError(f"{key!r} is not one of {', '.join([*self._named, EXTRA])}")
            (_checked_list if key == EXTRA else _checked)(key, value)

        tokens: list[GivenToken] = []
        for key, value in given.items():
            if key != EXTRA:
                setattr(self, key, value)
                tokens.append(value)
                continue
            kept = [] if replace_extra_special_tokens and value else self._extra
            new = [token for token in value if str(token) not in map(str, kept)]
            self._extra = [*kept, *new]
            tokens += new
        return self.add_tokens([as_special(t) if isinstance(t, str) else t for t in tokens], True)

    def get_special_tokens_mask(
        self,
        token_ids_0: Iterable[int],
        token_ids_1: Iterable[int] | None = None,
        already_has_special_tokens: bool = False,
    ) -> list[int]:
        """1 for each id that is one of `all_special_ids`, in a row that is already encoded."""
        if token_ids_1 is not None or not already_has_special_tokens:
            raise SettingError(
                "pass one encoded row and already_has_special_tokens=True; or, when you encode, "
                "pass return_special_tokens_mask=True"
            )
        special = set(self.all_special_ids)
        return [int(int(id) in special) for id in token_ids_0]


def _without_id(name: str) -> str:
    return name.removesuffix("_ids").removesuffix("_id")


def _checked(name: str, token: object) -> GivenToken:
    if not isinstance(token, GivenToken):
        kind = f"{type(token).__module__}.{type(token).__name__}".removeprefix("builtins.")
        raise SettingError(f"{name} takes a str or a tokweb.AddedToken, not {kind}")
    return token


def _checked_list(name: str, tokens: object) -> list[GivenToken]:
    if not isinstance(tokens, list | tuple):
        raise SettingError(f"{name} takes a list of tokens, not {type(tokens).__name__}")
    return [_checked(name, token) for token in tokens]
