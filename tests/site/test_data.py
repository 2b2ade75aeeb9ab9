"""The Data tab in the browser, held against tokenizers and transformers."""

import csv
import gzip
import json
import re

import pyarrow
import pyarrow.parquet
import transformers
from playwright.sync_api import expect

from tests.site.driver import PATIENCE, offline_page
from tests.site.references import EXAMPLE, reference
from tests.site.test_inspect import assert_accessible
from tests.support import documents, texts
from tests.support.chat_templates import conversation

TEXTS = [f"{'word ' * size}café" for size in range(0, 90, 3)]
ROWS = [{"id": at, "text": text} for at, text in enumerate(TEXTS)]
CHATS = [conversation("Hi", "Hello there"), conversation("<b>Alone</b>"), conversation("a", "b")]


def lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def saved(folder, name, content):
    data = content.encode() if isinstance(content, str) else content
    (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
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
    """Until the tab's status line starts so."""
    started = """(opening) =>
        document.getElementById("data-status").textContent.startsWith(opening)"""
    page.frame.wait_for_function(started, arg=opening, polling=20)


def audit(page, path):
    page.drop(path)
    wait_for(page, f"Finished reading {path.name} ")


def assert_counts(page, sizes):
    expect(page.find("#data-headline")).to_contain_text(f"{len(sizes):,} rows, {sum(sizes):,} tok")


def downloaded(page, kind):
    with page.browser_page.expect_download() as download:
        page.click(f"Report as {kind}")
    return download.value.suggested_filename, download.value.path().read_text("utf-8-sig")


def open_row(page, finding, row):
    details = page.find(f'[data-finding="{finding}"]')
    details.locator("summary").click()
    details.get_by_role("button", name=f"Row {row}", exact=True).click()
    page.settle()


def test_a_data_set_of_any_format_lands_in_the_tab_wherever_it_is_dropped(page, tmp_path):
    page.type("mine")
    table = "\ufeffMy rows;\r\nid;Text\r\n" + "".join(f'1;"{text}"\r\n\r\n' for text in TEXTS)
    files = {
        "a.jsonl": lines(ROWS),
        "a.jsonl.gz": lines(ROWS),
        "lines.json": lines(ROWS),
        "array.json.gz": json.dumps(ROWS, indent=2),
        "a.csv": table,
        "a.txt.gz": "\n".join(TEXTS),
        "a.parquet": as_parquet(ROWS, row_group_size=7),
        "a.parquet.gz": as_parquet(ROWS, compression="zstd"),
    }
    for name, content in files.items():
        audit(page, saved(tmp_path, name, content))
        assert_counts(page, sizes_of(TEXTS))
    expect(page.find(".histogram")).to_be_in_viewport(ratio=1)
    assert (page.text(), page.name()) == ("mine", "Example")

    page.drop(saved(tmp_path, "plain.txt", "one\ntwo\n"), onto=page.find("#data-status"))
    assert_counts(page, sizes_of(["one", "two"]))
    other = saved(tmp_path, "abc.json.gz", json.dumps({"model": documents.characters("onetw")}))
    page.drop(other, onto=page.find("#data-status"))
    assert_counts(page, [3, 3])


def test_the_line_tries_a_length_by_mouse_and_by_keyboard(page, tmp_path):
    audit(page, saved(tmp_path, "a.jsonl", lines(ROWS)))
    sizes, slider = sizes_of(TEXTS), page.control("Try a maximum length")

    def assert_tried(limit):
        lost = [size - limit for size in sizes if size > limit]
        sentence = rf"length of {limit} cuts {len(lost)} rows .* loses {sum(lost):,} tokens"
        expect(page.find("#data-cost")).to_contain_text(re.compile(sentence))
        expect(page.find("#data-scope")).to_have_text(re.compile(rf"length of {limit}\.$"))
        expect(page.find("[data-finding='too long'] summary")).to_contain_text(f"{len(lost)} rows")

    box, mouse = page.find(".histogram .plot").bounding_box(), page.browser_page.mouse
    mouse.move(box["x"] + box["width"], box["y"] + 50)
    mouse.down()
    mouse.move(box["x"] + box["width"] / 2, box["y"] + 50, steps=3)
    mouse.up()
    middle = int(page.control("Maximum length to try").input_value())
    assert abs(middle - int(slider.get_attribute("max")) / 2) < 1
    assert_tried(middle)
    for _ in range(3):
        slider.press("ArrowLeft")
    assert_tried(middle - 3)
    page.control("Maximum length to try").fill("20")
    page.control("Maximum length to try").press("Enter")
    assert_tried(20)

    name, content = downloaded(page, "JSON")
    report = json.loads(content)
    assert (name, report["complete"], report["tokens"]) == ("audit.json", True, sum(sizes))
    too_long = [number for number, size in enumerate(sizes, 1) if size > 20]
    assert report["findings"]["too long"]["rows"] == too_long[:20]
    sheet = list(csv.DictReader(downloaded(page, "CSV")[1].splitlines()))
    assert [int(line["row"]) for line in sheet if line["item"] == "too long"] == too_long[:20]


def test_a_finding_s_row_opens_above_and_the_user_s_work_comes_back(page, tmp_path):
    page.type("mine\nand more")
    page.set(batch=True)
    markup = "<img src=x onerror=alert(1)></s>"
    rows = lines([*({"messages": chat} for chat in CHATS), {"text": markup}]) + "\nbroken"
    audit(page, saved(tmp_path, "a.jsonl", rows))
    assert_counts(page, [*(len(chat_ids(chat)) for chat in CHATS), *sizes_of([markup])])

    open_row(page, "typed special token", 4)
    assert (page.text(), page.ids()) == (markup, reference().encode(markup).ids)
    open_row(page, "nothing to train on", 2)
    expect(page.hook("rendered")).to_be_in_viewport()
    assert page.ids() == chat_ids(CHATS[1])
    open_row(page, "unreadable row", 6)
    assert page.text() == "broken"
    page.click("Undo")
    assert page.text() == "mine\nand more"
    assert page.find("[data-setting=batch]").is_checked()

    template = "{% for m in messages %}{{ m.content }}</s>{% endfor %}"
    audit(page, saved(tmp_path, "a.parquet", as_parquet([{"messages": chat} for chat in CHATS])))
    page.drop(saved(tmp_path, "mine.jinja", template))
    wait_for(page, "Finished reading a.parquet with Example and your chat template.")
    assert_counts(page, [len(chat_ids(chat, chat_template=template)) for chat in CHATS])


def test_a_file_that_is_not_understood_asks_for_its_field_and_offers_encodings(page, tmp_path):
    page.drop(saved(tmp_path, "a.tsv", "id\t本文\n1\t海\n2\t鳥\n".encode("utf-16")))
    expect(page.find("#data-failure")).to_contain_text("among 'id', '本文'")
    page.control("Field").select_option("本文")
    assert_counts(page, sizes_of(["海", "鳥"]))
    for option in page.control("Encoding").locator("option").all()[2:]:
        page.control("Encoding").select_option(label=option.text_content())
        expect(page.find("#data-failure")).to_contain_text(f"not {option.get_attribute('value')}")

    page.drop(saved(tmp_path, "a.parquet", "no Parquet at all"))
    expect(page.find("#data-failure")).to_contain_text("a.parquet cannot be read as Parquet")
    assert page.find("#data-report").is_hidden()
    audit(page, path := saved(tmp_path, "gone.jsonl", lines(ROWS)))
    path.unlink()
    page.click("Check again")
    expect(page.find("#data-failure")).to_contain_text("gone.jsonl has changed or gone")
    assert page.find("#data-report").is_hidden()


def test_compare_s_tokenizers_are_shown_side_by_side(page, tmp_path):
    page.frame.get_by_role("tab", name="Compare").click()
    lossy = saved(tmp_path, "lossy.json", json.dumps({"model": documents.bpe("word ")}))
    page.find("#compare-file").set_input_files(lossy)
    page.settle()
    audit(page, saved(tmp_path, "a.jsonl", lines(ROWS)))
    page.control("With Compare’s tokenizers").check()
    expect(page.find(".data-table thead th")).to_have_text(["Example", "lossy.json"])

    def cells(label):
        row = page.find(f".data-table tr:has(> th:text-is('{label}'))")
        return [int(cell.replace(",", "")) for cell in row.locator("td").all_text_contents()]

    dropped = len("café") * len(TEXTS)
    assert cells("Tokens") == [sum(sizes_of(TEXTS)), len("".join(TEXTS)) - dropped]
    assert cells("Unknown tokens") == [0, dropped]
    expect(page.find("#data-report .note")).to_contain_text("lossy.json loses text")
    page.control("Maximum length to try").fill("20")
    page.click("Check again")
    page.find("[data-finding='too long'] summary").click()
    assert_accessible(page)


def test_stop_keeps_the_rows_so_far_and_the_page_works_meanwhile(page, tmp_path):
    text = texts.english()[:300]
    [size] = sizes_of([text])
    page.drop(saved(tmp_path, "long.jsonl.gz", lines([{"text": text}]) * 400_000))
    expect(page.find("#data-report")).to_be_visible(timeout=PATIENCE)
    assert 0 < page.control("How much has been read").evaluate("(bar) => bar.value") < 1
    page.type("meanwhile")
    assert page.ids() == reference().encode("meanwhile").ids
    page.button("Stop reading").click()
    wait_for(page, "Stopped reading long.jsonl.gz with Example. The report covers only")
    name, content = downloaded(page, "JSON")
    report = json.loads(content)
    assert (name, report["complete"]) == ("audit-partial.json", False)
    assert 0 < report["rows"] < 400_000
    assert_counts(page, [size] * report["rows"])

    page.button("Check again").click()
    expect(page.find("#data-report")).to_have_attribute("aria-busy", "false", timeout=PATIENCE)
    page.button("Stop").click()
    wait_for(page, "Stopped reading")
    assert json.loads(downloaded(page, "JSON")[1])["rows"] > 0

    page.button("Check again").click()
    audit(page, saved(tmp_path, "a.jsonl", lines(ROWS)))
    assert_counts(page, sizes_of(TEXTS))


def test_offline_a_file_ten_times_as_large_takes_no_more_heap(profile, built_site, tmp_path):
    with offline_page(profile, built_site) as page:
        page.reload()
        audit(page, saved(tmp_path, "a.parquet", as_parquet([{"messages": c} for c in CHATS])))
        assert_counts(page, [len(chat_ids(chat)) for chat in CHATS])

        # The bulk is in a field that is not encoded, so that the test is quick.
        row, heaps = lines([{"text": "word", "notes": "x" * 100_000}]), []
        for rows in (60, 600):
            audit(page, saved(tmp_path, f"{rows}.jsonl", row * rows))
            assert_counts(page, sizes_of(["word"]) * rows)
            heaps.append(int(page.hook("status").get_attribute("data-heap")))
        assert 0 < heaps[0] == heaps[1]
