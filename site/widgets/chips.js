/** @import { Piece } from "../requests.js" */
import { element } from "./dom.js";

const COLOURS = 6;
// Joiners and variation selectors shape their neighbours, so they are named only when alone.
const INVISIBLE = /((?![\u200c\u200d])[\p{Z}\p{Cc}\p{Cf}])/u;
const ONLY_SHAPING = /^(?:\u200c|\u200d|\p{Variation_Selector})+$/u;
/** @type {Record<string, string>} */
const GLYPHS = { "\n": "↵", "\t": "→", "\r": "CR" };

/**
 * A token as a coloured chip. Neighbours differ in colour when their indexes do.
 * @param {Piece} piece
 * @param {number} index
 */
export function chip(piece, index) {
  const made = document.createElement("span");
  made.className = `chip ${piece.kind === "text" ? `c${index % COLOURS}` : piece.kind}`;
  made.dataset.index = String(index);
  for (const part of piece.parts) {
    if (typeof part === "string") made.append(...visible(part));
    else made.append(element("span", { class: "byte" }, hex(part, 2)));
  }
  return made;
}

/**
 * Text with its whitespace and control characters made visible.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function visible(text) {
  if (ONLY_SHAPING.test(text)) return [...text].map(named);
  const runs = text.split(INVISIBLE).map((run, at) => (at % 2 ? named(run) : run));
  return runs.filter((run) => run !== "");
}

/** @param {string} character */
function named(character) {
  const made = document.createElement("span");
  if (character === " ") {
    made.className = "space";
    made.textContent = " ";
  } else {
    const label = GLYPHS[character] ?? `U+${hex(character.codePointAt(0) ?? 0, 4)}`;
    made.className = label.length === 1 ? "glyph" : "byte";
    made.textContent = label;
  }
  return made;
}

/**
 * @param {number} value
 * @param {number} digits
 */
function hex(value, digits) {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}
