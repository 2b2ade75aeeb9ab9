/** @import { Piece } from "../requests.js" */
import { chip } from "./chips.js";
import { element } from "./dom.js";

const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** @typedef {"ltr" | "rtl" | "digits" | null} Direction */

/**
 * @param {Piece} piece
 * @returns {Direction}
 */
function directionOf({ kind, parts }) {
  const text = kind === "text" ? parts.filter((part) => typeof part === "string").join("") : "";
  if (/\p{L}/u.test(text)) return RIGHT_TO_LEFT.test(text) ? "rtl" : "ltr";
  return /\p{Nd}/u.test(text) ? "digits" : null;
}

/**
 * One line of chips in reading order. The browser's own ordering would tear apart a chip that
 * holds a space and a word, so stretches that run against the line are grouped here.
 * @param {Piece[]} pieces
 * @param {number} start The index of the first.
 */
export function chipLine(pieces, start) {
  const directions = pieces.map(directionOf);
  const dir = directions.find((each) => each === "ltr" || each === "rtl") ?? "ltr";
  const line = element("div", { dir });
  /** @type {HTMLElement | null} */
  let stretch = null;
  /** Chips with no direction join a stretch only if it goes on after them. @type {Node[]} */
  let undecided = [];
  for (const [at, piece] of pieces.entries()) {
    const direction = directions[at] === "digits" && dir === "rtl" ? "ltr" : directions[at];
    const nodes = [chip(piece, start + at), element("wbr")];
    if (direction !== "ltr" && direction !== "rtl") {
      undecided.push(...nodes);
      continue;
    }
    if (direction === dir) stretch = null;
    (stretch ?? line).append(...undecided);
    undecided = [];
    if (direction !== dir) stretch ??= line.appendChild(element("span", { dir: direction }));
    (stretch ?? line).append(...nodes);
  }
  line.append(...undecided);
  return line;
}
