/** @import { GridLine, GridShape, Overview } from "../requests.js" */
/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { chip } from "../widgets/chips.js";
import { counted, grouped } from "../widgets/counts.js";
import { button, byId, element } from "../widgets/dom.js";

// In pixels, as in style/grid.css.
const CELL = 64;
const LABELS = 84;
const HEAD = 24;
const ROW = 96;
const TOUCH_ROW = 112;
const FOR_TOUCH = matchMedia("(pointer: coarse), (max-width: 520px)");
const LABELS_ROW = 22;
const IGNORED_LABEL = "-100";
const MOST_ROWS = 3;
const LARGEST = 4_000_000;

/**
 * The table stays put while its box scrolls, and takes the cells that the scrollbars point to.
 * @param {Workbench} bench
 * @param {Pointer} pointer
 */
export function mountGrid(bench, pointer) {
  const view = byId("grid");
  const track = byId("grid-track");
  const table = byId("grid-table");
  let size = { lines: 0, columns: 0 };
  let batch = false;
  let hasLabels = false;
  let width = 0;
  let asked = "";
  let chosen = 0;
  let settings = bench.inputs.settings;

  const scrollRange = () => Math.max(1, view.scrollHeight - view.clientHeight);
  const lastTop = () => Math.max(0, size.lines - MOST_ROWS);
  const topLine = () => Math.round((view.scrollTop / scrollRange()) * lastTop());

  async function draw() {
    const across = Math.max(1, Math.floor((width - LABELS) / CELL));
    const sideways = view.scrollLeft / Math.max(1, view.scrollWidth - view.clientWidth);
    const left = Math.round(sideways * Math.max(0, size.columns - across));
    const top = topLine();
    const right = Math.min(size.columns, left + across + 1);
    const args = { row: bench.row, left, right, top, bottom: top + MOST_ROWS };
    // Against the last request and not the last drawing, since a reply may be on its way.
    const request = JSON.stringify(args);
    if (size.lines === 0 || request === asked) return;
    asked = request;
    const rows = await bench.view("grid_lines", args);
    if (!rows) {
      if (asked === request) asked = "";
      return;
    }
    const positions = Array.from({ length: right - left }, (_, at) => {
      return element("th", { scope: "col" }, String(left + at));
    });
    const focused = table.querySelector("button:focus")?.getAttribute("data-row");
    table.replaceChildren(
      element(
        "thead",
        {},
        element("tr", {}, element("th", { scope: "col" }, "position"), ...positions),
      ),
      ...rows.map((row) => drawRow(bench, row, left, batch)),
    );
    if (focused) {
      const again = table.querySelector(`button[data-row="${focused}"]`);
      (again instanceof HTMLElement ? again : view).focus({ preventScroll: true });
    }
  }

  /**
   * When another line is chosen, scroll to it unless it is in view.
   * @param {Overview} overview
   */
  function showChosen({ row }) {
    if (row === chosen) return;
    chosen = row;
    const top = topLine();
    if (row < top || row >= top + MOST_ROWS) {
      view.scrollTop = (row / Math.max(1, lastTop())) * scrollRange();
    }
  }

  /**
   * When the settings change, scroll to where the text meets its padding.
   * @param {Overview} overview
   */
  function showPadding({ tokens, padding }) {
    if (settings === bench.inputs.settings) return;
    settings = bench.inputs.settings;
    const edge = settings.pad_side === "left" ? padding : tokens - padding;
    const across = (width - LABELS) / CELL;
    const fraction = padding ? (edge - across / 2) / Math.max(1, size.columns - across) : 0;
    view.scrollLeft = fraction * (view.scrollWidth - view.clientWidth);
  }

  function setHeights() {
    const height = (FOR_TOUCH.matches ? TOUCH_ROW : ROW) + (hasLabels ? LABELS_ROW : 0);
    track.style.height = `${Math.min(LARGEST, HEAD + size.lines * height)}px`;
    byId("grid-frame").style.height = `${HEAD + Math.min(MOST_ROWS, size.lines) * height}px`;
  }

  FOR_TOUCH.addEventListener("change", setHeights);
  bench.painted.on(async (overview) => {
    const shape = await bench.view("grid_shape", { row: bench.row });
    if (!shape) return;
    [size, batch, asked] = [shape, overview.rows > 1, ""];
    track.style.width = `${Math.min(LARGEST, LABELS + shape.columns * CELL)}px`;
    hasLabels = overview.trained !== null;
    setHeights();
    byId("grid-shape").textContent = `${grouped(overview.rows)} × ${grouped(shape.columns)}`;
    drawLosses(shape, bench.inputs.mode === "text" && bench.inputs.pair !== null);
    if (overview.tokens - overview.padding > (bench.inputs.settings.max_length ?? Infinity)) {
      const message = "This row is over Max length, which is too short for the template’s tokens.";
      byId("cut").append(element("p", { class: "note warn" }, message));
    }
    showChosen(overview);
    showPadding(overview);
    await draw();
  });
  view.addEventListener("scroll", draw, { passive: true });
  new ResizeObserver(() => {
    width = view.clientWidth;
    byId("grid-frame").style.width = `${width}px`;
    draw();
  }).observe(view);

  view.addEventListener("pointermove", ({ target }) => {
    const cell = target instanceof Element ? target.closest(".chosen [data-position]") : null;
    pointer.move(
      cell instanceof HTMLElement ? { index: Number(cell.dataset.position) } : null,
      "grid",
    );
  });
  view.addEventListener("pointerleave", () => pointer.move(null, "grid"));
}

