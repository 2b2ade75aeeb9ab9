"""`apply_chat_template`, with the arguments and the results that it has in transformers."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any

from tokweb.chat.continuation import left_open
from tokweb.chat.errors import ChatError
from tokweb.chat.messages import plain, plain_messages, plain_tools
from tokweb.chat.rendered import RenderedChat, overlapping
from tokweb.chat.template import BoundTemplate, choose_template, compile_template, templates_of
from tokweb.checkpoint import assistant_masks
from tokweb.pipeline.alignment import Span
from tokweb.tokenizer import backend, bare

# What transformers puts around a control token that a message holds, to find it again in the text.
_TYPED_START, _TYPED_END = "\U000f0000", "\U000f0001"


class ChatTemplates:
    """The chat methods of `AutoTokenizer`."""

    init_kwargs: dict[str, Any]

    @cached_property
    def sanitize_control_tokens(self) -> bool:
        """Whether a control token typed in a message is spelled out as text. It can be set."""
        return bool(self.init_kwargs.get("sanitize_control_tokens"))

    @cached_property
    def chat_control_tokens(self) -> Sequence[str] | None:
        """The added tokens that count as control tokens, beside the special ones. It can be set."""
        return self.init_kwargs.get("chat_control_tokens")

    def get_chat_template(
        self: Any, chat_template: str | None = None, tools: Iterable[Any] | None = None
    ) -> str:
        """The source that `apply_chat_template` would render; `chat_template` may be a name."""
        return choose_template(templates_of(self), chat_template, tools is not None)

    def apply_chat_template(
        self: Any,
        conversation: Any,
        tools: Iterable[Any] | None = None,
        documents: Sequence[Mapping[str, str]] | None = None,
        chat_template: str | None = None,
        add_generation_prompt: bool = False,
        continue_final_message: bool | str = False,
        tokenize: bool = True,
        sanitize_control_tokens: bool | None = None,
        padding: bool | str = False,
        truncation: bool | str = False,
        max_length: int | None = None,
        return_tensors: str | None = None,
        return_dict: bool = True,
        return_assistant_tokens_mask: bool = False,
        tokenizer_kwargs: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> Any:
        """Render a conversation, or a list of them, and encode it. `kwargs` go to the template.

        `assistant_masks` follows the template's generation tags. Without any, it is the mask of
        `tokweb.render_chat` for these very messages, where transformers gives zeros.
        """
        with_mask = return_assistant_tokens_mask
        sanitize = sanitize_control_tokens
        if sanitize is None:
            sanitize = self.sanitize_control_tokens and tokenize and not with_mask
        if with_mask and not (tokenize and return_dict):
            raise ChatError("return_assistant_tokens_mask needs tokenize=True and return_dict=True")
        if continue_final_message and (add_generation_prompt or with_mask):
            other = "return_assistant_tokens_mask" if with_mask else "add_generation_prompt"
            raise ChatError(f"continue_final_message and {other} exclude each other: pass one")
        if sanitize and (with_mask or not tokenize):
            raise ChatError("sanitize_control_tokens needs tokenize=True, and gives no mask")
        if with_mask and not self.is_fast:
            raise ChatError(
                f"{self.class_name} gives no offsets, and so no assistant mask: use "
                "tokweb.render_chat"
            )
        if with_mask and (tokenizer_kwargs or {}).get("return_overflowing_tokens"):
            raise ChatError(
                "return_assistant_tokens_mask and overflowing tokens exclude each other"
            )
        if not all(isinstance(document, dict) for document in documents or ()):
            raise TypeError('documents is a list of dicts, each with a "title" and a "text"')

        template = compile_template(self.get_chat_template(chat_template, tools))
        is_batch = _is_batch(conversation)
        chats = list(map(plain_messages, conversation if is_batch else [conversation]))
        variables = {**plain(kwargs), "tools": plain_tools(tools), "documents": plain(documents)}
        if sanitize:
            # Sanitizing compares the ids of one text with those of another.
            self = _without_dropout(self)
            controls = _control_tokens(self, template.literals)
            chats, variables = _mark_typed([chats, variables], controls)
        bound = BoundTemplate(template, {**self.special_tokens_map, **variables})
        rendered: list[tuple[str, list[Span]]]
        located: list[RenderedChat] = []
        if with_mask and not template.has_generation_tags:
            self = _without_dropout(self)
            splits = (tokenizer_kwargs or {}).get("split_special_tokens")
            located = assistant_masks.located(self, bound, chats, add_generation_prompt, splits)
            rendered = [(chat.text, []) for chat in located]
        elif continue_final_message:
            rendered = [(left_open(bound, chat, continue_final_message), []) for chat in chats]
        else:
            contexts = (bound.context(chat, add_generation_prompt) for chat in chats)
            rendered = list(map(template.render_tagged, contexts))
        texts = [text for text, _ in rendered]
        if not tokenize:
            return texts if is_batch else texts[0]

        options = {"padding": padding, "max_length": max_length, "return_tensors": return_tensors}
        options |= tokenizer_kwargs or {}
        has_rows = is_batch or return_tensors
        if sanitize:
            rows = [_sanitized_ids(self, text, controls) for text in texts]
            if truncation:
                rows = [_cut(self, row, max_length) for row in rows]
            encoded = self.pad({"input_ids": rows if has_rows else rows[0]}, **options)
        else:
            given = texts if is_batch else texts[0]
            encoded = self(given, add_special_tokens=False, truncation=truncation, **options)
        if with_mask:
            if located:
                masks = assistant_masks.of_rows(located, encoded.encodings, self.truncation_side)
            else:
                pairs = zip(encoded.encodings, rendered, strict=True)
                masks = [overlapping(encoding.offsets, spans) for encoding, (_, spans) in pairs]
            encoded["assistant_masks"] = masks if has_rows else masks[0]
            if return_tensors:
                encoded.convert_to_tensors(return_tensors)
        return encoded if return_dict else encoded["input_ids"]


def _without_dropout(tok: Any) -> Any:
    if (steady := backend(tok)) is not tok.backend_tokenizer:
        tok = copy(tok)
        tok._backend = steady
    return tok


def _is_batch(conversation: Any) -> bool:
    if not isinstance(conversation, (list, tuple)):
        return False
    if not conversation:
        raise ChatError("the conversation is empty: give it at least one message")
    return isinstance(conversation[0], (list, tuple)) or hasattr(conversation[0], "messages")


def _control_tokens(tok: Any, literals: str) -> re.Pattern[str]:
    """Finds the special tokens, and the added ones that the config lists or the template writes."""
    listed = tok.chat_control_tokens

    def is_used(token: str) -> bool:
        return token in listed if listed is not None else token in literals and not token.isspace()

    added = tok.added_tokens_decoder.values()
    tokens = [token.content for token in added if token.special or is_used(token.content)]
    return re.compile("|".join(map(re.escape, sorted(tokens, key=len, reverse=True))) or "(?!)")


def _mark_typed(value: Any, controls: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {key: _mark_typed(item, controls) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_mark_typed(item, controls) for item in value]
    if not isinstance(value, str):
        return value
    unmarked = re.sub(f"[{_TYPED_START}{_TYPED_END}]", "", value)
    return controls.sub(lambda token: _TYPED_START + token[0] + _TYPED_END, unmarked)


def _sanitized_ids(tok: Any, text: str, controls: re.Pattern[str]) -> list[int]:
    """The ids of `text`, in which each marked control token is spelled out as ordinary text."""
    marks = f"{_TYPED_START}({controls.pattern}){_TYPED_END}|[{_TYPED_START}{_TYPED_END}]"
    opening, *parts = re.split(marks, text)
    ids: list[int] = tok.encode(opening, add_special_tokens=False)
    for typed, following in zip(parts[::2], parts[1::2], strict=True):
        if typed:
            spelled = _ids_midway(_without_added_tokens(tok), typed)
            if tok.convert_tokens_to_ids(typed) in spelled:
                raise ChatError(f"{typed!r} cannot be sanitized: ordinary text gives that token")
            ids += spelled
        if following:
            ids += _ids_midway(lambda part: tok.encode(part, add_special_tokens=False), following)
    return ids


def _without_added_tokens(tok: Any) -> Callable[[str], list[int]]:
    spelling = bare(tok).with_spec(added_tokens=())
    return lambda text: spelling.encode(text, add_special_tokens=False).ids


def _ids_midway(encode: Callable[[str], list[int]], text: str) -> list[int]:
    """The ids of `text` without the space that some tokenizers put at the start of a text."""
    lead, ids = encode("\n"), encode(f"\n{text}")
    return ids[len(lead) :] if ids[: len(lead)] == lead else encode(text)


def _cut(tok: Any, ids: list[int], max_length: int | None) -> list[int]:
    limit = tok.model_max_length if max_length is None else max_length
    return ids[:limit] if tok.truncation_side == "right" else ids[-limit:]
