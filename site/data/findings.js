/** @import { DataExample, DataFinding, RowFilter } from "../requests.js" */
import { capitalized } from "../tabs/parts.js";
import { counted } from "../widgets/counts.js";
import { button, element } from "../widgets/dom.js";
import { severityBadge } from "../widgets/findings.js";

const LISTED_EXAMPLES = 3;

/** @typedef {(filter: RowFilter, position: number) => void} Browse */

/**
 * @param {DataFinding} finding
 * @returns {RowFilter}
 */
export function filterFor({ name, severity }) {
  return { kind: severity === "note" ? "note" : "finding", name };
}

/**
 * The errors, the warnings and the notes, each of which unfolds to its first rows.
 * @param {Browse} browse
 */
export function findingList(browse) {
  const view = element("ul", { id: "data-findings", class: "findings" });
  /** Redrawing as rows come in would fold these, and take the focus from them. */
  /** @type {Map<string, ReturnType<typeof drawFinding>>} */
  const drawn = new Map();

  return {
    view,
    clear() {
      drawn.clear();
      view.replaceChildren();
    },

    /**
     * @param {DataFinding[]} findings
     * @param {boolean} withFiles Whether the rows come from several files.
     */
    draw(findings, withFiles) {
      const keys = findings.map(({ severity, name }) => `${severity} ${name}`);
      // A warning becomes an error once one row has it as that.
      for (const [key, item] of drawn) {
        if (!keys.includes(key) && drawn.delete(key)) item.view.remove();
      }
      for (const [at, finding] of findings.entries()) {
        const key = keys[at] ?? "";
        const item = drawn.get(key) ?? drawFinding(finding, withFiles, browse);
        if (!drawn.has(key)) view.insertBefore(item.view, view.children[at] ?? null);
        drawn.set(key, item);
        item.update(finding);
      }
    },
  };
}

/**
 * @param {DataFinding} finding
 * @param {boolean} withFiles
 * @param {Browse} browse
 */
function drawFinding(finding, withFiles, browse) {
  const { name, severity } = finding;
  const [count, message, list] = [element("span"), element("p"), element("ul")];
  const all = button("", () => browse(filterFor(finding), 0));
  const title = element("strong", {}, capitalized(name));
  const summary = element("summary", {}, severityBadge(severity), " ", title, " ", count);
  const details = element("details", {}, summary, message, list, all);
  // A note on the tokenizer has nothing to show but its sentence.
  details.open = finding.count === 0;

  /**
   * @param {DataExample} example
   * @param {number} position
   */
  function drawExample({ file, row, detail }, position) {
    const label = withFiles ? `${file}, row ${row}` : `Row ${row}`;
    const opener = button(label, () => browse(filterFor(finding), position));
    return element("li", {}, opener, element("bdi", {}, detail));
  }

  return {
    view: element("li", { "data-finding": name, "data-severity": severity }, details),
    /** @param {DataFinding} now */
    update({ count: total, message: sentence, examples }) {
      count.textContent = total ? counted(total, "row") : "";
      message.textContent = sentence;
      const listed = examples.slice(0, LISTED_EXAMPLES).map(drawExample);
      list.append(...listed.slice(list.childElementCount));
      all.textContent = `Browse all ${counted(total, "row")}`;
      all.hidden = total <= LISTED_EXAMPLES;
    },
  };
}
