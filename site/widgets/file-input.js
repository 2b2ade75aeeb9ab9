import { element } from "./dom.js";

/**
 * Also covers files picked before the page's modules had loaded, and the same file picked twice.
 * @param {HTMLInputElement} input
 * @param {(files: File[]) => void} listener
 */
export function onPick(input, listener) {
  const take = () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) listener(files);
  };
  input.addEventListener("change", take);
  take();
}

/**
 * An unseen input for one or more files, to go inside a label that looks like a button.
 * @param {string} id
 * @param {(files: File[]) => void} listener
 */
export function filePicker(id, listener) {
  const input = element("input", { id, "data-testid": id, type: "file", class: "visually-hidden" });
  input.multiple = true;
  onPick(input, listener);
  return input;
}
