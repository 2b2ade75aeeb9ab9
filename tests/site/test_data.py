"""Data mode in the browser, held against tokenizers, transformers and the library."""

import bz2
import csv
import datetime
import gzip
import json
import lzma
import re
import shutil
from pathlib import Path

import pyarrow
import pyarrow.feather
import pyarrow.parquet
import pytest
import transformers
from playwright.sync_api import expect

import tokweb
from tests.site.driver import PATIENCE, offline_page
from tests.site.references import EXAMPLE, reference
from tests.site.test_inspect import assert_accessible
from tests.support import documents, texts
from tests.support.chat_templates import conversation

PACKERS = {
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": lambda data: pyarrow.compress(data, "zstd", asbytes=True),
}
# The page's own worker gets its next part only once the pool has done two, and so out of order.
MAKE_THE_POOL_WORK = """() => {
    const post = Worker.prototype.postMessage;
    let own, held, given = 0;
    Worker.prototype.postMessage = function (call) {
        const name = call.request?.name;
        if (name === "data.job") own = this;
        if (name === "data.work" && this === own) held = () => post.call(this, call);
        else post.call(this, call);
        if (name !== "data.work" || !own || this === own || ++given < 3) return;
        Worker.prototype.postMessage = post;
        held?.();
    };
}"""
# The pool's worker dies on its first part, and the page's own gets no part until then.
END_THE_POOL_S_WORKER = """() => {
    const post = Worker.prototype.postMessage;
    let own, held;
    Worker.prototype.postMessage = function (call) {
        const name = call.request?.name;
        if (name === "data.job") own = this;
        if (name !== "data.work" || !own) return post.call(this, call);
        if (this === own) return void (held = () => post.call(this, call));
        Worker.prototype.postMessage = post;
        this.dispatchEvent(new ErrorEvent("error", { message: "gone" }));
        held?.();
    };
}"""
TEXTS = [f"{'word ' * size}café" for size in range(0, 90, 3)]
ROWS = [{"id": at, "text": text} for at, text in enumerate(TEXTS)]
CHATS = [conversation("Hi", "Hello there"), conversation("<b>Alone</b>"), conversation("a", "b")]


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    """So that the library names a file as the page does."""
    monkeypatch.chdir(tmp_path)


def lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def saved(folder, name, content):
    data = content.encode() if isinstance(content, str) else content
    (folder / name).write_bytes(PACKERS.get(Path(name).suffix, bytes)(data))
    return folder / name


def as_parquet(rows, **options):
    out = pyarrow.BufferOutputStream()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), out, **options)
    return out.getvalue().to_pybytes()


def sizes_of(texts):
    return [len(encoding) for encoding in reference().encode_batch(texts)]


def chat_ids(messages, **options):
    tok = transformers.AutoTokenizer.from_pretrained(EXAMPLE.parent)
    return tok.apply_chat_template(messages, **options)["input_ids"]


def wait_for(page, opening):
    """Until the mode's status line starts so."""
    started = """(opening) =>
        document.getElementById("data-status").textContent.startsWith(opening)"""
    page.frame.wait_for_function(started, arg=opening, polling=20)


def audit(page, path):
    page.drop(path)
    wait_for(page, f"Finished reading {path.name} ")


def assert_counts(page, sizes):
    expect(page.find("#data-headline")).to_contain_text(f"{len(sizes):,} rows, {sum(sizes):,} tok")


def downloaded(page, label):
    with page.browser_page.expect_download() as download:
        page.click(label)
    return download.value.suggested_filename, download.value.path().read_bytes()


def choose(page, label, value):
    control = page.control(label)
    if isinstance(value, bool):
        control.set_checked(value)
    elif isinstance(value, int):
        control.fill(str(value))
        control.press("Enter")
    else:
        control.select_option(label=value)
    page.settle()


def listed(page, what):
    return json.loads(f"[{page.control(f'{what} of the row').text_content()}]")


def assert_as_the_library(page, name, clean=True, **options):
    """The report, the prepared file with its metadata and its rejects, and the clean rows."""
    tok = tokweb.load(EXAMPLE.parent)
    report = tokweb.audit(tok, name, **options).to_dict()
    assert json.loads(downloaded(page, "Report as JSON")[1]) == report | {"complete": True}
    tokweb.prepare(tok, name, "out.jsonl", rejects="no.jsonl", **options)
    files = {"Prepared file": "out.jsonl", "Its metadata": "out.jsonl.meta", "Rejects": "no.jsonl"}
    if clean:
        tokweb.prepare(tok, name, "clean.jsonl", as_rows=True, **options | {"pack": False})
        files["Clean rows"] = "clean.jsonl"
    for label, path in files.items():
        assert downloaded(page, label)[1] == Path(path).read_bytes(), label


