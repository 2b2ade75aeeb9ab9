/** @import { DataReport, DataRow } from "../../requests.js" */
/** @import { Order } from "./run.js" */
import { grouped } from "../../widgets/counts.js";
import { button, element } from "../../widgets/dom.js";
import { muted, well } from "../parts.js";
import { findingList } from "./findings.js";
import { histogram } from "./histogram.js";

/**
 * @typedef {object} Listeners
 * @property {(length: number) => void} onMove The line on the histogram has moved.
 * @property {() => void} onRelease
 * @property {(finding: string, row: DataRow) => void} onRow
 * @property {(format: "json" | "csv") => void} onDownload
 */

/**
 * The counts, the histogram, the findings and the tables.
 * @param {Listeners} listeners
 */
export function reportView({ onMove, onRelease, onRow, onDownload }) {
  /** The order whose results are on show. @type {Order | null} */
  let shown = null;
  /** @type {number | null} */
  let tried = null;

  const headline = element("h3", { id: "data-headline" });
  const notes = muted("");
  const chart = histogram(onMove, onRelease);
  const cost = element("p", { id: "data-cost" });
  const spread = muted("");
  const lengths = element("div", { class: "panel" }, chart.view, cost, spread);
  const scope = element("p", { id: "data-scope", class: "muted" });
  const findings = findingList(onRow);
  const left = element("div", { class: "panel" }, element("h3", {}, "Findings"), scope);
  left.append(findings.view);
  const tables = element("div", { class: "panel" });
  const downloads = element(
    "div",
    { class: "row" },
    button("Report as JSON", () => onDownload("json")),
    button("Report as CSV", () => onDownload("csv")),
  );
  const view = element("div", { class: "panel", id: "data-report" }, headline, notes, lengths);
  view.append(element("div", { class: "columns" }, left, tables), downloads);

  /** Python has only the newest run's rows, so those of another cannot be opened or saved. */
  function setOutdated(/** @type {boolean} */ isOutdated) {
    view.ariaBusy = String(isOutdated);
    left.inert = downloads.inert = isOutdated;
  }

  function drawScope() {
    if (!shown) return;
    const { maxLength: used, slots } = shown;
    const length = used === null ? "no maximum length" : `a maximum length of ${grouped(used)}`;
    const opening = findings.view.childElementCount > 0 ? "With" : "None, with";
    const advice = used === tried ? "" : " Press Check again to use the new one.";
    scope.textContent = `${opening} ${slots[0]?.[1]} and ${length}.${advice}`;
  }

  return {
    view,
    /** Grey it out until the next run is drawn. */
    outdate: () => setOutdated(true),

    clear() {
      shown = null;
      view.hidden = true;
      findings.clear();
      for (const each of [notes, cost, scope, tables]) each.replaceChildren();
    },

    /**
     * @param {DataReport} report
     * @param {Order} order
     */
    draw(report, order) {
      if (order !== shown) findings.clear();
      shown = order;
      headline.textContent = report.headline;
      notes.textContent = report.notes.join(" ");
      spread.textContent = `${report.spread}.`;
      lengths.hidden = report.bars.length === 0;
      chart.draw(report.bars);
      findings.draw(report.findings, order.files.length > 1);
      tables.replaceChildren(...drawTables(report));
      view.hidden = false;
      setOutdated(false);
    },

    /** @param {number | null} length The maximum length that is being tried. */
    mark(length) {
      tried = length;
      chart.mark(length);
      drawScope();
    },

    /**
     * @param {string[]} sentences
     * @param {number | null} length
     */
    drawCost(sentences, length) {
      const hint = length === null ? ["Drag the line to try a maximum length."] : [];
      cost.textContent = [...hint, ...sentences].join(" ");
    },
  };
}

/** @param {DataReport} report */
function drawTables({ comparison, warnings, scripts }) {
  if (comparison.length === 0) {
    return scripts.length > 1 ? drawTable("Bytes per token", scripts) : [];
  }
  const cautions = warnings.map((warning) => element("p", { class: "note warn" }, warning));
  return [...drawTable("Side by side", comparison), ...cautions];
}

/**
 * @param {string} title
 * @param {string[][]} cells The first row is the header.
 */
function drawTable(title, [head = [], ...rows]) {
  const names = head.map((name) => element(name ? "th" : "td", {}, name));
  const lines = rows.map(([label = "", ...values]) => {
    const cells = values.map((value) => element("td", {}, value));
    return element("tr", {}, element("th", { scope: "row" }, label), ...cells);
  });
  const table = element("table", { class: "plain" });
  table.append(element("thead", {}, element("tr", {}, ...names)), element("tbody", {}, ...lines));
  return [element("h3", {}, title), well(title, "data-table", table)];
}
