/** @import { Context, Loaded, Piece, Preset } from "../../types.js" */
/** @import { Tab } from "../parts.js" */
import { droppedFiles } from "../../sources/dropped.js";
import { chip } from "../../widgets/chips.js";
import { counted, grouped } from "../../widgets/counts.js";
import { button, element } from "../../widgets/dom.js";
import { onPick } from "../../widgets/file-input.js";
import { asker, muted, well } from "../parts.js";
import { LETTERS, linedUp } from "./lined-up.js";

const SLOTS = ["b", "c", "d"];
const HEADINGS = ["Tokenizer", "Tokens", "Bytes per token", "Unknown", "Round trip", "Template"];

/**
 * @typedef {object} Entry
 * @property {number} tokens
 * @property {number} bytes_per_token
 * @property {number} unknowns
 * @property {boolean} exact
 * @property {[Piece[], Piece[]]} template
 */

/**
 * @param {Context} context
 * @returns {Tab}
 */
export function compareTab(context) {
  /** By slot, in the order in which they were added. @type {Map<string, Loaded>} */
  const others = new Map();
  /** @type {Set<string>} */
  const loading = new Set();
  const differing = element("input", { type: "checkbox", autocomplete: "off" });
  const query = () => ({ slots: ["main", ...others.keys()], differing: differing.checked });

  const result = element("div", { class: "panel result" });
  const { ask, problem } = asker(context, result);
  const lines = linedUp((start, end) => ask("compare_groups", { ...query(), start, end }));
  const verdict = element("span", { class: "row", role: "status" });
  const filter = element("label", { class: "check" }, differing, "Only where they differ");
  result.append(element("div", { class: "card-head" }, verdict, filter), lines.view);
  differing.addEventListener("change", refresh);

  const file = element("input", { id: "compare-file", type: "file", class: "visually-hidden" });
  file.multiple = true;
  onPick(file, add);
  const adders = element("fieldset", { class: "row presets", "aria-label": "Add a tokenizer" });
  const addLabel = element("span", { class: "muted" });
  adders.append(addLabel, ...context.presets.map((each) => button(each.name, () => add(each))));
  adders.append(element("label", { class: "button" }, "Open files", file));

  const rows = element("tbody");
  const head = HEADINGS.map((heading) => element("th", { scope: "col" }, heading));
  const table = element("table", { class: "plain counts" });
  table.append(element("thead", {}, element("tr", {}, ...head)), rows);
  const counts = well("Counts", "counts-view result", table);
  const panel = element("div", { class: "panel" }, adders, counts, problem, result);
  panel.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    droppedFiles(event.dataTransfer).then(add, context.showError);
  });

  /** @param {File[] | Preset} from */
  async function add(from) {
    const slot = SLOTS.find((each) => !others.has(each) && !loading.has(each));
    if (!slot) {
      problem.textContent = "Four tokenizers are the most. Remove one first.";
      return;
    }
    loading.add(slot);
    const loaded = await context.load(slot, from);
    loading.delete(slot);
    if (loaded) others.set(slot, loaded);
    await refresh();
  }

  /** @param {string} slot */
  function remove(slot) {
    others.delete(slot);
    context.unload(slot);
    counts.focus();
    refresh();
  }
  context.onSlotLost((slot) => {
    others.delete(slot);
    drawRows([]);
    result.hidden = true;
  });

  /** @param {Entry[]} entries */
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
    if (rows.childElementCount !== others.size + 1) drawRows([]);
    const answer = await ask("compare", query(), { label: "Comparing" });
    if (!answer) return;
    drawRows(answer.entries);
    result.hidden = others.size === 0;
    if (result.hidden) return;
    verdict.replaceChildren(...verdictOf(answer));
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
 * @param {object} answer
 * @param {number | null} answer.index
 * @param {boolean} answer.same_template
 * @param {boolean} answer.shared_vocabulary
 * @param {number} answer.differences
 */
function verdictOf({ index, same_template: sameTemplate, shared_vocabulary: shared, differences }) {
  if (index === null) {
    if (sameTemplate) return [element("span", { class: "badge good" }, "The same ids")];
    const badge = element("span", { class: "badge warn" }, "Different templates");
    return [badge, muted("The text’s own ids are the same.")];
  }
  const places = counted(differences, "place");
  if (!shared) {
    const cuts = differences ? `The cuts differ in ${places}.` : "The cuts are the same.";
    return [element("span", { class: "badge" }, "Different vocabularies"), muted(cuts)];
  }
  const badge = element("span", { class: "badge bad" }, "Different ids");
  return [badge, muted(`In ${places}, first at position ${grouped(index)}.`)];
}

/**
 * @param {number} at
 * @param {Loaded} loaded
 * @param {Entry | undefined} entry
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
  const [before, after] = entry.template.map((side) => side.map(chip));
  const template = [...(before ?? []), " … ", ...(after ?? [])];
  row.append(
    element("td", {}, grouped(entry.tokens)),
    element("td", {}, entry.bytes_per_token.toFixed(2)),
    element("td", {}, grouped(entry.unknowns)),
    element("td", {}, entry.exact ? "exact" : "changed"),
    element("td", {}, ...(template.length > 1 ? template : ["none"])),
  );
  return row;
}
