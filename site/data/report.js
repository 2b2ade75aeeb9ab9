/** @import { DataReport } from "../requests.js" */
/** @import { Audit } from "./audit.js" */
import { muted, well } from "../tabs/parts.js";
import { counted } from "../widgets/counts.js";
import { element } from "../widgets/dom.js";
import { findingList } from "./findings.js";
import { histogram } from "./histogram.js";
import { say } from "./status-bar.js";

const OUTDATED = "The options have changed since these rows were checked. Press Check again.";

/**
 * @typedef {object} Listeners
 * @property {(length: number) => void} onMove The line on the histogram has moved.
 * @property {() => void} onRelease
 * @property {import("./findings.js").Browse} browse
 */

/**
 * Two cards: the counts with the histogram and the tables, and the findings.
 * @param {HTMLElement} batchSize The control for the size of batch that padding is counted for.
 * @param {Listeners} listeners
 */
export function reportView(batchSize, { onMove, onRelease, browse }) {
  /** The audit whose results are on show. @type {Audit | null} */
  let shown = null;

  const headline = element("h2", { id: "data-headline" });
  const scope = muted("");
  const counts = element("div", { class: "stack" }, headline, scope);
  const chart = histogram({ onMove, onRelease, onBar: (filter) => browse(filter, 0) });
  const cost = element("p", { id: "data-cost" });
  const spread = muted("");
  const costs = element("div", { class: "data-costs" }, cost, batchSize);
  const lengths = element("div", { class: "stack" }, chart.view, costs, spread);
  const tables = element("div", { class: "stack" });
  const verdict = element("p", { id: "data-verdict", role: "status" });
  const findings = findingList(browse);
  const cards = [
    element("section", { id: "data-report", "aria-label": "Report" }, counts, lengths, tables),
    element(
      "section",
      { "aria-label": "Findings" },
      element("h2", {}, "Findings"),
      verdict,
      findings.view,
    ),
  ];

  return {
    cards,
    mark: chart.mark,
    light: chart.light,

    clear() {
      shown = null;
      findings.clear();
      for (const each of [headline, scope, cost, verdict, tables]) each.replaceChildren();
    },

    /**
     * @param {Audit} audit
     * @param {DataReport} report
     */
    draw(audit, report) {
      if (audit !== shown) findings.clear();
      shown = audit;
      headline.textContent = report.headline;
      scope.textContent = report.scope.join(" ");
      spread.textContent = `${report.spread}.`;
      lengths.hidden = report.bars.length === 0;
      chart.draw(report.bars);
      findings.draw(report.findings, audit.order.files.length > 1);
      tables.replaceChildren(...drawTables(report));
    },

    /**
     * Results for other options are greyed out, and are given no verdict.
     * @param {Audit | null} audit The newest.
     * @param {boolean} isCurrent Whether that is for the options on screen.
     */
    drawState(audit, isCurrent) {
      const isTrue = isCurrent && audit === shown;
      counts.inert = tables.inert = findings.view.inert = !isTrue;
      let [sentence, tone] = isCurrent ? ["Checking…", "muted"] : [OUTDATED, "note warn"];
      if (isTrue && audit?.report) [sentence, tone] = verdictOn(audit, audit.report);
      say(verdict, sentence);
      verdict.className = tone;
    },

    /**
     * @param {string[]} sentences
     * @param {number | null} length
     */
    drawCost(sentences, length) {
      const hint = "Click a bar for its rows, or drag the knob to try a maximum length.";
      cost.textContent = [...(length === null ? [hint] : []), ...sentences].join(" ");
    },
  };
}

/**
 * @param {Audit} audit
 * @param {DataReport} report
 * @returns {[string, string]} A sentence and its classes.
 */
function verdictOn({ isWhole, state, order }, { findings }) {
  const counts = ["error", "warning"].flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count ? `${counted(count, "kind")} of ${severity}` : [];
  });
  const found = counts.join(" and ");
  const whose = order.slots.length > 1 ? ` with ${order.means}` : "";
  if (isWhole) {
    return found ? [`${found}${whose}.`, "muted"] : [`No errors or warnings${whose}.`, "note good"];
  }
  const rest =
    state === "reading" ? "The rest are still being read." : "The rest were not checked.";
  const soFar = found ? `${found} in the rows so far.` : "Only some of the rows have been read.";
  return [`${soFar} ${rest}`, state === "reading" ? "muted" : "note warn"];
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
