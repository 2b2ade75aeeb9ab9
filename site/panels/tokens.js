/** @import { Piece, Pointed, Summary } from "../types.js" */
/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { chip } from "../widgets/chips.js";
import { counted, grouped } from "../widgets/counts.js";
import { byId, element } from "../widgets/dom.js";
import { scrollWithin } from "../widgets/text-marks.js";
import { VirtualList } from "../widgets/virtual-list.js";

const BLOCK = 120;
/** @type {Record<string, number>} */
const STEPS = {
  ArrowLeft: -1,
  ArrowRight: 1,
  ArrowUp: -10,
  ArrowDown: 10,
  Home: -Infinity,
  End: Infinity,
};

/** @typedef {{start: number, pieces: Piece[], breaks: number[]}} Block */

/**
 * @param {Workbench} bench
 * @param {Pointer} pointer
 */
export function mountTokens(bench, pointer) {
  const view = byId("tokens");
  let count = 0;
  let cursor = -1;
  /** @type {VirtualList<Block>} */
  const list = new VirtualList(view, {
    load: (start, end) => {
      const args = { row: bench.row, size: BLOCK, start, end };
      return bench.view("tokens", args);
    },
    draw: (block) => drawBlock(block, pointer.current),
    itemHeight: 220,
    wholeUpTo: 4,
  });

  bench.encoded.on((summary) => {
    count = summary.tokens;
    drawCounts(summary);
    return list.show(Math.ceil(count / BLOCK));
  });

  /** @param {Event} event */
  const indexOf = ({ target }) => {
    const found = target instanceof Element ? target.closest(".chip") : null;
    return found instanceof HTMLElement ? Number(found.dataset.index) : null;
  };
  // Not `pointerover`, which also fires when the tokens scroll under a resting mouse.
  view.addEventListener("pointermove", (event) => {
    const index = indexOf(event);
    if (index !== null) pointer.move({ index }, "tokens");
  });
  view.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType === "mouse") pointer.move(null, "tokens");
  });
  view.addEventListener("blur", () => pointer.move(null, "tokens"));
  view.addEventListener("click", (event) => {
    const index = indexOf(event);
    if (index === null) return;
    cursor = index;
    pointer.click(index, "tokens");
  });
  view.addEventListener("keydown", (event) => {
    const step = event.altKey || event.metaKey ? undefined : STEPS[event.key];
    if (count === 0 || (step === undefined && event.key !== "Enter")) return;
    event.preventDefault();
    cursor = Math.max(0, Math.min(count - 1, cursor + (step ?? 0)));
    if (step) pointer.move({ index: cursor }, "tokens", true);
    else pointer.click(cursor, "tokens");
  });

  pointer.moved.on(async ({ at, reveal }) => {
    for (const lit of view.querySelectorAll(".lit")) lit.classList.remove("lit");
    drawDetail(at);
    if (!at) return;
    /** @param {number} index */
    const chipAt = (index) => view.querySelector(`[data-index="${index}"]`);
    for (let index = at.start; index < at.end; index++) chipAt(index)?.classList.add("lit");
    if (!reveal) return;
    if (!chipAt(at.start)) await list.reveal(at.start / BLOCK);
    const first = chipAt(at.start);
    if (first) scrollWithin(view, first);
  });

  const line = byId("line", HTMLInputElement);
  line.addEventListener("input", () => {
    if (line.validity.valid && line.value) bench.showRow(line.valueAsNumber - 1);
  });
}

/**
 * @param {Block} block
 * @param {Pointed | null} lit
 */
function drawBlock({ start, pieces, breaks }, lit) {
  const block = element("div");
  for (const [at, piece] of pieces.entries()) {
    const index = start + at;
    const made = chip(piece, index);
    if (lit && lit.start <= index && index < lit.end) made.classList.add("lit");
    block.append(made, document.createElement(breaks.includes(index) ? "br" : "wbr"));
  }
  return block;
}

/** @param {Summary} summary */
function drawCounts({ tokens, padding, rows, row, all_tokens }) {
  const count = byId("token-count");
  count.dataset.count = String(tokens);
  count.textContent = counted(tokens, "token");
  const notes = [
    padding && `${grouped(padding)} of them padding`,
    rows > 1 && `${grouped(all_tokens)} in all lines`,
  ];
  byId("token-notes").textContent = notes.filter(Boolean).join(" · ");
  const line = byId("line", HTMLInputElement);
  line.max = String(rows);
  line.value = String(row + 1);
  byId("line-count").textContent = `of ${grouped(rows)}`;
  byId("line-field").hidden = rows === 1;
}

/** @param {Pointed | null} at */
function drawDetail(at) {
  byId("token-hint").hidden = at !== null;
  if (!at) return byId("token-detail").replaceChildren();
  const { piece, source, start, end } = at;
  const text = source?.sequence ? "second text" : "text";
  const from = source
    ? `${text} ${source.span.join("–")}`
    : piece.kind === "padding"
      ? "padding"
      : "template";
  const where = end - start > 1 ? `positions ${start}–${end - 1}` : `position ${start}`;
  byId("token-detail").replaceChildren(
    element("code", { dir: "ltr" }, JSON.stringify(piece.token.slice(0, 60)).slice(1, -1)),
    ` id ${piece.id} · ${where} · ${from}`,
  );
}
