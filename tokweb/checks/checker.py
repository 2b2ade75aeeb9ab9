"""Running the table's checks on a row."""

from collections.abc import Callable
from typing import Any, NamedTuple, get_args

from tokweb.chat import ChatError, MaskError
from tokweb.checks import table
from tokweb.checks.encoder import Encoder
from tokweb.checks.fault import Fault
from tokweb.checks.of_messages import unread_in
from tokweb.checks.options import RowOptions, TooLong
from tokweb.checks.sequences import ChatSequence, TextSequence, TrainingSequence
from tokweb.checks.table import CHECKS, Check
from tokweb.errors import IN_PYTHON, EncodeError, SurrogateError, Wording
from tokweb.results.words import escaped
from tokweb.rows import BadRow, Conversation, Message, Row, listed, read_row
from tokweb.tokenizer import AnyTokenizer

_LISTED_TURNS = 5


class Sighting(NamedTuple):
    """A fault, with the check that found it and the sequence that has it, if any does."""

    check: Check
    fault: Fault
    sequence: TrainingSequence | None = None

    @property
    def detail(self) -> str:
        """The fault, after the side and the turn that it is in."""
        sequence, turn = self.sequence, self.fault.turn
        places = [sequence.side] if sequence and sequence.side else []
        if isinstance(sequence, ChatSequence) and turn is not None:
            places.append(named_turns(sequence.chat.messages, (turn,)))
        return ": ".join(filter(None, [", ".join(places), self.fault.detail]))


class CheckedRow(NamedTuple):
    """A row with its sequences, of which there are none if it cannot be read or encoded."""

    row: Row | None
    sequences: list[TrainingSequence]
    sightings: list[Sighting]
    unread: tuple[str, ...] = ()

    def firsts(self) -> list[Sighting]:
        """The gravest, and then the first, sighting of each name. Notes come last."""
        firsts: dict[tuple[str, bool], Sighting] = {}
        for sighting in sorted(self.sightings, key=lambda sighting: _ORDER[sighting.check]):
            firsts.setdefault((sighting.check.name, sighting.check.severity == "note"), sighting)
        return list(firsts.values())


_ORDER = {check: at for at, check in enumerate(CHECKS)}
_TESTS = {
    (kind, too_long): [
        (check, test)
        for check in CHECKS
        if check.only_if in (None, too_long) and (test := check.test_for(kind))
    ]
    for kind in (TrainingSequence, TextSequence, ChatSequence)
    for too_long in get_args(TooLong)
}


class Checker:
    """Reads, encodes and checks rows with one tokenizer. `wording` is the front end's."""

    def __init__(
        self, tok: AnyTokenizer, options: RowOptions, wording: Wording = IN_PYTHON
    ) -> None:
        self._arguments = (tok, options, wording)
        self.encoder = Encoder(tok, options)
        self._wording = wording

    def __reduce__(self) -> tuple[Any, ...]:
        return Checker, self._arguments

    def check(self, get_row: Callable[[], Any]) -> CheckedRow:
        """Whatever is wrong with the row, getting it included, is a sighting and not an error."""
        row = None
        try:
            row = read_row(get_row(), self.encoder.reading)
            return checked(row, self.encoder.sequences(row))
        except (BadRow, SurrogateError) as error:
            row, check, detail = None, table.UNREADABLE, error.worded(self._wording)
        except RecursionError:
            row, check, detail = None, table.UNREADABLE, "it is nested too deeply"
        except ChatError as error:
            check, detail = table.TEMPLATE_ERROR, error.worded(self._wording)
        except EncodeError as error:
            check, detail = table.UNENCODABLE, error.worded(self._wording)
        return CheckedRow(row, [], [Sighting(check, Fault(detail))])


def checked(row: Row, sequences: list[TrainingSequence]) -> CheckedRow:
    """Run every check on a row's sequences."""
    sightings = []
    unread = dict.fromkeys(row.unread)
    for sequence in sequences:
        for check, test in _TESTS[type(sequence), sequence.options.too_long]:
            try:
                for fault in test(sequence):
                    sightings.append(Sighting(check, fault, sequence))
            except MaskError:
                continue  # A test that needs the turns stops here, and `mask unknown` says so.
        if isinstance(sequence, ChatSequence):
            unread |= dict.fromkeys(unread_in(sequence))
    if _ends_early(row, sequences[-1]):
        unread["the turns after the last answer"] = None
    if row.is_preference and (same := _sameness(*sequences)):
        sightings.append(Sighting(table.NOTHING_TO_TRAIN_ON, Fault(same)))
    if unread:
        sightings.append(Sighting(table.UNREAD, Fault(f"nothing reads {listed(unread)}")))
    return CheckedRow(row, sequences, sightings, tuple(unread))


def named_turns(messages: list[Message], turns: tuple[int, ...]) -> str:
    """Such as `turns 1, 3 (assistant)`."""
    numbers = ", ".join(map(str, turns[:_LISTED_TURNS]))
    if more := len(turns[_LISTED_TURNS:]):
        numbers += f" and {more:,} more"
    roles = ", ".join(dict.fromkeys(escaped(messages[turn]["role"]) for turn in turns))
    return f"turn{'s' * (len(turns) > 1)} {numbers} ({roles})"


def _ends_early(row: Row, last: TrainingSequence) -> bool:
    """With a sequence for each answer, what follows the last of them is in none."""
    whole = row.samples[-1]
    if not (isinstance(whole, Conversation) and isinstance(last, ChatSequence)):
        return False
    return len(last.chat.messages) < len(whole.messages)


def _sameness(chosen: TrainingSequence, rejected: TrainingSequence) -> str | None:
    if chosen.is_empty or chosen.cut(chosen.ids) != rejected.cut(rejected.ids):
        return None
    where = "" if chosen.ids == rejected.ids else " up to the cut"
    return f"the chosen and the rejected answer have the same ids{where}"
