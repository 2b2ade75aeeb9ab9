import { byId } from "../widgets/dom.js";

/**
 * Forgetting reaches other tabs and has no Undo, so it asks first. A sandboxed frame may not use
 * `confirm`, hence the dialog.
 * @param {() => void} forget
 */
export function mountForget(forget) {
  const dialog = byId("forget-dialog", HTMLDialogElement);
  byId("forget").addEventListener("click", () => dialog.showModal());
  byId("forget-cancel").addEventListener("click", () => dialog.close());
  byId("forget-confirm").addEventListener("click", () => {
    dialog.close();
    forget();
  });
}
