"""Comparing tokweb with `tokenizers`."""

import json

import tokenizers

import tokweb

FIELDS = (
    "ids",
    "tokens",
    "offsets",
    "type_ids",
    "attention_mask",
    "special_tokens_mask",
    "word_ids",
    "sequence_ids",
    "n_sequences",
)


def fields(encoding, names=FIELDS):
    """Everything that an encoding of either library holds, its overflow included."""
    overflowing = [fields(window, names) for window in encoding.overflowing]
    return {name: getattr(encoding, name) for name in names} | {"overflowing": overflowing}


def both(document):
    """A tokenizer.json, given as a dict, loaded by tokweb and by the reference."""
    text = json.dumps(document)
    return tokweb.Tokenizer.from_str(text), tokenizers.Tokenizer.from_str(text)


def outcome(action):
    """The result of `action`, or what it raised. The reference's panics are no `Exception`."""
    try:
        return action()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return error


def assert_same(ours, theirs, *args, **options):
    """Encode and decode in both libraries. Returns tokweb's encoding."""
    encoding = ours.encode(*args, **options)
    assert fields(encoding) == fields(theirs.encode(*args, **options)), args
    for skip in (True, False):
        assert ours.decode(encoding.ids, skip) == theirs.decode(encoding.ids, skip), args
    return encoding