def assert_parquet_as_the_library(page, rows, **options):
    tokweb.prepare(tokweb.load(EXAMPLE.parent), rows, "out.parquet", **options)
    content = downloaded(page, "Prepared as Parquet")[1]
    found, expected = map(
        pyarrow.parquet.read_table, (pyarrow.BufferReader(content), "out.parquet")
    )
    assert found.equals(expected)
    stored = [json.loads(table.schema.metadata[b"tokweb"]) for table in (found, expected)]
    assert stored[0] == stored[1]


def test_a_data_set_of_any_format_opens_the_mode_wherever_it_is_dropped(page, tmp_path):
    page.type("mine")
    table = "\ufeffMy rows;\r\nid;Text\r\n" + "".join(f'1;"{text}"\r\n\r\n' for text in TEXTS)
    files = {
        "a.jsonl": lines(ROWS),
        **{f"a.jsonl{ending}": lines(ROWS) for ending in PACKERS},
        "array.json.gz": json.dumps(ROWS, indent=2),
        "wrapped.json": json.dumps({"data": ROWS}),
        "a.csv": table,
        "unicode.txt": "\r\n".join(["id\ttext", *(f"1\t{t}" for t in TEXTS)]).encode("utf-16"),
        "plain.txt": "\n".join(TEXTS),
        "a.parquet": as_parquet(ROWS, row_group_size=7),
        "a.parquet.gz": as_parquet(ROWS, compression="zstd"),
    }
    for name, content in files.items():
        audit(page, saved(tmp_path, name, content))
        assert_counts(page, sizes_of(TEXTS))
    expect(page.find(".histogram")).to_be_in_viewport(ratio=1)
    expect(page.find("#data-verdict")).to_have_text("No errors or warnings.")

    audit(page, saved(tmp_path, "roles.csv", "system,user,assistant\nBe brief.,Hi,Yes\n"))
    roles = [{"role": "system", "content": "Be brief."}, *conversation("Hi", "Yes")]
    assert listed(page, "Ids") == chat_ids(roles)
    page.click("Text")
    assert (page.text(), page.name()) == ("mine", "Example")
    assert page.ids() == reference().encode("mine").ids

    page.hook("data-file").set_input_files(saved(tmp_path, "b.txt", "one\ntwo\n"))
    assert_counts(page, sizes_of(["one", "two"]))
    page.drop(saved(tmp_path, "abc.json.gz", json.dumps({"model": documents.characters("onetw")})))
    assert_counts(page, [3, 3])


def test_the_line_tries_a_length_and_a_bar_or_a_finding_filters_the_rows(page, tmp_path):
    audit(page, saved(tmp_path, "a.jsonl", lines([*ROWS, {"text": "word " * 3000}])))
    sizes, slider = sizes_of([*TEXTS, "word " * 3000]), page.control("Try a maximum length")
    bars = page.find(".histogram .bars > :not(:empty)")
    assert bars.count() > 10

    def assert_tried(limit):
        lost = [size for size in sizes if size > limit]
        sentence = rf"length of {limit} drops {len(lost)} rows .* loses {sum(lost):,} tokens"
        expect(page.find("#data-cost")).to_contain_text(re.compile(sentence))
        expect(page.find("[data-finding='too long'] summary")).to_contain_text(f"{len(lost)} rows")

    box, mouse = slider.bounding_box(), page.browser_page.mouse
    mouse.move(box["x"] + box["width"] - 8, box["y"] + 10)
    mouse.down()
    mouse.move(box["x"] + box["width"] / 20, box["y"] + 10, steps=3)
    mouse.up()
    dragged = int(page.control("Maximum length").input_value())
    assert 0 < dragged < int(slider.get_attribute("max")) / 10
    assert_tried(dragged)
    slider.press("ArrowLeft")
    assert_tried(dragged - 1)
    choose(page, "Maximum length", 20)
    assert_tried(20)

    too_long = [number for number, size in enumerate(sizes, 1) if size > 20]
    sheet = csv.DictReader(downloaded(page, "Report as CSV")[1].decode().splitlines())
    assert [int(line["row"]) for line in sheet if line["item"] == "too long"] == too_long[:20]
    page.find("[data-finding='too long'] summary").click()
    page.click(f"Browse all {len(too_long)} rows")
    choose(page, "Place among these rows", 23)
    for step, place in (("Next", 23), ("Previous", 22)):
        page.click(step)
        expect(page.find("#data-row-title")).to_have_text(f"a.jsonl, row {too_long[place]}")
    assert listed(page, "Ids") == reference().encode(TEXTS[too_long[22] - 1]).ids
    assert page.find("#data-row .well .chip:not(.cut)").count() == 20

    bars.last.click()
    page.settle()
    expect(page.find("#data-row-count")).to_have_text("of 1")
    page.click("Later tokens")
    assert listed(page, "Ids") == reference().encode("word " * 3000).ids[2000:4000]


