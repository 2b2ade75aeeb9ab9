import json
import random
from functools import cache
from hashlib import sha256

import pytest

import tokweb
from tests.support import trl_reference
from tests.support.chat_templates import TOOLS, conversation, folder, published, real, tool_use
from tokweb.data import packing, parts
from tokweb.errors import SettingError

SMOL = "SmolLM2-135M-Instruct"
TALK = conversation("Hi", "Hello", "Bye", "Farewell")


@cache
def smol():
    return tokweb.AutoTokenizer.from_pretrained(folder(SMOL))


def sentence(rng, most=30):
    return " ".join(
        rng.choices(["a", "river", "naïve", "海", "12", "x  1"], k=rng.randint(1, most))
    )


def chats(count):
    rng = random.Random(23)
    return [
        {"messages": conversation(*(sentence(rng) for _ in range(rng.choice([2, 4]))))}
        for _ in range(count)
    ]


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def loaded(path):
    import datasets

    kind = "parquet" if path.suffix == ".parquet" else "json"
    read = getattr(datasets.Dataset, f"from_{kind}")
    return read(str(path), cache_dir=path.parent / "cache")


def columns(rows, *names):
    return [[row[name] for name in names] for row in rows]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


RNG = random.Random(5)
AS_IN_TRL = {
    "chats": (chats(8), {"train_on": "all"}),
    "texts": ([{"text": sentence(RNG)} for _ in range(8)] + [{"text": "End.<|im_end|>"}], {}),
    "completions": (
        [{"prompt": sentence(RNG, 5), "completion": " " + sentence(RNG)} for _ in range(8)],
        {},
    ),
    "masks": ([{"input_ids": [9, 8, 7, 2], "assistant_masks": [0, 1, 1, 1]}], {"train_on": "all"}),
}


@pytest.mark.parametrize("kind", AS_IN_TRL)
@pytest.mark.parametrize(("max_length", "name"), [(None, "out.parquet"), (40, "out.jsonl")])
def test_ids_and_labels_equal_those_of_trl_which_takes_them_as_they_are(
    kind, max_length, name, tmp_path
):
    (rows, options), reference = AS_IN_TRL[kind], trl_reference.Reference(SMOL)
    tokweb.prepare(smol(), rows, tmp_path / name, max_length=max_length, too_long="cut", **options)
    expected = columns(
        trl_reference.sft(reference, rows, max_length=max_length), "input_ids", "labels"
    )
    written = loaded(tmp_path / name)
    assert written.column_names == ["input_ids", "labels", "row"]
    assert columns(trl_reference.sft(reference, written), "input_ids", "labels") == expected


@pytest.mark.parametrize(
    "rows",
    [
        [{"prompt": "The sky is ", "chosen": "blue", "rejected": " green"}],
        [
            {"chosen": "It is blue", "rejected": "It is black"},
            {"chosen": "So it", "rejected": "So it is"},
        ],
        [{"chosen": TALK, "rejected": [*TALK[:3], TALK[1]]}],
    ],
)
@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet"])
def test_preferences_equal_those_of_trl_which_takes_the_file_as_it_is(rows, name, tmp_path):
    tokweb.prepare(smol(), rows, tmp_path / name)
    written, reference = loaded(tmp_path / name), trl_reference.Reference(SMOL)
    names = ("prompt_ids", "chosen_ids", "rejected_ids")
    for given in (rows, written):
        assert columns(written, *names) == columns(trl_reference.dpo(reference, given), *names)


@pytest.mark.parametrize(
    ("train_on", "trained"),
    [
        ("assistant", ["Hello<|im_end|>Farewell<|im_end|>"]),
        ("last", ["Farewell<|im_end|>"]),
        ("each", ["Hello<|im_end|>", "Farewell<|im_end|>"]),
    ],
)
def test_what_is_trained(train_on, trained, out):
    result = tokweb.prepare(smol(), [TALK], out, train_on=train_on)
    assert [smol().decode([id for id in row["labels"] if id >= 0]) for row in lines(out)] == trained
    assert (result.written, {row["row"] for row in lines(out)}) == (1, {1})


def test_each_keeps_the_reasoning_that_a_later_turn_would_strip(out):
    thought = [TALK[0], {**TALK[1], "reasoning_content": "Hm."}, *TALK[2:]]
    tokweb.prepare(real("qwen3"), [thought], out, train_on="each")
    reference = trl_reference.Reference("qwen3")
    expected = [reference.apply_chat_template(thought[:size])["input_ids"] for size in (2, 4)]
    assert [row["input_ids"] for row in lines(out)] == expected


