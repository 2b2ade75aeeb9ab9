/** @import { ComparedTokenizer } from "../../requests.js" */
/** @import { Context, Loaded, Preset } from "../../types.js" */
/** @import { Tab } from "../parts.js" */
import { droppedFiles } from "../../sources/dropped.js";
import { chip } from "../../widgets/chips.js";
import { grouped } from "../../widgets/counts.js";
import { button, element } from "../../widgets/dom.js";
import { fileButton } from "../../widgets/file-input.js";
import { asker, muted, well } from "../parts.js";
import { LETTERS, linedUp } from "./lined-up.js";
import { templatesSideBySide } from "./templates.js";
import { drawVerdict } from "./verdicts.js";

const SLOTS = ["b", "c", "d"];
const HEADINGS = ["Tokenizer", "Tokens", "Bytes per token", "Unknown", "Round trip", "Template"];

/**
 * @param {Context} context
 * @returns {Tab}
 */
export function makeTab(context) {
  /** By slot, in the order in which they were added. @type {Map<string, Loaded>} */
  let others = new Map();
  /** @type {Set<string>} */
  const loading = new Set();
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
  adders.append(fileButton("compare-file", "Open files", add, { multiple: true }));

  const rows = element("tbody");
  const head = HEADINGS.map((heading) => element("th", { scope: "col" }, heading));
  const table = element("table", { class: "plain counts" });
  table.append(element("thead", {}, element("tr", {}, ...head)), rows);
  const counts = well("Counts", "counts-view result", table);
  const reading = muted("Each is used as transformers loads it, if its config came with it.");
  const panel = element("div", { class: "panel" }, adders, reading, counts, problem, result);
  const templates = templatesSideBySide(context);
  adders.after(templates.view);
  panel.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    droppedFiles(event.dataTransfer)
      .then(async ({ files }) => (await templates.takeDrop(files)) || add(files))
      .catch(context.showError);
  });

  /** @param {File[] | Preset} from */
  async function add(from) {
    others = await context.slots();
    const slot = SLOTS.find((each) => !others.has(each) && !loading.has(each));
    if (!slot) {
      problem.textContent = "Four tokenizers are the most. Remove one first.";
      return;
    }
    loading.add(slot);
    await context.load(slot, from);
    loading.delete(slot);
    await refresh();
  }

  /** @param {string} slot */
  function remove(slot) {
    context.unload(slot);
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
    reading.hidden = context.inputs().settings.reader === "file";
    others = await context.slots();
    if (rows.childElementCount !== others.size + 1) drawRows([]);
    await templates.refresh(others);
    const answer = await ask("compare.verdicts", query(), { label: "Comparing" });
    if (!answer) return;
    drawRows(answer.tokenizers);
    result.hidden = others.size === 0;
    if (result.hidden) return;
    verdicts.replaceChildren(
      ...[...others.values()].flatMap(({ source }, at) => {
        const compared = answer.tokenizers[at + 1];
        return compared ? drawVerdict(at + 1, source.name, compared) : [];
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
    const remove = button("", onRemove);
    remove.className = "quiet close";
    remove.ariaLabel = `Remove ${source.name}`;
    title.append(remove);
  }
  const row = element("tr", {}, element("th", { scope: "row" }, title));
  if (!entry) return row;
  const template = entry.template.map((piece, index) => (piece ? chip(piece, index) : " … "));
  row.append(
    element("td", {}, grouped(entry.tokens)),
    element("td", {}, entry.bytes_per_token.toFixed(2)),
    element("td", {}, grouped(entry.unknowns)),
    element("td", {}, entry.exact ? "exact" : "changed"),
    element("td", {}, ...(entry.template.some(Boolean) ? template : ["none"])),
  );
  return row;
}
