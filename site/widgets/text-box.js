// The text box: a CodeMirror editor, which lays out only what is in view of however long a text.
// A site built without npm has text-area.js in this file's place.

import {
  Decoration,
  EditorSelection,
  EditorState,
  EditorView,
  highlightSpecialChars,
  history,
  historyKeymap,
  keymap,
  placeholder,
  standardKeymap,
  Transaction,
} from "../libraries/codemirror.js";
import { LONGEST_TEXT } from "../sources/text-file.js";
import { element } from "./dom.js";
import { exactLineEnds } from "./text-line-ends.js";
import { Spotlight } from "./text-spotlight.js";

// The page's style sheets do not reach into the editor, but their variables do.
const THEME = EditorView.theme({
  "&": { position: "absolute !important", inset: "0" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { overflow: "auto", font: "var(--editor-font, 0.9375rem / 1.75 var(--sans))" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--ink) !important" },
  ".cm-line": { padding: "0 10px" },
  ".cm-placeholder, .cm-specialChar": { color: "var(--muted) !important" },
  ".lit-box": { borderRadius: "3px", background: "var(--lit)", outline: "1px solid var(--lit)" },
  "@media (pointer: coarse)": { ".cm-scroller": { fontSize: "1rem" } },
});

// Each line runs in the direction of its own script.
const AUTO_DIRECTION = Decoration.line({ attributes: { dir: "auto" } });
const LINE_DIRECTIONS = [
  EditorView.perLineTextDirection.of(true),
  EditorView.decorations.of(({ viewportLineBlocks }) =>
    Decoration.set(viewportLineBlocks.map(({ from }) => AUTO_DIRECTION.range(from))),
  ),
];

/** Offsets are in UTF-16 units of the whole text. */
export class TextBox {
  /** The user has changed the text. @type {(text: string) => void} */
  onEdit = () => {};
  /** An edit was refused, since the text would have passed the page's limit. */
  onTooLong = () => {};
  /** @type {(offset: number | null, byCaret: boolean) => void} */
  onPoint = () => {};
  #text;
  #view;
  #extensions;
  #spotlight = new Spotlight();

  /** @param {HTMLTextAreaElement} area It has taken the typing so far, and now gives way. */
  constructor(area) {
    this.#text = area.value;
    this.#extensions = [
      THEME,
      LINE_DIRECTIONS,
      exactLineEnds,
      this.#spotlight.extension,
      this.#listeners(),
      history(),
      keymap.of([...standardKeymap, ...historyKeymap]),
      highlightSpecialChars(),
      placeholder(area.placeholder),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({
        "data-testid": area.id,
        "aria-label": labelOf(area),
        tabindex: "0",
      }),
    ];
    const focused = document.activeElement === area;
    const selection = EditorSelection.single(area.selectionStart, area.selectionEnd);
    // The page's policy forbids a <style>. In a shadow root, CodeMirror has no need of one.
    const host = element("div", { id: area.id });
    const root = host.attachShadow({ mode: "open", delegatesFocus: true });
    area.replaceWith(host);
    this.#view = new EditorView({ state: this.#freshState(selection), parent: root, root });
    // Scripts that drive the page read the text here, as the element holds only what is in view.
    Object.assign(host, { view: this.#view });
    host.addEventListener("drop", (event) => passFilesOn(event, host), { capture: true });
    if (focused) this.#view.focus();
  }

  get text() {
    return this.#text;
  }

  /** Another text starts with nothing to undo. */
  set text(text) {
    if (text === this.#text) return;
    const before = this.#text;
    this.#text = text;
    if (text === before.toWellFormed()) this.#mend(before);
    else this.clearHistory();
  }

  /** Leave nothing that Undo could bring back. */
  clearHistory() {
    const { hasFocus } = this.#view;
    this.#view.setState(this.#freshState());
    this.#view.scrollDOM.scrollTop = 0;
    if (hasFocus) this.#view.focus();
  }

  /**
   * Mark a span. Neither the caret, the focus nor the page moves.
   * @param {[number, number] | null} span
   * @param {boolean} reveal Whether to scroll the box to it.
   */
  light(span, reveal) {
    this.#spotlight.show(this.#view, span, reveal);
  }

  /** @param {EditorSelection} [selection] */
  #freshState(selection) {
    return EditorState.create({ doc: this.#text, selection, extensions: this.#extensions });
  }

  /**
   * Replace lone surrogates where they stand, so that the caret and the history stay.
   * @param {string} before
   */
  #mend(before) {
    const changes = Array.from(before.matchAll(/\p{Surrogate}/gu), ({ index }) => {
      return { from: index, to: index + 1, insert: "\ufffd" };
    });
    const { selection } = this.#view.state;
    this.#view.dispatch({ changes, selection, annotations: Transaction.addToHistory.of(false) });
  }

  #listeners() {
    return [
      EditorState.transactionFilter.of((transaction) => {
        if (transaction.newDoc.length <= LONGEST_TEXT) return transaction;
        this.onTooLong();
        return [];
      }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        const text = docChanged ? state.doc.toString() : this.#text;
        if (text === this.#text) return;
        this.#text = text;
        this.onEdit(text);
      }),
      EditorView.domEventObservers({
        pointermove: (event) => {
          if (!event.buttons) this.onPoint(this.#characterAt(event), false);
        },
        pointerleave: () => this.onPoint(null, false),
        click: () => this.#pointAtCaret(),
        keyup: ({ key }) => {
          if (/^(Arrow|Home|End|Page)/.test(key)) this.#pointAtCaret();
        },
      }),
    ];
  }

  /** @param {PointerEvent} event */
  #characterAt({ clientX: x, clientY: y }) {
    const caret = this.#view.posAtCoords({ x, y });
    if (caret === null) return null;
    /** @param {number} at */
    const isUnderPointer = (at) => {
      const box = at >= 0 && this.#view.coordsForChar(at);
      return box && box.left <= x && x <= box.right && box.top - 4 <= y && y <= box.bottom + 4;
    };
    return [caret, caret - 1].find(isUnderPointer) ?? null;
  }

  #pointAtCaret() {
    const at = Math.min(this.#view.state.selection.main.head, this.#text.length - 1);
    this.onPoint(at < 0 ? null : at, true);
  }
}

/**
 * An id does not reach into a shadow root, so the label's words are copied.
 * @param {HTMLTextAreaElement} area
 */
function labelOf(area) {
  const heading = document.getElementById(area.getAttribute("aria-labelledby") ?? "");
  return (heading ?? area.labels[0])?.textContent ?? area.ariaLabel ?? "";
}

/**
 * CodeMirror would insert a dropped file as text, but it may be a tokenizer: the page decides.
 * @param {DragEvent} event
 * @param {HTMLElement} host
 */
function passFilesOn(event, host) {
  const { dataTransfer } = event;
  if (event.composedPath()[0] === host || !dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  host.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}
