/** @import { DataFinding, DataRow } from "../../requests.js" */
import { counted, grouped } from "../../widgets/counts.js";
import { button, element } from "../../widgets/dom.js";
import { capitalized, muted } from "../parts.js";

/**
 * The findings, each of which unfolds to its first rows.
 * @param {(finding: string, row: DataRow) => void} onOpen
 */
export function findingList(onOpen) {
  const view = element("div", { class: "data-findings" });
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
      for (const [at, finding] of findings.entries()) {
        const item = drawn.get(finding.name) ?? drawFinding(finding, withFiles, onOpen);
        if (!drawn.has(finding.name)) view.insertBefore(item.view, view.children[at] ?? null);
        drawn.set(finding.name, item);
        item.update(finding);
      }
    },
  };
}

/**
 * @param {DataFinding} finding
 * @param {boolean} withFiles
 * @param {(finding: string, row: DataRow) => void} onOpen
 */
function drawFinding({ name, advice }, withFiles, onOpen) {
  const count = element("span");
  const list = element("ul", { tabindex: "0", "aria-label": `Rows: ${name}` });
  const unlisted = muted("");
  const summary = element("summary", {}, element("strong", {}, capitalized(name)), " ", count);

  /** @param {DataRow} row */
  function drawRow(row) {
    const label = withFiles ? `${row.file}, row ${row.row}` : `Row ${row.row}`;
    const opener = row.opens ? button(label, () => onOpen(name, row)) : element("span", {}, label);
    return element("li", {}, opener, element("bdi", {}, row.detail));
  }

  return {
    view: element("details", { "data-finding": name }, summary, muted(advice), list, unlisted),
    /** @param {DataFinding} now */
    update({ count: total, rows }) {
      count.textContent = counted(total, "row");
      list.append(...rows.slice(list.childElementCount).map(drawRow));
      unlisted.textContent = total > rows.length ? `And ${grouped(total - rows.length)} more.` : "";
    },
  };
}
