/** @import { DataBar, RowFilter } from "../requests.js" */
import { counted, grouped } from "../widgets/counts.js";
import { element } from "../widgets/dom.js";

/**
 * @param {DataBar} bar
 * @returns {RowFilter}
 */
export function filterOfBar({ start, stop }) {
  return { kind: "lengths", start, stop };
}

/** @param {{start?: number, stop?: number}} bar */
export function lengthsOf({ start = 0, stop = 0 }) {
  return stop > start + 1
    ? `${grouped(start)} to ${grouped(stop - 1)} tokens`
    : counted(start, "token");
}

/**
 * The rows by length, under a line for the maximum length. The line's knob is a slider that cannot
 * be seen, so that the mouse, a finger and the arrow keys all move it.
 * @param {object} listeners
 * @param {(length: number) => void} listeners.onMove
 * @param {() => void} listeners.onRelease
 * @param {(filter: RowFilter) => void} listeners.onBar The rows' filter offers the same by keyboard.
 */
export function histogram({ onMove, onRelease, onBar }) {
  const bars = element("div", { class: "bars" });
  const shade = element("div", { class: "cut-off" });
  const slider = element("input", {
    type: "range",
    min: "0",
    "aria-label": "Try a maximum length",
  });
  const axis = element("div", { class: "axis muted", "aria-hidden": "true" });
  const plot = element("div", { class: "plot" }, bars, shade, slider);
  slider.addEventListener("input", () => onMove(Math.max(slider.valueAsNumber, 1)));
  slider.addEventListener("change", onRelease);
  /** @type {DataBar[]} */
  let shown = [];
  /** The length at the right edge. */
  let end = 1;
  bars.addEventListener("click", ({ target }) => {
    const bar =
      shown[[...bars.children].findIndex((each) => each.contains(/** @type {Node} */ (target)))];
    if (bar?.rows) onBar(filterOfBar(bar));
  });

  return {
    view: element("div", { class: "histogram" }, plot, axis),

    /** @param {DataBar[]} counts */
    draw(counts) {
      const [first, last] = [counts[0], counts.at(-1)];
      if (!first || !last) return;
      const width = first.stop - first.start;
      const tallest = Math.max(...counts.map((bar) => bar.rows));
      [shown, end] = [counts, width * counts.length];
      slider.max = String(end);
      bars.replaceChildren(...counts.map((bar) => drawBar(bar, tallest)));
      const right = last.stop > end ? `up to ${grouped(last.stop - 1)}` : grouped(end);
      const labels = ["0", grouped(Math.round(end / 2)), `${right} tokens`];
      axis.replaceChildren(...labels.map((label) => element("span", {}, label)));
    },

    /** @param {number | null} length Null for none, which puts the line at the right edge. */
    mark(length) {
      slider.value = String(length ?? end);
      slider.ariaValueText = length === null ? "none" : counted(length, "token");
      shade.style.left = `${Math.min((length ?? end) / end, 1) * 100}%`;
    },

    /** @param {RowFilter} filter That of the rows that are being browsed. */
    light({ kind, start }) {
      for (const [at, bar] of [...bars.children].entries()) {
        bar.classList.toggle("chosen", kind === "lengths" && shown[at]?.start === start);
      }
    },
  };
}

/**
 * A column of full height takes the click, since a bar may be two pixels high.
 * @param {DataBar} bar
 * @param {number} tallest
 */
function drawBar(bar, tallest) {
  const label = `${lengthsOf(bar)}: ${counted(bar.rows, "row")}`;
  const filled = element("div");
  // A single row must not vanish beside a million.
  filled.style.height = `max(2px, ${(bar.rows / tallest) * 100}%)`;
  const attributes = { role: "img", "aria-label": label, title: label };
  return element("div", attributes, ...(bar.rows ? [filled] : []));
}
