// A tokenizer gives CRLF other ids than LF, so the editor keeps every CR as a character, and yet
// lets a CRLF feel like the one line end that it is.

import {
  Direction,
  EditorSelection,
  EditorState,
  EditorView,
  keymap,
  Transaction,
} from "../libraries/codemirror.js";

/** @typedef {EditorState["doc"]} Doc */

/**
 * @param {Doc} doc
 * @param {number} at
 */
function splitsCrlf(doc, at) {
  return at > 0 && doc.sliceString(at - 1, at + 1) === "\r\n";
}

/**
 * Enter makes the line end that the caret's line has, or on the last line the one before it.
 * @param {EditorView} view
 */
function insertLineEnd(view) {
  const { doc, selection } = view.state;
  const line = doc.lineAt(selection.main.from);
  const lineFeed = line.to < doc.length ? line.to : line.from - 1;
  const change = view.state.replaceSelection(splitsCrlf(doc, lineFeed) ? "\r\n" : "\n");
  view.dispatch(change, { scrollIntoView: true, userEvent: "input" });
  return true;
}

/**
 * The arrow key that leads on in text of `direction` steps over a whole CRLF.
 * @param {string} key
 * @param {Direction} direction
 */
function stepOverCrlf(key, direction) {
  /** @param {boolean} extend */
  const step = (extend) => (/** @type {EditorView} */ view) => {
    const { anchor, head, empty } = view.state.selection.main;
    const applies = (empty || extend) && view.textDirectionAt(head) === direction;
    if (!applies || !splitsCrlf(view.state.doc, head + 1)) return false;
    const selection = EditorSelection.single(extend ? anchor : head + 2, head + 2);
    view.dispatch({ selection, scrollIntoView: true, userEvent: "select" });
    return true;
  };
  return { key, run: step(false), shift: step(true) };
}

/**
 * Deleting half of a CRLF deletes the other half too.
 * @param {Transaction} transaction
 */
function deleteWholeCrlf(transaction) {
  if (!transaction.isUserEvent("delete")) return transaction;
  const { doc } = transaction.startState;
  /** @type {{from: number, to: number}[]} */
  const changes = [];
  transaction.changes.iterChangedRanges((from, to) => {
    if (splitsCrlf(doc, from)) changes.push({ from: from - 1, to: from });
    if (splitsCrlf(doc, to)) changes.push({ from: to, to: to + 1 });
  });
  return changes.length ? [transaction, { changes }] : transaction;
}

/**
 * The caret never rests between a CR and its LF, where typing would part them.
 * @param {Transaction} transaction
 */
function keepCaretOutOfCrlf(transaction) {
  const { anchor, head } = transaction.newSelection.main;
  /** @param {number} at */
  const outside = (at) => (splitsCrlf(transaction.newDoc, at) ? at - 1 : at);
  if (outside(anchor) === anchor && outside(head) === head) return transaction;
  const { goalColumn } = transaction.newSelection.main;
  const range = EditorSelection.range(outside(anchor), outside(head), goalColumn);
  return [transaction, { selection: EditorSelection.create([range]), sequential: true }];
}

/**
 * Text that arrives whole, as from dictation, is taken as it is. The browser would lay
 * out all of it, however long, for the editor to read back.
 * @param {InputEvent} event
 * @param {EditorView} view
 */
function insertAsGiven(event, view) {
  const [range] = event.getTargetRanges();
  const insert = event.inputType === "insertText" && event.cancelable ? (event.data ?? "") : "";
  if (insert.length < 2 || !range) return false;
  const from = view.posAtDOM(range.startContainer, range.startOffset);
  const to = view.posAtDOM(range.endContainer, range.endOffset);
  // Of a long selection the page holds only a part, so the editor's own is the one to trust.
  const { main } = view.state.selection;
  const replaced = main.from <= from && to <= main.to ? main : { from, to };
  view.dispatch({
    changes: { from: replaced.from, to: replaced.to, insert },
    selection: { anchor: replaced.from + insert.length },
    annotations: Transaction.userEvent.of("input.type"),
    scrollIntoView: true,
  });
  return true;
}

export const exactLineEnds = [
  EditorState.lineSeparator.of("\n"),
  // Filters run from the last to the first.
  EditorState.transactionFilter.of(keepCaretOutOfCrlf),
  EditorState.transactionFilter.of(deleteWholeCrlf),
  EditorView.domEventHandlers({ beforeinput: insertAsGiven }),
  keymap.of([
    { key: "Enter", run: insertLineEnd, shift: insertLineEnd },
    stepOverCrlf("ArrowRight", Direction.LTR),
    stepOverCrlf("ArrowLeft", Direction.RTL),
  ]),
];
