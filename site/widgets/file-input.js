import { element } from "./dom.js";

/**
 * Calls `listener` for each pick, even one made before the page's modules had loaded. The input is
 * emptied each time, or picking the same file again would fire no event.
 * @param {HTMLInputElement} input
 * @param {(files: [File, ...File[]]) => void} listener
 */
export function onPick(input, listener) {
  const take = () => {
    const [first, ...others] = input.files ?? [];
    input.value = "";
    if (first) listener([first, ...others]);
  };
  input.addEventListener("change", take);
  take();
}

/**
 * A button that opens the browser's file picker.
 * @param {string} id Of its input.
 * @param {string} label
 * @param {(files: [File, ...File[]]) => void} listener
 * @param {{multiple?: boolean, quiet?: boolean}} [options]
 */
export function fileButton(id, label, listener, { multiple = false, quiet = false } = {}) {
  const input = element("input", { id, "data-testid": id, type: "file", class: "visually-hidden" });
  input.multiple = multiple;
  onPick(input, listener);
  return element("label", { class: quiet ? "button quiet" : "button" }, label, input);
}
