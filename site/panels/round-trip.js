/** @import { ChangeCounts, ListedChange, RoundTripVerdict } from "../requests.js" */
/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { isBatch } from "../state/inputs.js";
import { visible } from "../widgets/chips.js";
import { counted, grouped } from "../widgets/counts.js";
import { decodedText } from "../widgets/decoded-text.js";
import { button, byId, element } from "../widgets/dom.js";
import { VirtualList } from "../widgets/virtual-list.js";

const QUICK_MILLISECONDS = 30;
const PAUSE_MILLISECONDS = 250;
const LONG_PAUSE_MILLISECONDS = 1000;

/**
 * The verdict comes with the first changes. The rest are counted while the page is already ready.
 * @param {Workbench} bench
 * @param {Pointer} pointer
 */
export function mountRoundTrip(bench, pointer) {
  const view = byId("changes");
  const filter = element("select", { id: "stage", autocomplete: "off" });
  const filterField = element("label", { class: "check", hidden: "" }, "Differences by stage");
  filterField.append(filter);
  view.before(filterField);

  const decoded = ["decoded", "decoded-pair"].map((id, sequence) =>
    decodedText(byId(id), (start, end) =>
      bench.view(
        "round_trip.decoded_blocks",
        { start, end, sequence },
        { label: "Decoding", key: id },
      ),
    ),
  );
  /** @type {VirtualList<ListedChange>} */
  const changes = new VirtualList(view, {
    load: (start, end) => bench.view("round_trip.changes", { start, end, stage }),
    draw: (change) => drawChange(change, () => find(change)),
    itemHeight: 28,
    wholeUpTo: 20,
    reuse: true,
  });
  /** The stage whose changes are listed; empty for all. */
  let stage = "";
  /** @type {ChangeCounts} */
  let counts = { stages: [], complete: true };
  let lastCost = 0;

  /**
   * Python cannot be interrupted, so slow work waits. False if the user has typed on meanwhile.
   * @param {number} milliseconds
   */
  async function typingPaused(milliseconds) {
    const { inputs } = bench;
    if (document.activeElement?.closest(".text-box, #messages")) {
      await new Promise((resolve) => setTimeout(resolve, milliseconds));
    }
    return inputs === bench.inputs;
  }

  /** @param {ListedChange} change */
  async function find({ place }) {
    await pointer.find(place);
    const field = place.sequence ? "pair-field" : "text-heading";
    const box = byId(bench.inputs.mode === "chat" ? "rendered" : field);
    box.scrollIntoView({ block: "nearest" });
  }

  function drawChanges() {
    const { stages, complete } = counts;
    const sizes = new Map(stages);
    if (complete && !sizes.has(stage)) stage = "";
    const options = stages.map(([name, size]) => new Option(`${name} (${grouped(size)})`, name));
    filter.replaceChildren(new Option("All stages", ""), ...options);
    if (!complete) filter.replaceChildren(new Option(stage || "All stages", stage));
    filter.value = stage;
    filter.disabled = !complete;
    filterField.hidden = complete && stages.length < 2;
    view.hidden = stages.length === 0;
    return changes.show(stage ? (sizes.get(stage) ?? 0) : total(counts));
  }

  /** @param {RoundTripVerdict} verdict */
  async function countTheRest(verdict) {
    if (counts.complete || !(await typingPaused(LONG_PAUSE_MILLISECONDS))) return;
    while (!counts.complete) {
      const options = { quiet: true, label: "Counting differences" };
      const more = await bench.view("round_trip.count_more", {}, options);
      if (!more) return;
      counts = more;
      if (counts.complete) await drawChanges();
      drawVerdict({ ...verdict, counts }, isBatch(bench.inputs));
    }
  }

  filter.addEventListener("input", () => {
    stage = filter.value;
    view.scrollTop = 0;
    bench.track(drawChanges());
  });

  bench.painted.on(async () => {
    const { inputs } = bench;
    if (lastCost > QUICK_MILLISECONDS && !(await typingPaused(PAUSE_MILLISECONDS))) return;
    const started = performance.now();
    const verdict = await bench.view("round_trip.verdict", {}, { label: "Decoding" });
    if (!verdict) return;
    lastCost = performance.now() - started;
    counts = verdict.counts;
    // An empty result still has a block, to hold the marks of what was lost.
    const blocks = verdict.blocks.map((count) => Math.max(1, count));
    byId("decoded-second").hidden = blocks.length < 2;
    await Promise.all([...decoded.map((list, at) => list.show(blocks[at] ?? 0)), drawChanges()]);
    if (inputs !== bench.inputs) return;
    drawVerdict(verdict, isBatch(inputs));
    countTheRest(verdict);
  });
}

/** @param {ChangeCounts} counts */
function total({ stages }) {
  return stages.reduce((sum, [, count]) => sum + count, 0);
}

/**
 * @param {RoundTripVerdict} verdict
 * @param {boolean} batch
 */
function drawVerdict({ exact, counts, tokens_cut: cut, rows_cut: rows }, batch) {
  const allExact = exact.every(Boolean);
  const badge = byId("round-trip");
  // The state is that of the whole text, and the attribute beside it tells of truncation.
  badge.dataset.state = allExact ? "exact" : "changed";
  badge.dataset.cut = String(cut);
  badge.className = `badge result ${allExact && !cut ? "good" : "warn"}`;
  if (cut) badge.textContent = allExact ? "Cut" : "Cut and changed";
  else badge.textContent = allExact ? "Exact" : "Changed";

  const sentences = [];
  if (cut) {
    const from = batch ? ` from ${counted(rows, "line")}` : "";
    sentences.push(`Truncation cut ${counted(cut, "token")}${from}. Without the cut:`);
  }
  const texts = batch ? "Each line’s" : exact.length > 1 ? "Each text’s" : "The text’s";
  sentences.push(allExact ? `${texts} own ids decode to the very same text.` : changed(counts));
  if (exact.length > 1 && exact[0] !== exact[1]) {
    sentences.push(`The ${exact[0] ? "first" : "second"} text comes back the same.`);
  }
  byId("verdict").textContent = sentences.join(" ");
}

/** @param {ChangeCounts} counts */
function changed(counts) {
  const differences = counted(total(counts), "difference");
  if (!counts.complete) return `At least ${differences}; counting the rest…`;
  const stages = counts.stages.map(([stage, count]) => `${stage} (${grouped(count)})`);
  return `${differences}: ${stages.join(", ")}.`;
}

/**
 * @param {ListedChange} change
 * @param {() => void} onClick
 */
function drawChange({ place, was, text, stage, component }, onClick) {
  /** @param {string} side */
  const spelled = (side) =>
    side ? element("bdi", {}, ...visible(side)) : element("i", {}, "nothing");
  const position = `${place.sequence ? "second text " : ""}${grouped(place.span[0])}`;
  const made = button("", onClick);
  made.className = "change";
  made.title = "Find it in the text";
  made.append(
    element("span", { class: "muted" }, position),
    element(
      "span",
      { class: "sides" },
      spelled(was),
      element("span", { class: "muted" }, " → "),
      spelled(text),
    ),
    element("span", { class: "muted", title: component }, stage),
  );
  return made;
}
