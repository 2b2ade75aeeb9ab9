"""What a tokenizer answers on some texts, as JSON. Runs on either library, and inside Pyodide."""

import json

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


def describe(tok, encoding):
    return {
        **{name: getattr(encoding, name) for name in FIELDS},
        "decoded": [tok.decode(encoding.ids, skip) for skip in (True, False)],
        "overflowing": [describe(tok, window) for window in encoding.overflowing],
    }


def answers(tokenizer_class, path, texts):
    """One answer for each text, and a last one for a padded and truncated pair."""
    tok = tokenizer_class.from_file(str(path))
    encodings = [tok.encode(text) for text in texts]
    tok.enable_truncation(48, stride=2)
    tok.enable_padding(pad_id=0, pad_token=tok.id_to_token(0), length=64)
    encodings.append(tok.encode(texts[0][:300], "Sécond téxt"))
    return json.dumps([describe(tok, encoding) for encoding in encodings])


def auto_answers(auto_class, folder, texts, scratch):
    """A call of an AutoTokenizer that has been saved and loaded again, and its texts decoded."""
    auto_class.from_pretrained(folder).save_pretrained(scratch)
    tok = auto_class.from_pretrained(scratch)
    batch = tok(texts, padding=True, truncation=True, max_length=24, return_offsets_mapping=True)
    return json.dumps({**batch, "decoded": tok.batch_decode(batch["input_ids"], True)})
