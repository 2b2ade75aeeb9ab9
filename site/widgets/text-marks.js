// Pointing at, and lighting up, part of one text node without splitting it: a split would
// reflow the text, and break the joining of Arabic letters.
import { element } from "./dom.js";

/**
 * @param {Node} node
 * @param {number} start
 * @param {number} end
 */
function boxesOf(node, start, end) {
  const length = node.textContent?.length ?? 0;
  const range = new Range();
  range.setStart(node, Math.max(0, Math.min(start, length)));
  range.setEnd(node, Math.max(0, Math.min(end, length)));
  return [...range.getClientRects()];
}

/**
 * The UTF-16 index of the character under a point, or null.
 * @param {Node} node
 * @param {{clientX: number, clientY: number}} point
 */
export function characterAt(node, { clientX: x, clientY: y }) {
  const caret = document.caretPositionFromPoint
    ? document.caretPositionFromPoint(x, y)?.offset
    : document.caretRangeFromPoint(x, y)?.startOffset;
  if (caret === undefined) return null;
  /** @param {DOMRect} box */
  const holds = (box) => box.left <= x && x <= box.right && box.top - 4 <= y && y <= box.bottom + 4;
  return [caret, caret - 1].find((at) => at >= 0 && boxesOf(node, at, at + 1).some(holds)) ?? null;
}

/**
 * Draw boxes behind part of the text.
 * @param {HTMLElement} layer Positioned at the origin that the boxes are measured from.
 * @param {Node} node
 * @param {number} start
 * @param {number} end
 */
export function lightUp(layer, node, start, end) {
  const origin = layer.getBoundingClientRect();
  const marks = boxesOf(node, start, end).map((box) => {
    const mark = element("div", { class: "lit-box" });
    mark.style.left = `${box.left - origin.left}px`;
    mark.style.top = `${box.top - origin.top}px`;
    mark.style.width = `${Math.max(box.width, 4)}px`;
    mark.style.height = `${box.height}px`;
    return mark;
  });
  layer.replaceChildren(...marks);
  return marks[0];
}

/**
 * Scroll one box, and never the page, until a part of it is in view.
 * @param {Element} scroller
 * @param {Element} part
 */
export function scrollWithin(scroller, part) {
  const outer = scroller.getBoundingClientRect();
  const inner = part.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    scroller.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
}
