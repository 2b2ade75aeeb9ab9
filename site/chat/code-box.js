import { element } from "../widgets/dom.js";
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