def test_every_row_is_written_or_rejected(tmp_path, out):
    rows = [
        TALK,
        conversation("Hi", ""),
        conversation("Hi", "word " * 99),
        {"chosen": "a", "rejected": "b"},
    ]
    source, rejects = tmp_path / "rows.jsonl", tmp_path / "rejects.jsonl"
    source.write_text("\n".join([*map(json.dumps, rows), "{broken"]))
    result = tokweb.prepare(smol(), source, out, max_length=80, rejects=rejects)
    assert (result.written, result.rejected) == (1, 4)
    assert columns(lines(rejects), "row", "file", "findings", "source") == [
        [2, str(source), ["empty answer"], rows[1]],
        [3, str(source), ["end token lost", "too long"], rows[2]],
        [4, str(source), ["mixed rows"], rows[3]],
        [5, str(source), ["unreadable row"], "{broken"],
    ]
    assert "Of 5 rows" in str(result)
    assert "4 rejected" in result._repr_html_()
    tokweb.prepare(smol(), source, out, max_length=80, keep=["empty-answer", "too long"])
    assert [(row["row"], len(row["labels"]) > 80) for row in lines(out)] == [
        (1, False),
        (2, False),
        (3, True),
    ]


def test_a_reject_has_the_columns_that_were_not_needed(tmp_path, out):
    import pandas

    pandas.DataFrame([{"text": "", "id": 7}]).to_parquet(tmp_path / "rows.parquet")
    result = tokweb.prepare(smol(), tmp_path / "rows.parquet", tmp_path / "o.parquet", rejects=out)
    assert (result.written, lines(out)[0]["source"]) == (0, {"text": "", "id": 7})
    assert len(pandas.read_parquet(tmp_path / "o.parquet")) == 0


@pytest.mark.parametrize("options", [{}, {"too_long": "cut", "train_on": "each"}, {"pack": True}])
def test_the_figures_of_an_audit_are_those_of_the_file(options, out):
    rows = chats(60)
    result = tokweb.prepare(smol(), rows, out, max_length=160, **options)
    report, written = tokweb.audit(smol(), rows, max_length=160, **options), lines(out)
    assert report == result.report
    assert report.output.tokens == sum(len(row["input_ids"]) for row in written)
    trained = sum(label >= 0 for row in written for label in row["labels"])
    assert report.trained_tokens == report.output.trained_tokens == trained
    assert report.packs == (len(written) if "pack" in options else None)
    assert max(len(row["input_ids"]) for row in written) <= 160 < report.lengths.longest


def test_packs_hold_each_row_whole_and_once(tmp_path, out):
    rows = chats(300)
    tokweb.prepare(smol(), rows, out)
    alone = {row["row"]: (row["input_ids"], row["labels"]) for row in lines(out)}
    tokweb.prepare(smol(), rows, tmp_path / "packs.parquet", max_length=512, pack=True)
    packs = list(loaded(tmp_path / "packs.parquet"))
    assert sum(len(pack["input_ids"]) for pack in packs) >= 0.98 * 512 * len(packs)
    for pack in packs:
        start = 0
        for row, size in zip(pack["row"], pack["seq_lengths"], strict=True):
            assert alone.pop(row) == tuple(
                pack[name][start : start + size] for name in ("input_ids", "labels")
            )
            start += size
        assert start == len(pack["input_ids"]) <= 512
    assert not alone


@pytest.mark.parametrize(
    ("length", "least", "most"), [(1024, 20, 900), (1024, 280, 400), (8192, 1, 5000), (64, 0, 50)]
)
def test_a_stream_is_packed_full_from_a_bounded_pool(length, least, most, monkeypatch):
    monkeypatch.setattr(packing, "_POOL_TOKENS", 400 * length)
    rng, packer, packs = random.Random(length), packing.Packer(length), []
    sizes = [rng.randint(least, most) for _ in range(4000)]
    for size in sizes:
        packs += packer.add(size, size)
    last = list(packer.finish())
    assert sum(map(sum, last)) <= 400 * length
    packs += last
    assert sorted(size for pack in packs for size in pack) == sorted(sizes)
    assert max(map(sum, packs)) <= length
    assert sum(sizes) >= 0.98 * length * len(packs)


