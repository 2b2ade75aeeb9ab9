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