/**
 * @param {Workbench} bench
 * @param {GridLine} gridLine
 * @param {number} left
 * @param {boolean} batch
 */
function drawRow(bench, gridLine, left, batch) {
  const { row, window, lost, pieces, attention_mask, type_ids, labels } = gridLine;
  /**
   * @param {string} name
   * @param {Node | string} label
   * @param {(Node | string)[]} values
   */
  const line = (name, label, values) => {
    const cells = values.map((value, at) => {
      const attributes = {
        class: attention_mask[at] ? (value === IGNORED_LABEL ? "ignored" : "") : "padded",
        "data-position": `${left + at}`,
      };
      return element("td", attributes, value);
    });
    return element("tr", { class: name }, element("th", { scope: "row" }, label), ...cells);
  };
  /** @type {Node | string} */
  let title = window ? `overflow ${window}` : "token";
  if (batch && !window) {
    const choose = button(`line ${row + 1}`, () => bench.showRow(row));
    choose.dataset.row = String(row);
    choose.ariaCurrent = String(row === bench.row);
    title = choose;
  }
  return element(
    "tbody",
    { class: window ? "overflow" : row === bench.row ? "chosen" : "" },
    line(
      "chips",
      title,
      pieces.map((piece, at) => chip(piece, left + at)),
    ),
    line(
      "input-ids",
      lost && batch ? `id, ${lost} cut` : "id",
      pieces.map(({ id }) => String(id)),
    ),
    line("attention-mask", "attention", attention_mask.map(String)),
    line("type-ids", "type id", type_ids.map(String)),
    ...(labels ? [line("labels", "labels", labels.map(String))] : []),
  );
}

/**
 * @param {GridShape} shape
 * @param {boolean} paired
 */
function drawLosses({ losses, windows }, paired) {
  const lines = losses.map(({ sequence, tokens, excerpt }) => {
    const from = paired ? ` from the ${sequence ? "second" : "first"} text` : "";
    const lead = element("strong", {}, `${counted(tokens, "token")} cut${from}:`);
    return element("p", {}, lead, " ", element("del", { dir: "auto" }, excerpt));
  });
  if (losses.length && windows !== 0) {
    const overflow =
      windows === null
        ? "The overflow windows are too many to draw."
        : `The grid shows ${counted(windows, "overflow window")}.`;
    lines.push(element("p", { class: "muted" }, overflow));
  }
  byId("cut").replaceChildren(...lines);
}
