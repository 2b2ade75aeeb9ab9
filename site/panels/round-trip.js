/** @import { Workbench } from "../state/workbench.js" */
import { visible } from "../widgets/chips.js";
import { counted, grouped } from "../widgets/counts.js";
import { decodedText } from "../widgets/decoded-text.js";
import { byId, element } from "../widgets/dom.js";
import { VirtualList } from "../widgets/virtual-list.js";

const QUICK_MILLISECONDS = 30;
const PAUSE_MILLISECONDS = 250;

/**
 * @typedef {object} Verdict
 * @property {boolean} exact
 * @property {number} blocks
 * @property {number} changes
 * @property {[string, number][]} stages
 * @property {boolean | null} pair_exact
 */

/** @typedef {{at: number, was: string, text: string, stage: string, component: string}} Change */

/** @param {Workbench} bench */
export function mountRoundTrip(bench) {
  const decoded = decodedText(byId("decoded"), (start, end) =>
    bench.view("decoded", { start, end }),
  );
  /** @type {VirtualList<Change>} */
  const changes = new VirtualList(byId("changes"), {
    load: (start, end) => bench.view("changes", { start, end }),
    draw: drawChange,
    itemHeight: 28,
    wholeUpTo: 20,
    reuse: true,
  });

  let lastCost = 0;

  bench.painted.on(async () => {
    // Python cannot be interrupted, so slow work waits for a pause in the typing.
    const { inputs } = bench;
    if (lastCost > QUICK_MILLISECONDS && document.activeElement instanceof HTMLTextAreaElement) {
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
      if (inputs !== bench.inputs) return;
    }
    const started = performance.now();
    /** @type {Verdict | null} */
    const verdict = await bench.view("round_trip", {}, { label: "Decoding" });
    if (!verdict) return;
    lastCost = performance.now() - started;
    byId("changes").hidden = verdict.changes === 0;
    // An empty result still has a block, to hold the marks of what was lost.
    await Promise.all([decoded.show(Math.max(1, verdict.blocks)), changes.show(verdict.changes)]);
    drawVerdict(verdict);
  });
}

/** @param {Verdict} verdict */
function drawVerdict({ exact, changes, stages, pair_exact }) {
  const badge = byId("round-trip");
  badge.dataset.state = exact ? "exact" : "changed";
  badge.className = `badge result ${exact ? "good" : "warn"}`;
  badge.textContent = exact ? "Exact" : "Changed";
  const causes = stages.map(([stage, count]) => `${stage} (${grouped(count)})`).join(", ");
  const sentences = [
    exact
      ? "The ids decode to the very same text."
      : `${counted(changes, "difference")}: ${causes}.`,
  ];
  if (pair_exact !== null) {
    sentences.push(`The second text comes back ${pair_exact ? "the same" : "changed"}.`);
  }
  byId("verdict").textContent = sentences.join(" ");
}

/** @param {Change} change */
function drawChange({ at, was, text, stage, component }) {
  /** @param {string} side */
  const spelled = (side) =>
    side ? element("bdi", {}, ...visible(side)) : element("i", {}, "nothing");
  return element(
    "div",
    { class: "change" },
    element("span", { class: "muted", title: "Position in the text" }, grouped(at)),
    element(
      "span",
      { class: "sides" },
      spelled(was),
      element("span", { class: "muted" }, " → "),
      spelled(text),
    ),
    element("span", { class: "muted", title: component }, stage),
  );
}
