// The text box of a site built without npm, where this file takes the place of text-box.js.
// Chat mode has one for each message, as there can be hundreds.

import { LONGEST_TEXT } from "../sources/text-file.js";
import { sharedEnds } from "./difference.js";

/** A change to the real text. @typedef {{from: number, to: number, insert: string}} Edit */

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
  /** What Undo and Redo must do to the real text, the next one last. @type {Edit[]} */
  #done = [];
  /** @type {Edit[]} */
  #undone = [];
  /** The last paste, with the clipboard's own line ends. @type {Edit | null} */
  #paste = null;

  /** @param {HTMLTextAreaElement} area */
  constructor(area) {
    this.#area = area;
    this.#text = area.value;
    if (area.id) area.dataset.testid = area.id;
    area.addEventListener("input", (event) => this.#carryOver(Reflect.get(event, "inputType")));
    area.addEventListener("paste", ({ clipboardData }) => {
      const [from, to] = [this.#toReal(area.selectionStart), this.#toReal(area.selectionEnd)];
      this.#paste = { from, to, insert: clipboardData?.getData("text/plain") ?? "" };
    });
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
    [this.#done, this.#undone] = [[], []];
  }

  light() {}

  /** @param {string} kind The event's `inputType`. */
  #carryOver(kind) {
    const now = this.#area.value;
    if (kind === "historyUndo") this.#retrace(this.#done, this.#undone, now);
    else if (kind === "historyRedo") this.#retrace(this.#undone, this.#done, now);
    if (asShown(this.#text) !== now) {
      const edit = (kind === "insertFromPaste" && this.#paste) || this.#editTo(now, kind);
      if (this.#text.length - (edit.to - edit.from) + edit.insert.length > LONGEST_TEXT) {
        this.clearHistory();
        return this.onTooLong();
      }
      this.#done.push(this.#apply(edit));
      this.#undone = [];
    }
    // An LF that lands after a lone CR makes one line end of two.
    if (asShown(this.#text) !== now) this.clearHistory();
    this.onEdit(this.#text);
  }

  /**
   * Enter makes a CRLF in a text that has one.
   * @param {string} now
   * @param {string} kind
   * @returns {Edit}
   */
  #editTo(now, kind) {
    const was = asShown(this.#text);
    const { head, tail } = sharedEnds(was, now, was.length, now.length - this.#area.selectionEnd);
    const crlf = kind === "insertLineBreak" && this.#text.includes("\r\n");
    const insert = now.slice(head, now.length - tail).replace("\n", crlf ? "\r\n" : "\n");
    return { from: this.#toReal(head), to: this.#toReal(was.length - tail), insert };
  }

  /**
   * One Undo may take back several edits, so they are applied until the text is what is shown.
   * @param {Edit[]} edits
   * @param {Edit[]} opposites
   * @param {string} now
   */
  #retrace(edits, opposites, now) {
    for (let edit = edits.pop(); edit; edit = edits.pop()) {
      opposites.push(this.#apply(edit));
      if (asShown(this.#text) === now) return;
    }
  }

  /**
   * @param {Edit} edit
   * @returns {Edit} The one that takes it back.
   */
  #apply({ from, to, insert }) {
    const removed = this.#text.slice(from, to);
    this.#text = this.#text.slice(0, from) + insert + this.#text.slice(to);
    return { from, to: from + insert.length, insert: removed };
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