def test_processes_write_the_bytes_that_one_writes(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "_ROW_COST", 30_000)
    for jobs in (1, 3):
        tokweb.prepare(
            smol(), chats(60), tmp_path / f"{jobs}.parquet", max_length=256, pack=True, jobs=jobs
        )
    assert (tmp_path / "1.parquet").read_bytes() == (tmp_path / "3.parquet").read_bytes()


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.parquet"])
@pytest.mark.parametrize("train_on", ["assistant", "each"])
def test_trl_gets_the_same_ids_from_the_clean_rows(name, train_on, tmp_path, out):
    other = [{"name": "tide", "description": "Look.", "parameters": {"properties": {"port": {}}}}]
    speakers = {"human": "Tide?", "function_call": '{"name": "tide", "arguments": {"port": 1.0}}'}
    rows = [
        {"instruction": "Hi", "output": "Hello"},
        {"messages": tool_use('{"town": "Oslo"}'), "tools": TOOLS},
        {"conversations": [{"from": k, "value": v} for k, v in speakers.items()], "tools": other},
        {
            "prompt": TALK[:3],
            "completion": TALK[3:],
            "chat_template_kwargs": {"enable_thinking": False},
        },
    ]
    options = {"template": published()["qwen3"], "train_on": train_on}
    assert tokweb.prepare(real("qwen3"), rows, out, **options).written == 4
    tokweb.prepare(real("qwen3"), rows, tmp_path / name, as_rows=True, **options)
    theirs = trl_reference.sft(
        trl_reference.Reference("qwen3", published()["qwen3"]), loaded(tmp_path / name)
    )
    assert columns(theirs, "input_ids", "row") == columns(lines(out), "input_ids", "row")
    again = tokweb.audit(real("qwen3"), tmp_path / name, template=published()["qwen3"])
    assert (again.findings, again.trained_tokens) == (
        {},
        sum(id >= 0 for row in lines(out) for id in row["labels"]),
    )


def test_clean_rows_say_where_trl_would_train_on_more(out):
    weighted = [*TALK[:3], {**TALK[3], "weight": 0}]
    for train_on, flagged in (("assistant", [2]), ("last", [2, 3]), ("each", [])):
        result = tokweb.prepare(
            smol(), [TALK, weighted, TALK[:3]], out, as_rows=True, train_on=train_on
        )
        assert [
            row for finding in result.report.findings.values() for row in finding.rows
        ] == flagged


def test_clean_rows_are_counted_whole_since_they_are_not_cut(out):
    options = {"max_length": 2, "too_long": "cut", "as_rows": True}
    result = tokweb.prepare(smol(), [{"input_ids": [7, 8, 9]}], out, **options)
    assert (result.report.output.tokens, lines(out)[0]["input_ids"]) == (3, [7, 8, 9])


def test_a_failure_leaves_what_was_there(tmp_path, monkeypatch):
    def rows():
        yield from chats(30)
        raise OSError("the source is gone")

    monkeypatch.setattr(parts, "_ROW_COST", 100_000)
    (tmp_path / "out.parquet").write_text("before")
    with pytest.raises(OSError, match="the source is gone"):
        tokweb.prepare(smol(), rows(), tmp_path / "out.parquet", rejects=tmp_path / "rejects.jsonl")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("out.parquet", "before")
    ]


def test_no_input_is_overwritten(tmp_path, out):
    source, link = tmp_path / "rows.jsonl", tmp_path / "link.jsonl"
    source.write_text('{"text": "a"}')
    link.symlink_to(source)
    with source.open() as file:
        for rows, target, rejects in (
            (source, source, None),
            (file, link, None),
            ([link], out, source),
        ):
            with pytest.raises(SettingError, match="one of the inputs"):
                tokweb.prepare(smol(), rows, target, rejects=rejects)
    assert source.read_text() == '{"text": "a"}'


def test_the_file_records_how_it_was_made(tmp_path, out):
    import pyarrow.parquet

    for path in (out, tmp_path / "out.parquet"):
        tokweb.prepare(smol(), [TALK], path, train_on="last")
    stored = json.loads(pyarrow.parquet.read_schema(tmp_path / "out.parquet").metadata[b"tokweb"])
    assert stored == json.loads((tmp_path / "out.jsonl.meta").read_text())
    assert (stored["version"], stored["options"]["train_on"]) == (1, "last")
    assert stored["template_sha256"] == sha256(smol().chat_template.encode()).hexdigest()
    assert (
        tokweb.prepare(real(SMOL), [TALK], out).metadata["tokenizer_sha256"]
        != stored["tokenizer_sha256"]
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pack": True}, "needs a maximum length"),
        ({"pack": True, "max_length": 99, "as_rows": True}, "only ids"),
        ({"pack": True, "max_length": 99}, "preferences cannot be packed"),
        ({"keep": ["emty"]}, "is no finding"),
        ({"keep": ["template error"]}, "cannot be written"),
        ({"train_on": "user"}, "train_on"),
    ],
)
def test_options_that_cannot_work_are_named(options, cause, out):
    with pytest.raises(SettingError, match=cause):
        tokweb.prepare(smol(), [{"chosen": "a", "rejected": "b"}], out, **options)
    assert not list(out.parent.iterdir())
