"""What another runtime may have done to one line, in every combination that the page knows.

`diff_ids` knows one tokenizer and one text. The page also knows the other way to read the files,
and other renderings of a conversation, so it asks `diff_ids` about each of those too.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from tokweb.analysis.diff_ids.causes import Cause
from tokweb.analysis.diff_ids.search import VAGUE, act_out, find_causes
from tokweb.analysis.diff_ids.splitting import SPLIT_OTHERWISE
from tokweb.analysis.twins import twin
from tokweb.chat import ChatError
from tokweb.chat.conversation import conversation_in, read_pasted
from tokweb.errors import EncodeError
from tokweb.page.batch import batch_of
from tokweb.page.conversation import rendered
from tokweb.page.session import Session
from tokweb.page.tabs.check.difference import Reason
from tokweb.tokenizer import Tokenizer

Explanation = tuple[Cause | Reason, ...]

_FILE_PIPELINE = Reason(
    "the file’s pipeline",
    "It does as the file says, and this page is set to do as transformers does.",
)
_OTHER_READER = (_FILE_PIPELINE.name, "transformers pipeline")
_OWN_TEMPLATE = Reason(
    "another template", "It uses the tokenizer’s own chat template, and not yours."
)


class _Start(NamedTuple):
    """A tokenizer and texts for `diff_ids` to start from, and how they depart from the page's."""

    reasons: tuple[Reason, ...]
    tokenizer: Tokenizer
    texts: list[str]


class Runtimes:
    """Finds the explanations of pasted rows. Each one, acted out, gives exactly its row."""

    def __init__(self, session: Session, rows: list[list[int]]) -> None:
        self._session, self._rows = session, rows
        self._batch, self._templated = batch_of(session), session.settings.special_tokens

    def texts(self, row: int) -> list[str]:
        return [passage.text for passage in self._batch[row].passages]

    def search(
        self, row: int, ruled_out: Collection[Cause | Reason] = ()
    ) -> tuple[list[Explanation], bool]:
        """The shortest explanations, the likeliest first, and whether everything was tried."""
        given, found, complete = self._rows[row], list[Explanation](), True
        for reasons, tok, texts in self._starts(row):
            more: list[tuple[Cause, ...]] = []
            # Only a start that could still win with one more cause is worth the long search.
            if any(len(each) <= len(reasons) and SPLIT_OTHERWISE not in each for each in found):
                more = act_out(tok, texts, given, self._templated, ())
            else:
                with suppress(EncodeError):
                    more, tried_all = find_causes(
                        tok, texts, given, self._templated, self._report, _causes_in(ruled_out)
                    )
                    complete &= tried_all
            # What the page knows of is likelier than a cause that merely gives the same ids.
            found[:0] = [(*reasons, *causes) for causes in more]
        # A cause that was acted out says more than that the ids spell the same text.
        found = [each for each in found if SPLIT_OTHERWISE not in each] or found
        fewest = min(map(len, found), default=0)
        shortest = [each for each in found if len(each) == fewest]
        return sorted(shortest, key=lambda each: sum(c.name in VAGUE for c in each)), complete

    def act_out(self, row: int, known: Explanation) -> list[Explanation]:
        """The explanations of `row` that treat its text as `known` does, however it is framed."""
        reader = tuple(cause for cause in known if cause.name in _OTHER_READER)
        tok = self._other_reader if reader else self._batch.tokenizer
        found = act_out(tok, self.texts(row), self._rows[row], self._templated, _causes_in(known))
        return [(*reader, *causes) for causes in found]

    @cached_property
    def _other_reader(self) -> Tokenizer:
        is_file = self._session.settings.reader == "file"
        other = self._session.configured("transformers" if is_file else "file")
        return twin(other, padding=self._batch.tokenizer.spec.padding)

    def _starts(self, row: int) -> Iterator[_Start]:
        """The page's own comes first."""
        session, own = self._session, self._batch.tokenizer
        # `diff_ids` finds transformers' pipeline from the file's, but cannot go the other way.
        has_file = session.settings.reader != "file" and session.in_transformers()[0] is not None
        for reasons, texts in [((), self.texts(row)), *self._renderings()]:
            yield _Start(reasons, own, texts)
            if has_file and self._own_ids(self._other_reader, texts) != self._own_ids(own, texts):
                yield _Start((_FILE_PIPELINE, *reasons), self._other_reader, texts)

    def _own_ids(self, tok: Tokenizer, texts: list[str]) -> list[int] | None:
        with suppress(EncodeError):
            pair = texts[1] if len(texts) > 1 else None
            uncut = twin(tok, truncation=None)
            return uncut.encode(texts[0], pair, add_special_tokens=self._templated).ids
        return None

    def _renderings(self) -> list[tuple[tuple[Reason, ...], list[str]]]:
        """The other texts that the conversation may have become."""
        session, chat = self._session, self._session.chat
        if chat is None:
            return []
        prompted, yours = chat.add_generation_prompt, session.inputs.template
        does = "leaves out" if prompted else "adds"
        prompt = Reason("generation prompt", f"It {does} the header of the assistant’s next turn.")
        ways: list[tuple[tuple[Reason, ...], bool, str | None]] = [((prompt,), not prompted, yours)]
        if yours is not None:
            ways += (
                ((_OWN_TEMPLATE,), prompted, None),
                ((_OWN_TEMPLATE, prompt), not prompted, None),
            )
        conversation = conversation_in(read_pasted(session.inputs.conversation))
        by_text: dict[str, tuple[Reason, ...]] = {chat.text: ()}
        for reasons, with_prompt, template in ways:
            changed = replace(conversation, add_generation_prompt=with_prompt).to_json()
            with suppress(ChatError, EncodeError):
                inputs = replace(session.inputs, conversation=changed)
                by_text.setdefault(rendered(session.tokenizer(), inputs, template).text, reasons)
        return [(reasons, [text]) for text, reasons in by_text.items() if reasons]

    def _report(self, done: float) -> None:
        self._session.progress("Trying causes", done)


def _causes_in(explanation: Collection[Cause | Reason]) -> list[Cause]:
    return [cause for cause in explanation if isinstance(cause, Cause)]
