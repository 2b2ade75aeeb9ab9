// What the editor uses of CodeMirror. `tokweb site` puts a bundle in this file's place.
export { history, historyKeymap, standardKeymap } from "@codemirror/commands";
export { EditorSelection, EditorState, Transaction } from "@codemirror/state";
export {
  Decoration,
  Direction,
  EditorView,
  highlightSpecialChars,
  keymap,
  layer,
  placeholder,
  RectangleMarker,
} from "@codemirror/view";
