/** @import { DataBar } from "../../requests.js" */
import { counted, grouped } from "../../widgets/counts.js";
import { element } from "../../widgets/dom.js";

/**
 * The rows by length, under a line for the maximum length. The line is a slider that cannot be
 * seen, laid over the bars, so that the mouse, a finger and the arrow keys all move it.
 * @param {(length: number) => void} onMove
 * @param {() => void} onRelease
 */
export function histogram(onMove, onRelease) {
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
  /** The length at the right edge. */
  let end = 1;

  return {
    view: element("div", { class: "histogram" }, plot, axis),

    /** @param {DataBar[]} counts */
    draw(counts) {
      const [first, last] = [counts[0], counts.at(-1)];
      if (!first || !last) return;
      const width = first.stop - first.start;
      const tallest = Math.max(...counts.map((bar) => bar.rows));
      end = width * counts.length;
      slider.max = String(end);
      bars.replaceChildren(...counts.map((bar) => drawBar(bar, tallest)));
      const right = last.stop > end ? `up to ${grouped(last.stop - 1)}` : grouped(end);
      const labels = ["0", grouped(end / 2), `${right} tokens`];
      axis.replaceChildren(...labels.map((label) => element("span", {}, label)));
    },

    /** @param {number | null} length Null for none, which puts the line at the right edge. */
    mark(length) {
      slider.value = String(length ?? end);
      slider.ariaValueText = length === null ? "none" : counted(length, "token");
      shade.style.left = `${Math.min((length ?? end) / end, 1) * 100}%`;
    },
  };
}

/**
 * @param {DataBar} bar
 * @param {number} tallest
 */
function drawBar({ start, stop, rows }, tallest) {
  const label = `${grouped(start)} to ${grouped(stop - 1)} tokens: ${counted(rows, "row")}`;
  const bar = element("div", { role: "img", "aria-label": label });
  // A single row must not vanish beside a million.
  bar.style.height = rows ? `max(2px, ${(rows / tallest) * 100}%)` : "0";
  return bar;
}