def test_rows_are_shown_in_place_and_the_downloads_are_the_library_s(page, tmp_path):
    page.type("mine")
    markup = "<img src=x onerror=alert(1)></s>"
    chats = [*CHATS, *(conversation("Hi", text, "And?", "No") for text in TEXTS[:12])]
    rows = [*({"messages": chat} for chat in chats), {"text": markup}]
    # Clean rows then need this column in every row.
    rows[4]["chat_template_kwargs"] = {"v": 1.0}
    rows = lines(rows) + "\nbroken"
    audit(page, saved(tmp_path, "a.jsonl", rows))
    assert_counts(page, [*(len(chat_ids(chat)) for chat in chats), *sizes_of([markup])])
    assert listed(page, "Ids") == chat_ids(CHATS[0])
    trained = [label for label in listed(page, "Labels") if label != -100]
    assert page.find("#data-row .well .trained").count() == len(trained)
    assert reference().decode(trained).strip() == "Hello there"
    choose(page, "Rows to show", "Warning: typed special token (1)")
    expect(page.control("The row’s tokens")).to_contain_text(markup)
    choose(page, "Rows to show", "Error: unreadable row (1)")
    expect(page.control("Source of the row")).to_have_text("broken")

    choose(page, "Train on", "Each answer apart")
    choose(page, "Longer rows", "Cut them")
    page.control("Pack rows").check()
    expect(page.find("#data-failure")).to_contain_text("packing needs a maximum length")
    choose(page, "Maximum length", 64)
    options = {"train_on": "each", "too_long": "cut", "max_length": 64, "pack": True}
    assert_as_the_library(page, "a.jsonl", **options)
    assert_parquet_as_the_library(page, "a.jsonl", **options)
    choose(page, "Rows to show", "All rows (17)")
    page.find("#data-options summary").click()
    page.find("[data-finding='too long'] summary").click()
    assert_accessible(page, "main")

    template = "{% for m in messages %}{{ m.content }}</s>{% endfor %}"
    page.drop(saved(tmp_path, "mine.jinja", template))
    wait_for(page, "Finished reading a.jsonl with Example and your chat template.")
    assert listed(page, "Ids") == chat_ids(CHATS[0], chat_template=template)

    choose(page, "Chat template", "The tokenizer’s")
    page.reload()
    assert page.find("#data-status").get_attribute("data-state") == "none"
    assert page.control("Maximum length").input_value() == "64"
    audit(page, tmp_path / "a.jsonl")
    assert listed(page, "Ids") == chat_ids(CHATS[0])
    page.click("Text")
    assert page.text() == "mine"


def test_parquet_s_numbers_keys_and_types_arrive_as_in_pyarrow(page, tmp_path):
    kinds = [("b", pyarrow.float64()), ("2", pyarrow.int64()), ("1", pyarrow.float32())]
    kinds += [("map", pyarrow.map_(pyarrow.string(), pyarrow.list_(pyarrow.float64())))]
    values = {"b": 1.0, "2": 2**60 + 1, "1": 0.1, "map": [("9", [1e21, None]), ("3", [])]}
    asked = '[{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes"}]'
    columns = {
        "messages": pyarrow.array([asked, asked.replace("Yes", ""), "{"], pyarrow.json_()),
        "chat_template_kwargs": pyarrow.array(
            [{"v": values}] * 3, pyarrow.struct([("v", pyarrow.struct(kinds))])
        ),
        "picture": [b"\xff\0", b"\xff\0", None],
        "day": [datetime.date(2020, 1, 2)] * 3,
        "time": [datetime.datetime(2020, 1, 2, 3, 4)] * 3,
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), "a.parquet", row_group_size=2)
    audit(page, tmp_path / "a.parquet")
    template = "{{ v | tojson }}{% for m in messages %}{{ m.role }}:{{ m.content }}</s>{% endfor %}"
    page.drop(saved(tmp_path, "mine.jinja", template))
    spelled = '{"b": 1.0, "2": 1152921504606846977, "1": 0.10000000149011612, "map": {"9": [1e+21'
    assert reference().decode(listed(page, "Ids")).startswith(spelled)
    assert_as_the_library(page, "a.parquet", template=template)


