/** @import { DataPlace, DataReport, RowFilter } from "../requests.js" */
/** @import { Audit } from "./audit.js" */
import { capitalized } from "../tabs/parts.js";
import { grouped } from "../widgets/counts.js";
import { button, element } from "../widgets/dom.js";
import { enablePager } from "../widgets/pager.js";
import { filterFor } from "./findings.js";
import { filterOfBar, lengthsOf } from "./histogram.js";
import { patienceFor } from "./pass.js";
import { rowView } from "./row.js";

/** @type {RowFilter} */
const ALL = { kind: "all" };

/**
 * Steps through the rows that pass a filter. It shows them in its own card, and nowhere else.
 * @param {object} listeners
 * @param {(filter: RowFilter) => void} listeners.onFilter
 * @param {(work: Promise<unknown>) => void} listeners.track The page is not ready until that is done.
 */
export function rowBrowser({ onFilter, track }) {
  /** @type {Audit | null} */
  let audit = null;
  let filter = ALL;
  /** Where the user wants to be, which a new audit may not have reached yet. */
  let wanted = 0;
  /** What is on screen, as the audit and the place that it was opened for. */
  let shown = /** @type {{audit: Audit, place: DataPlace} | null} */ (null);
  let [isDue, isLoading] = [false, false];

  const choice = element("select", { id: "data-filter", "aria-label": "Rows to show" });
  const position = element("input", {
    type: "number",
    min: "1",
    "aria-label": "Place among these rows",
  });
  const count = element("span", { id: "data-row-count", class: "muted" });
  const previous = button("Previous", () => step(-1));
  const next = button("Next", () => step(1));
  const problem = element("p", { class: "note bad", role: "status" });
  const waiting = element("p", { class: "muted" });
  const row = rowView(track);
  const pager = element("span", { class: "row data-pager" }, previous, position, count, next);
  const head = element("div", { class: "card-head" }, element("h2", {}, "Rows"), choice, pager);
  const card = element("section", { id: "data-rows", class: "wide", "aria-label": "Rows" });
  card.append(head, problem, waiting, row.view);

  choice.addEventListener("change", () => go(JSON.parse(choice.value), 0));
  position.addEventListener("change", () =>
    go(filter, Math.floor(position.valueAsNumber || 1) - 1),
  );

  /** @param {number} by */
  function step(by) {
    const last = (shown?.place.count ?? 1) - 1;
    go(filter, Math.min(wanted, last) + by);
  }

  /**
   * @param {RowFilter} chosen
   * @param {number} at
   */
  function go(chosen, at) {
    [filter, wanted] = [chosen, Math.min(Math.max(at, 0), Number.MAX_SAFE_INTEGER)];
    position.value = String(wanted + 1);
    if (audit?.report) drawChoices(audit.report);
    onFilter(filter);
    track(load());
  }

  /** Python holds one opened row, so a load waits for the one before it. */
  async function load() {
    isDue = true;
    if (isLoading) return;
    isLoading = true;
    while (isDue && audit) {
      isDue = false;
      const own = audit;
      try {
        await show(own);
        problem.textContent = "";
      } catch (error) {
        if (own.isAbandoned) continue;
        problem.textContent = error instanceof Error ? error.message : String(error);
        [shown, row.view.hidden] = [null, true];
      }
    }
    waiting.textContent = "";
    isLoading = false;
  }

  /** @param {Audit} own */
  async function show(own) {
    const [sought, at] = [filter, wanted];
    const place = await own.ask("data.find_row", { filter: sought, position: at });
    const { index } = place;
    if (index !== null && (shown?.audit !== own || shown.place.index !== index)) {
      const blob = await own.parts.get(place.part, (fraction) => {
        waiting.textContent = `Reading up to this row… ${Math.floor(fraction * 100)}%`;
        row.view.hidden = true;
        return sought === filter && at === wanted;
      });
      if (!blob) return;
      const options = { files: [{ name: "part", blob }], patience: patienceFor(blob) };
      const opened = await own.ask("data.open_row", { index, filter: sought }, options);
      await row.draw(opened, own.ask, options.patience);
    }
    shown = { audit: own, place };
    row.view.hidden = index === null;
    count.textContent = `of ${grouped(place.count)}`;
    // More rows have come while the user types a number, or they have gone on already.
    const isTyping = document.activeElement === position && position.value !== String(at + 1);
    if (!isTyping && at === wanted) position.value = String(place.count && place.position + 1);
    enablePager(previous, next, place.position > 0, place.position < place.count - 1);
  }

  /** @param {DataReport} report */
  function drawChoices(report) {
    const labels = new Map(filtersOf(report).map(([each, label]) => [JSON.stringify(each), label]));
    const value = JSON.stringify(filter);
    // The bars change as rows come in, and a finding may be gone under other options.
    if (!labels.has(value)) labels.set(value, capitalized(filter.name ?? lengthsOf(filter)));
    // Options are kept where they can be, as the list may be open.
    choice.length = labels.size;
    for (const [at, [each, label]] of [...labels].entries()) {
      const option = choice.options[at];
      if (option && (option.value !== each || option.text !== label)) {
        [option.value, option.text] = [each, label];
      }
    }
    choice.value = value;
  }

  return {
    card,

    /** @type {import("./findings.js").Browse} */
    browse(chosen, at) {
      go(chosen, at);
      card.scrollIntoView({ block: "start" });
      choice.focus({ preventScroll: true });
    },

    /** Other files are open. */
    clear() {
      [audit, shown, filter, wanted] = [null, null, ALL, 0];
      problem.textContent = "";
      row.clear();
    },

    /**
     * Under new options it stays at the same place, so that their effect shows.
     * @param {Audit} newest
     * @param {DataReport} report
     */
    draw(newest, report) {
      audit = newest;
      drawChoices(report);
      onFilter(filter);
      return load();
    },

    /** @param {Audit | null} newest */
    shows: (newest) => audit === newest && (shown === null || shown.audit === newest),
  };
}

/**
 * @param {DataReport} report
 * @returns {[RowFilter, string][]}
 */
function filtersOf({ written, rejected, findings, bars }) {
  /** @type {(filter: RowFilter, name: string, rows: number) => [RowFilter, string]} */
  const entry = (filter, name, rows) => [filter, `${name} (${grouped(rows)})`];
  return [
    entry(ALL, "All rows", written + rejected),
    entry({ kind: "written" }, "Written", written),
    entry({ kind: "rejected" }, "Rejected", rejected),
    ...findings
      .filter(({ count }) => count > 0)
      .map((each) =>
        entry(filterFor(each), `${capitalized(each.severity)}: ${each.name}`, each.count),
      ),
    ...bars
      .filter(({ rows }) => rows > 0)
      .map((bar) => entry(filterOfBar(bar), lengthsOf(bar), bar.rows)),
  ];
}
