/** @import { PortFailure, PortSide, PortVerdict } from "../../requests.js" */
/** @import { Context } from "../../types.js" */
import { chip } from "../../widgets/chips.js";
import { button, element } from "../../widgets/dom.js";
import { fileButton } from "../../widgets/file-input.js";
import { asker, capitalized, facts, muted, spelled } from "../parts.js";

const LONGEST_TEXT = 160;

/**
 * Test cases for a port to download, and a place to drop its answers.
 * @param {Context} context
 */
export function portCheck(context) {
  const verdict = element("div", { class: "row", role: "status" });
  const details = element("div", { class: "panel" });
  const { ask, problem } = asker(context);

  // The cases depend on these two alone, so typing a text leaves a verdict standing.
  const subject = () => ({ loaded: context.tokenizer(), reader: context.inputs().settings.reader });
  /** @param {ReturnType<typeof subject>} earlier */
  const isStill = ({ loaded, reader }) =>
    loaded === subject().loaded && reader === subject().reader;
  let shownFor = subject();
  function clear() {
    shownFor = subject();
    for (const part of [verdict, details, problem]) part.replaceChildren();
  }
  context.onChange(() => isStill(shownFor) || clear());
  context.onForget(clear);

  /** @param {"jsonl" | "inp" | "out"} format */
  async function save(format) {
    const asked = subject();
    const options = { keep: true, key: `vectors.${format}`, label: "Making vectors" };
    const content = await ask("check.vectors", { format }, options);
    if (content && isStill(asked)) context.download(`vectors.${format}`, content);
  }

  /** @param {File[]} files */
  async function judge([file, ...others]) {
    clear();
    if (!file || others.length > 0) return problem.append("Drop one file of answers.");
    const asked = subject();
    const files = [{ name: file.name, blob: file }];
    const options = { keep: true, label: "Checking the answers", files };
    const answer = await ask("check.answers", {}, options);
    if (answer && isStill(asked)) show(answer, file.name);
  }

  /**
   * @param {PortVerdict} answer
   * @param {string} name
   */
  function show({ ok, headline, failures, notes, lowercase }, name) {
    const badge = element("span", { class: `badge ${ok ? "good" : "bad"}` });
    badge.append(ok ? "Passed" : "Failed");
    verdict.replaceChildren(badge, spelled(name), muted(headline));
    // With these settings, the ids on screen are the expected ones.
    const lengths = { pad_to: null, pad_longest: false, pad_multiple: null, max_length: null };
    const settings = { special_tokens: false, batch: false, lowercase, ...lengths };
    /** @param {string} text */
    const open = (text) => context.replaceInputs({ text, pair: null, settings }, "A failing case");
    const items = failures.map((failure) => failureItem(failure, open));
    details.replaceChildren(...notes.map(muted));
    if (items.length > 0) details.prepend(element("ul", { class: "findings" }, ...items));
  }

  const view = element(
    "section",
    { id: "check-port", class: "panel", "aria-labelledby": "check-port-title" },
    element("h3", { id: "check-port-title" }, "Test a whole port"),
    muted(
      "Download test cases made for this tokenizer as loaded, without this page’s settings. " +
        "Encode each text with no special tokens added, write one JSON list of ids a line, " +
        "and drop that file here.",
    ),
    element(
      "div",
      { class: "row" },
      button("Download vectors", () => save("jsonl")),
      button("llama.cpp .inp", () => save("inp")),
      button("llama.cpp .out", () => save("out")),
      fileButton("answers-file", "Open answers", judge),
    ),
    problem,
    verdict,
    details,
  );
  view.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    judge([...event.dataTransfer.files]);
  });
  return view;
}

/**
 * @param {PortFailure} failure
 * @param {(text: string) => void} open
 */
function failureItem({ title, detail, text, expected, got }, open) {
  const item = element("li", { "data-severity": "error" });
  item.append(element("strong", {}, capitalized(title)), element("p", {}, detail));
  if (text === null) return item;
  const characters = [...text];
  const start = spelled(characters.slice(0, LONGEST_TEXT).join(""));
  /** @type {[string, ...(Node | string)[]][]} */
  const rows = [["text", text ? start : "Empty", characters.length > LONGEST_TEXT ? "…" : ""]];
  if (expected) rows.push(["expected", ...side(expected)]);
  if (got) rows.push(["got", ...side(got)]);
  item.append(
    facts(rows),
    button("Open in the text view", () => open(text)),
  );
  return item;
}

/** @param {PortSide} side */
function side({ pieces, text, is_cut_before: before, is_cut_after: after }) {
  const tokens = pieces.flatMap((piece, at) => [
    chip(piece, at),
    element("small", {}, ` ${piece.id} `),
  ]);
  const shown = text ? spelled(text) : element("span", { class: "chips" }, ...tokens);
  return [before ? "… " : "", text || tokens.length > 0 ? shown : "Nothing", after ? " …" : ""];
}
