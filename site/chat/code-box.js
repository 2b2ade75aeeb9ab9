import { element } from "../widgets/dom.js";
import { filePicker } from "../widgets/file-input.js";
import { TextBox } from "../widgets/text-box.js";

/**
 * An editor for JSON or Jinja. `onEdit` is left to the caller.
 * @param {string} id
 * @param {string} label
 */
export function codeBox(id, label) {
  const area = element("textarea", { id, "aria-label": label, spellcheck: "false" });
  const view = element("div", { class: "text-box code grows" }, area);
  return { view, box: new TextBox(area) };
}

/**
 * A button that opens one file.
 * @param {string} id
 * @param {string} label
 * @param {(file: File) => void} listener
 */
export function fileButton(id, label, listener) {
  const input = filePicker(id, ([file]) => file && listener(file));
  input.multiple = false;
  return element("label", { class: "button quiet" }, label, input);
}
