/** @import { DecodedPart } from "../requests.js" */
import { element } from "./dom.js";
import { VirtualList } from "./virtual-list.js";

/**
 * Decoded text in blocks. Marks add nothing to its text content: CSS draws them.
 * @param {HTMLElement} view
 * @param {(start: number, end: number) => Promise<DecodedPart[][] | null>} load
 */
export function decodedText(view, load) {
  return new VirtualList(view, {
    load,
    draw: (parts) => element("div", {}, ...parts.map(drawPart)),
    itemHeight: 360,
    wholeUpTo: 16,
    reuse: true,
  });
}

/** @param {DecodedPart} part */
function drawPart({ text, was, stage, ignored }) {
  if (ignored) return element("span", { class: "ignored", "data-label": `${ignored} × -100` });
  if (was === undefined) return text;
  const title = `${JSON.stringify(was)} became ${JSON.stringify(text)}: ${stage}`;
  return element("mark", { title, class: text === "" ? "gone" : text.trim() ? "" : "blank" }, text);
}