def test_preferences_are_saved_as_parquet_with_their_clean_rows(page, tmp_path):
    pair = {"chosen": conversation("Hi", "Café"), "rejected": conversation("Hi", "No")}
    chats = [pair, pair | {"chat_template_kwargs": {"v": 1.0, "2": 0, "1": 0}}]
    plain = [{"prompt": "One", "chosen": " café", "rejected": " three"}]
    for name, rows in {"chats.jsonl": chats, "plain.jsonl": plain}.items():
        audit(page, saved(tmp_path, name, lines(rows)))
        assert_parquet_as_the_library(page, name)


def test_a_file_that_is_not_understood_says_why_and_gets_no_all_clear(page, tmp_path):
    page.drop(saved(tmp_path, "a.tsv", "id\t本文\n1\t海\n2\t鳥\n".encode("utf-16")))
    expect(page.find("#data-failure")).to_contain_text("'id', '本文'")
    page.control("Field").select_option("本文")
    assert_counts(page, sizes_of(["海", "鳥"]))
    for option in page.control("Encoding").locator("option").all()[2:]:
        page.control("Encoding").select_option(label=option.text_content())
        expect(page.find("#data-failure")).to_contain_text(f"not {option.get_attribute('value')}")

    table = pyarrow.Table.from_pylist(ROWS)
    pyarrow.feather.write_feather(table, "a.arrow")
    pyarrow.parquet.write_table(table.slice(0, 0), "empty.parquet")
    saved(tmp_path, "empty.jsonl", "")
    saved(tmp_path, "a.parquet", "no Parquet at all")
    for name, says in {
        "a.arrow": "is an Arrow file",
        "empty.parquet": "has no rows",
        "empty.jsonl": "has no rows",
        "a.parquet": "cannot be read as Parquet",
    }.items():
        page.drop(tmp_path / name)
        expect(page.find("#data-failure")).to_contain_text(f"{name} {says}")
        assert page.find("#data-verdict").is_hidden()

    page.drop(path := saved(tmp_path, "gone.jsonl", lines(ROWS)), tmp_path / "a.parquet")
    expect(page.find("#data-verdict")).to_contain_text("The rest were not checked.")
    assert page.button("Prepared file").is_disabled()
    page.drop(path, other := saved(tmp_path, "b.jsonl", lines(ROWS)))
    assert_parquet_as_the_library(page, [Path(path.name), Path(other.name)])
    audit(page, path)
    path.unlink()
    page.click("Prepared file")
    expect(page.find("#data-saved")).to_contain_text("Nothing was saved. gone.jsonl has changed")
    page.click("Check again")
    expect(page.find("#data-failure")).to_contain_text("gone.jsonl has changed or gone")
    assert page.find("#data-report").is_hidden()
    audit(page, other)
    expect(page.find("#data-saved")).to_be_empty()


def test_generation_config_comes_with_a_folder_and_leaves_its_link_alone(page, tmp_path):
    checkpoint = shutil.copytree(EXAMPLE.parent, tmp_path / "model")
    page.drop(checkpoint)
    link = page.share()
    audit(page, saved(tmp_path, "a.jsonl", lines([{"messages": CHATS[0]}])))
    finding = page.find("[data-finding='end not eos'][data-severity=warning]")
    for stop, count in ((99, 1), (chat_ids(CHATS[0]), 0)):
        saved(checkpoint, "generation_config.json", json.dumps({"eos_token_id": stop}))
        page.drop(checkpoint)
        expect(finding).to_have_count(count)
    page.drop(saved(tmp_path, "generation_config.json", '{"eos_token_id": 98}'))
    expect(finding).to_have_count(1)
    page.click("Text")
    assert page.share() == link


def test_compare_s_tokenizers_are_shown_side_by_side(page, tmp_path):
    page.frame.get_by_role("tab", name="Compare").click()
    lossy = saved(tmp_path, "lossy.json", json.dumps({"model": documents.bpe("word ")}))
    page.find("#compare-file").set_input_files(lossy)
    page.settle()
    audit(page, saved(tmp_path, "a.jsonl", lines(ROWS)))
    choose(page, "With Compare’s tokenizers", True)
    expect(page.find(".data-table thead th")).to_have_text(["Example", "lossy.json"])

    def cells(label):
        row = page.find(f".data-table tr:has(> th:text-is('{label}'))")
        return [int(cell.replace(",", "")) for cell in row.locator("td").all_text_contents()]

    dropped = len("café") * len(TEXTS)
    assert cells("Tokens") == [sum(sizes_of(TEXTS)), len("".join(TEXTS)) - dropped]
    assert cells("Unknown tokens") == [0, dropped]
    expect(page.find("#data-report .note")).to_contain_text("lossy.json loses text")


