import { element } from "./dom.js";
import { VirtualList } from "./virtual-list.js";

/** A changed run also has what the text `was`, and the `stage` that changed it.
 * @typedef {{text: string, was?: string, stage?: string}} Run */

/**
 * Decoded text in blocks. Marks add nothing to its text content: CSS draws them.
 * @param {HTMLElement} view
 * @param {(start: number, end: number) => Promise<Run[][] | null>} load
 */
export function decodedText(view, load) {
  return new VirtualList(view, {
    load,
    draw: (runs) => element("div", {}, ...runs.map(drawRun)),
    itemHeight: 360,
    wholeUpTo: 16,
    reuse: true,
  });
}

/** @param {Run} run */
function drawRun({ text, was, stage }) {
  if (was === undefined) return text;
  const title = `${JSON.stringify(was)} became ${JSON.stringify(text)}: ${stage}`;
  return element("mark", { title, class: text === "" ? "gone" : text.trim() ? "" : "blank" }, text);
}
