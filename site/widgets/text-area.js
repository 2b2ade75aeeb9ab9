// The text box of a site built without npm, where this file takes the place of text-box.js.
// Chat mode has one for each message, as there can be hundreds.

import { LONGEST_TEXT } from "../sources/text-file.js";
import { sharedEnds } from "./difference.js";

/** @param {string} text */
const asShown = (text) => text.replace(/\r\n?/g, "\n");

/**
 * A plain textarea. It shows every line end as LF, so each edit is carried over to the real text,
 * whose other line ends stay as they are. It does not light up spans.
 */
export class TextBox {
  /** @type {(text: string) => void} */
  onEdit = () => {};
  onTooLong = () => {};
  /** @type {(offset: number | null, byCaret: boolean) => void} */
  onPoint = () => {};
  #area;
  #text;

  /** @param {HTMLTextAreaElement} area */
  constructor(area) {
    this.#area = area;
    this.#text = area.value;
    if (area.id) area.dataset.testid = area.id;
    area.addEventListener("input", () => this.#carryOver());
    area.addEventListener("click", () => this.#pointAtCaret());
  }

  get text() {
    return this.#text;
  }

  set text(text) {
    if (text === this.#text) return;
    this.#text = text;
    this.clearHistory();
  }

  clearHistory() {
    this.#area.value = this.#text;
  }

  light() {}

  #carryOver() {
    const [was, now] = [asShown(this.#text), this.#area.value];
    const { head, tail } = sharedEnds(was, now, was.length, now.length - this.#area.selectionEnd);
    const text =
      this.#text.slice(0, this.#toReal(head)) +
      now.slice(head, now.length - tail) +
      this.#text.slice(this.#toReal(was.length - tail));
    if (text.length > LONGEST_TEXT) {
      this.#area.value = was;
      this.onTooLong();
    } else {
      this.#text = text;
      // An LF that lands after a lone CR makes one line end of two.
      if (asShown(text) !== now) this.#area.value = text;
      this.onEdit(text);
    }
  }

  /** @param {number} shown */
  #toReal(shown) {
    let real = 0;
    for (let at = 0; at < shown; at++) real += this.#text.startsWith("\r\n", real) ? 2 : 1;
    return real;
  }

  #pointAtCaret() {
    const at = Math.min(this.#toReal(this.#area.selectionStart), this.#text.length - 1);
    this.onPoint(at < 0 ? null : at, true);
  }
}