def test_a_pool_gives_the_library_s_results_and_a_change_ends_a_download(page, tmp_path):
    prose = texts.english()
    rows = [{"text": prose[at % 997 :][: 500 + at % 1500]} for at in range(2400)]
    workers = []
    page.browser_page.on("worker", note := lambda worker: workers.append(worker))
    page.frame.evaluate(
        "() => Reflect.defineProperty(navigator, 'hardwareConcurrency', {value: 2})"
    )
    audit(page, saved(tmp_path, "small.jsonl", lines(ROWS)))
    choose(page, "Maximum length", 600)
    choose(page, "Pack rows", True)
    assert workers == []
    page.frame.evaluate(MAKE_THE_POOL_WORK)
    audit(page, saved(tmp_path, "a.jsonl", lines(rows) + "broken"))
    assert len(workers) == 1
    page.browser_page.remove_listener("worker", note)
    page.frame.evaluate(END_THE_POOL_S_WORKER)
    assert_as_the_library(page, "a.jsonl", clean=False, max_length=600, pack=True)
    assert_parquet_as_the_library(page, "a.jsonl", max_length=600, pack=True)

    # A file of this size is not read again unasked.
    page.button("Clean rows").click()
    choose(page, "Maximum length", 5)
    expect(page.find("#data-saved")).to_contain_text("Nothing was saved")
    expect(page.find("#data-verdict")).to_contain_text("The options have changed")
    assert page.button("Report as JSON").is_disabled()
    assert page.button("Prepared file").is_disabled()


def test_stop_keeps_the_rows_so_far_and_the_page_works_meanwhile(page, tmp_path):
    text = texts.english()[:300]
    [size] = sizes_of([text])
    page.drop(saved(tmp_path, "long.jsonl.gz", lines([{"text": text}]) * 400_000), state=None)
    expect(page.find("#data-report")).to_be_visible(timeout=PATIENCE)
    assert 0 < page.control("How much has been read").evaluate("(bar) => bar.value") < 1
    page.click("Text")
    page.type("meanwhile")
    assert page.ids() == reference().encode("meanwhile").ids
    page.button("Data").click()
    page.click("Stop reading")
    wait_for(page, "Stopped reading long.jsonl.gz with Example. The report covers only")
    expect(page.find("#data-verdict")).to_contain_text("The rest were not checked.")
    name, content = downloaded(page, "Report as JSON")
    report = json.loads(content)
    assert (name, report["complete"]) == ("audit-partial.json", False)
    assert 0 < report["rows"] < 400_000
    assert_counts(page, [size] * report["rows"])

    page.button("gpt2").click()
    wait_for(page, "Reading long.jsonl.gz with gpt2")
    expect(page.find("#data-verdict")).to_contain_text("still being read", timeout=PATIENCE)
    page.click("Stop")
    wait_for(page, "Stopped reading")
    assert json.loads(downloaded(page, "Report as JSON")[1])["rows"] > 0


def test_offline_a_file_ten_times_as_large_takes_no_more_heap(profile, built_site, tmp_path):
    with offline_page(profile, built_site) as page:
        page.reload()
        audit(page, saved(tmp_path, "a.parquet", as_parquet([{"messages": c} for c in CHATS])))
        assert_counts(page, [len(chat_ids(chat)) for chat in CHATS])

        heaps = []
        for count in (60, 600):
            # The bulk is in a field that is not encoded, so that the test is quick.
            words = [f"row {number}" for number in range(1, count + 1)]
            rows = lines({"text": text, "notes": "x" * 100_000} for text in words)
            audit(page, saved(tmp_path, f"{count}.jsonl", rows))
            assert_counts(page, sizes_of(words))
            # Only some of the larger file's rows are kept, so both ends are read again.
            for number in (count, 2):
                choose(page, "Place among these rows", number)
                assert listed(page, "Ids") == reference().encode(f"row {number}").ids
            heaps.append(int(page.hook("status").get_attribute("data-heap")))
        assert 0 < heaps[0] == heaps[1]
