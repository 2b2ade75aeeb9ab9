/** @import { Overview, Pointed, TokenBlock } from "../requests.js" */
/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { chipLine } from "../widgets/chip-line.js";
import { counted, grouped } from "../widgets/counts.js";
import { byId, element } from "../widgets/dom.js";
import { scrollWithin } from "../widgets/text-marks.js";
import { bySpeaker, turnRow } from "../widgets/turn-marks.js";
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

/**
 * @param {Workbench} bench
 * @param {Pointer} pointer
 */
export function mountTokens(bench, pointer) {
  const view = byId("tokens");
  /** @type {Overview | null} */
  let latest = null;
  let count = 0;
  let cursor = -1;
  /** @type {VirtualList<TokenBlock>} */
  const list = new VirtualList(view, {
    load: async (start, end) => {
      bench.blocksInView = { size: BLOCK, start, end };
      if (latest?.in_view?.start === start && latest.in_view.end === end) return latest.blocks;
      return bench.view("token_blocks", { row: bench.row, ...bench.blocksInView });
    },
    draw: (block) => drawBlock(block, pointer.current),
    itemHeight: 220,
    wholeUpTo: 4,
    reuse: true,
  });

  bench.encoded.on((overview) => {
    latest = overview;
    count = overview.tokens;
    drawCounts(overview);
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
    light(view, at);
    drawDetail(at);
    if (!at || !reveal) return;
    if (!view.querySelector(".lit")) await list.reveal(at.start / BLOCK);
    const first = view.querySelector(".lit");
    if (first) scrollWithin(view, first);
  });

  const line = byId("line", HTMLInputElement);
  line.addEventListener("input", () => {
    if (line.validity.valid && line.value) bench.showRow(line.valueAsNumber - 1);
  });
}

/**
 * @param {TokenBlock} block
 * @param {Pointed | null} lit
 */
function drawBlock({ start, pieces, breaks, marks }, lit) {
  /**
   * @param {number} from
   * @param {number} to
   */
  function lines(from, to) {
    const ends = breaks.map((index) => index + 1 - start).filter((end) => from < end && end < to);
    return [...ends, to].flatMap((end, at) => {
      const first = ends[at - 1] ?? from;
      return first < end ? chipLine(pieces.slice(first, end), start + first) : [];
    });
  }

  const block = element("div");
  let done = 0;
  for (const { speaker, items } of bySpeaker(marks, (mark) => mark)) {
    block.append(turnRow(speaker, ...lines(done, done + items.length)));
    done += items.length;
  }
  // Plain text has no turns.
  block.append(...lines(done, pieces.length));
  for (const [at, { trained }] of marks.entries()) {
    if (trained) block.querySelector(`[data-index="${start + at}"]`)?.classList.add("trained");
  }
  light(block, lit);
  return block;
}

/**
 * @param {Element} within
 * @param {Pointed | null} at
 */
function light(within, at) {
  for (const lit of within.querySelectorAll(".lit")) lit.classList.remove("lit");
  if (!at) return;
  for (let index = at.start; index < at.end; index++) {
    within.querySelector(`[data-index="${index}"]`)?.classList.add("lit");
  }
}

/** @param {Overview} overview */
function drawCounts({ tokens, padding, trained, rows, row, all_tokens }) {
  const count = byId("token-count");
  count.dataset.count = String(tokens);
  count.textContent = counted(tokens, "token");
  const notes = [
    trained !== null && `${grouped(trained)} trained`,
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
