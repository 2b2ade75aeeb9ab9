"""What truncation cut from the page's rows."""

from dataclasses import dataclass
from math import ceil, prod

from tokweb.encoding import Encoding
from tokweb.page.batch import EncodedLine, batch_of, measured, own_tokens
from tokweb.page.session import Session

MAX_OVERFLOW_POSITIONS = 500_000


@dataclass(frozen=True, slots=True)
class TruncatedText:
    """One text of a row, of whose tokens only `kept` are left."""

    sequence: int
    whole: Encoding
    kept: int

    @property
    def lost(self) -> int:
        return len(self.whole) - self.kept


def truncated_texts(session: Session, line: EncodedLine) -> list[TruncatedText]:
    limit = session.settings.max_length
    if limit is None or line.encoding.attention_mask.count(1) < limit:
        return []

    def measure() -> list[TruncatedText]:
        tokenizer = session.tokenizer()
        texts = [
            TruncatedText(
                sequence,
                tokenizer.encode(passage.text, add_special_tokens=False),
                len(own_tokens(line.encoding, sequence)),
            )
            for sequence, passage in enumerate(line.passages)
        ]
        return [each for each in texts if each.lost > 0]

    return session.remember("truncated texts", measure, key=line.passages)


def overflow_positions(session: Session, line: EncodedLine) -> int:
    """At most how many positions a row's overflow windows fill, without making them."""
    stride = session.settings.stride or 0
    windows = prod(
        1 + ceil(each.lost / max(1, each.kept - stride)) for each in truncated_texts(session, line)
    )
    return (windows - 1) * max(1, len(line.encoding))


def overflow_of(session: Session, line: EncodedLine) -> list[Encoding] | None:
    """None where the windows are too many to make: a pair's multiply."""
    positions = overflow_positions(session, line)
    if positions > MAX_OVERFLOW_POSITIONS:
        return None
    return line.encoding.overflowing if positions else []


def tokens_lost(session: Session) -> list[int]:
    """How many tokens were cut, for each row that lost any."""
    limit, kept = session.settings.max_length, batch_of(session).sizes
    if limit is None or max(kept) < limit:
        return []
    whole = (size for sizes in measured(session, session.tokenizer(), "Decoding") for size in sizes)
    return [was - now for was, now in zip(whole, kept, strict=True) if was > now]
