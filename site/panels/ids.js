/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { grouped } from "../widgets/counts.js";
import { sharedEnds } from "../widgets/difference.js";
import { byId } from "../widgets/dom.js";
import { enablePager } from "../widgets/pager.js";
import { characterAt, lightUp, scrollWithin } from "../widgets/text-marks.js";

const PAGE = 2000;
const SEPARATOR = ", ";

/**
 * The ids are one text node, which lays out many times faster than an element for each.
 * @param {Workbench} bench
 * @param {Pointer} pointer
 */
export function mountIds(bench, pointer) {
  const view = byId("ids-view");
  const marks = byId("ids-marks");
  const node = byId("ids").appendChild(new Text());
  const earlier = byId("ids-earlier", HTMLButtonElement);
  const later = byId("ids-later", HTMLButtonElement);
  /** @type {number[]} */
  let ids = [];
  let first = 0;
  let count = 0;
  let row = 0;

  /** @param {number} start */
  async function show(start) {
    const page = await bench.view("ids", { row: bench.row, start, end: start + PAGE });
    if (!page) return;
    if (start !== first) view.scrollTop = 0;
    [ids, first] = [page, start];
    rewrite(node, ids.join(SEPARATOR));
    marks.replaceChildren();
    byId("ids-pager").hidden = count <= PAGE;
    byId("ids-range").textContent = `${grouped(first + 1)}–${grouped(first + ids.length)}`;
    enablePager(earlier, later, first > 0, first + PAGE < count);
  }

  /** @param {MouseEvent} event */
  function indexAt(event) {
    const at = characterAt(node, event);
    return at === null ? null : first + node.data.slice(0, at).split(" ").length - 1;
  }

  /** @param {number} index */
  const endOf = (index) => ids.slice(0, index - first + 1).join(SEPARATOR).length;

  bench.painted.on((overview) => {
    const lastPage = Math.max(0, Math.ceil(overview.tokens / PAGE) - 1) * PAGE;
    const start = overview.row === row ? Math.min(first, lastPage) : 0;
    [count, row] = [overview.tokens, overview.row];
    return show(start);
  });
  earlier.addEventListener("click", () => show(first - PAGE));
  later.addEventListener("click", () => show(first + PAGE));
  view.addEventListener("pointermove", (event) => {
    const index = event.buttons ? null : indexAt(event);
    pointer.move(index === null ? null : { index }, "ids");
  });
  view.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType === "mouse") pointer.move(null, "ids");
  });
  view.addEventListener("click", (event) => {
    const index = indexAt(event);
    // This does not open Explain, which would scroll away from a double click that selects an id.
    if (index !== null && getSelection()?.isCollapsed) pointer.move({ index }, "ids", true);
  });
  pointer.moved.on(async ({ at, origin }) => {
    marks.replaceChildren();
    if (!at) return;
    if (at.start < first || at.start >= first + PAGE) await show(at.start - (at.start % PAGE));
    if (pointer.current !== at) return;
    const start = endOf(at.start) - String(at.piece.id).length;
    const mark = lightUp(marks, node, start, endOf(at.end - 1));
    if (mark && origin !== "ids") scrollWithin(view, mark);
  });
}

/**
 * Replace only what differs, so that the browser can keep the layout of the rest.
 * @param {Text} node
 * @param {string} text
 */
function rewrite(node, text) {
  const old = node.data;
  if (old === text) return;
  const { head, tail } = sharedEnds(old, text);
  node.replaceData(head, old.length - head - tail, text.slice(head, text.length - tail));
}
