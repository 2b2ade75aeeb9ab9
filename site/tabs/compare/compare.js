/** @import { ComparedTokenizer } from "../../requests.js" */
/** @import { Context, Loaded, Preset } from "../../types.js" */
/** @import { Tab } from "../parts.js" */
import { READER_LABELS } from "../../panels/readers.js";
import { droppedFiles, lookingAt, pathOf } from "../../sources/dropped.js";
import { chip } from "../../widgets/chips.js";
import { grouped } from "../../widgets/counts.js";
import { button, element } from "../../widgets/dom.js";
import { fileButton } from "../../widgets/file-input.js";
import { asker, muted, well } from "../parts.js";
import { LETTERS, linedUp } from "./lined-up.js";
import { templatesSideBySide } from "./templates.js";
import { drawVerdict } from "./verdicts.js";

const SLOTS = ["b", "c", "d"];
const TOO_MANY = "Four tokenizers are the most; remove one first.";
const HEADINGS = ["Tokenizer", "Tokens", "Bytes per token", "Unknown", "Round trip", "Template"];

/**
 * @param {Context} context
 * @returns {Tab}
 */
export function makeTab(context) {
  /** By slot, in the order in which they were added. @type {Map<string, Loaded>} */
  let others = new Map();
  /** What is on its way into each slot. @type {Map<string, File[] | Preset>} */
  const loading = new Map();
  const differing = element("input", { type: "checkbox", autocomplete: "off" });
  const query = () => ({ slots: ["main", ...others.keys()], differing: differing.checked });

  const result = element("div", { class: "panel result" });
  const { ask, problem } = asker(context, result);
  const lines = linedUp((start, end) => ask("compare.groups", { ...query(), start, end }));
  const verdicts = element("div", { class: "verdicts", role: "status" });
  const filter = element("label", { class: "check" }, differing, "Only where they differ");
  result.append(verdicts, filter, lines.view);
  differing.addEventListener("change", refresh);

  const adders = element("fieldset", { class: "row presets", "aria-label": "Add a tokenizer" });
  const addLabel = element("span", { class: "muted" });
  adders.append(addLabel, ...context.presets.map((each) => button(each.name, () => add(each))));
  adders.append(fileButton("compare-file", "Open files", addFiles, { multiple: true }));

  const rows = element("tbody");
  const head = HEADINGS.map((heading) => element("th", { scope: "col" }, heading));
  const table = element("table", { class: "plain counts" });
  table.append(element("thead", {}, element("tr", {}, ...head)), rows);
  const counts = well("Counts", "counts-view result", table);
  const readers = READER_LABELS.map(([reader, label]) => {
    const choice = button(label, () => context.chooseReader(reader));
    choice.value = reader;
    return choice;
  });
  const reading = element("fieldset", {
    class: "row presets",
    "aria-label": "Read every tokenizer",
  });
  reading.append(...readers, muted("transformers’ way holds for those that came with a config."));
  const leftOut = element("p", { class: "note warn", role: "status" });
  const panel = element(
    "div",
    { class: "panel" },
    adders,
    leftOut,
    reading,
    counts,
    problem,
    result,
  );
  reading.hidden = true;
  const templates = templatesSideBySide(context);
  adders.after(templates.view);
  panel.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    droppedFiles(event.dataTransfer)
      .then(async ({ files }) => (await templates.takeDrop(files)) || addFiles(files))
      .catch(context.showError);
  });

  /** @param {File[]} files They may be several tokenizers, such as a GGUF and its source. */
  async function addFiles(files) {
    const groups = await context
      .request("compare.divide", { paths: files.map(pathOf) }, lookingAt(files))
      .catch(context.showError);
    await add(...(groups || []).map((group) => group.flatMap((at) => files[at] ?? [])));
  }

  /** @param {...(File[] | Preset)} tokenizers */
  async function add(...tokenizers) {
    const failed = [];
    const surplus = [];
    for (const from of tokenizers) {
      others = await context.slots();
      const slot = SLOTS.find((each) => !others.has(each) && !loading.has(each));
      if (!Array.isArray(from) && isAdded(from)) continue;
      const name = Array.isArray(from) ? from.slice(0, 1).map(pathOf).join() : from.name;
      if (slot) {
        loading.set(slot, from);
        const loaded = await context.load(slot, from);
        loading.delete(slot);
        // The next load clears this one's error, and its verdict could be taken for this one's.
        if (!loaded && tokenizers.length > 1) failed.push(name);
      } else {
        surplus.push(name);
      }
    }
    leftOut.textContent = [
      ...failed.map((name) => `${name} did not load; add it alone to see why.`),
      ...(surplus.length > 0 ? [`Not added: ${surplus.join(", ")}. ${TOO_MANY}`] : []),
    ].join(" ");
    await refresh();
  }

  /** @param {Preset} preset */
  function isAdded(preset) {
    const held = [...others.values()].map(({ source }) => source);
    return (
      [...loading.values()].includes(preset) ||
      held.some(({ kind, name }) => kind === "preset" && name === preset.name)
    );
  }

  /** @param {string} slot */
  function remove(slot) {
    context.unload(slot);
    leftOut.textContent = "";
    counts.focus();
    refresh();
  }
  context.onSlotLost((slot) => {
    others.delete(slot);
    drawRows([]);
    result.hidden = true;
  });

  /** @param {ComparedTokenizer[]} entries */
  function drawRows(entries) {
    addLabel.textContent = others.size < SLOTS.length ? "Add" : "Remove one to add another:";
    adders.disabled = others.size === SLOTS.length;
    const main = context.tokenizer();
    if (!main) return;
    /** @type {[string, Loaded][]} */
    const all = [["main", main], ...others];
    rows.replaceChildren(
      ...all.map(([slot, loaded], at) =>
        drawRow(at, loaded, entries[at], at ? () => remove(slot) : null),
      ),
    );
  }

  async function refresh() {
    const { reader, lowercase } = context.inputs().settings;
    for (const choice of readers) choice.ariaPressed = String(choice.value === reader);
    others = await context.slots();
    if (rows.childElementCount !== others.size + 1) drawRows([]);
    await templates.refresh(others);
    const answer = await ask("compare.verdicts", query(), { label: "Comparing" });
    if (!answer) return;
    drawRows(answer.tokenizers);
    reading.hidden = !answer.two_readers;
    result.hidden = others.size === 0;
    if (result.hidden) return;
    verdicts.replaceChildren(
      ...[...others.values()].flatMap(({ source }, at) => {
        const compared = answer.tokenizers[at + 1];
        return compared ? drawVerdict(at + 1, source.name, compared, lowercase) : [];
      }),
    );
    await lines.show(answer.blocks, others.size + 1);
  }

  return {
    id: "compare",
    title: "Compare",
    hint: "Up to four tokenizers on the text. Add a GGUF to check it against its source.",
    panel,
    refresh,
  };
}

/**
 * @param {number} at
 * @param {Loaded} loaded
 * @param {ComparedTokenizer | undefined} entry
 * @param {(() => void) | null} onRemove
 */
function drawRow(at, { source, info }, entry, onRemove) {
  const name = element("span", { class: "name" }, element("bdi", {}, source.name));
  name.append(element("span", { class: "muted" }, `${info.model}, ${grouped(info.vocab_size)}`));
  const title = element("div", {}, element("span", { class: `chip c${at}` }, LETTERS.charAt(at)));
  title.append(name);
  if (onRemove) {
    const remove = element("button", { type: "button" });
    // The second click of a double click would fall on the row that has moved up.
    remove.addEventListener("click", (click) => click.detail < 2 && onRemove());
    remove.className = "quiet close";
    remove.ariaLabel = `Remove ${source.name}`;
    title.append(remove);
  }
  const row = element("tr", {}, element("th", { scope: "row" }, title));
  if (!entry) return row;
  const template = entry.template.map((piece, index) =>
    typeof piece === "string" ? ` ${piece} ` : chip(piece, index),
  );
  const isPlain = entry.template.length === 1 && typeof entry.template[0] === "string";
  row.append(
    element("td", {}, grouped(entry.tokens)),
    element("td", {}, entry.bytes_per_token.toFixed(2)),
    element("td", {}, grouped(entry.unknowns)),
    element("td", {}, entry.exact ? "exact" : "changed"),
    element("td", {}, ...(isPlain ? ["none"] : template)),
  );
  return row;
}
