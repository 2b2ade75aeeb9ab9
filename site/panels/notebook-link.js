import { FRAMED } from "../state/storage/browser-tab.js";
import { byId, element } from "../widgets/dom.js";
import { showNotice } from "./messages.js";

/** @param {string} address */
export function mountNotebookLink(address) {
  const link = byId("notebook", HTMLAnchorElement);
  link.href = address;
  link.hidden = false;
  if (FRAMED) link.addEventListener("click", (event) => openOutsideFrame(event, link.href));
}

/**
 * JupyterLite never starts where storage is blocked, as it often is in a frame, and it would take
 * the place of the page. A sandbox may refuse a new tab too, so the address is the last resort.
 * @param {Event} click
 * @param {string} address
 */
function openOutsideFrame(click, address) {
  click.preventDefault();
  if (open(address)) return;
  const extra = element("input", {
    readonly: "",
    value: address,
    "aria-label": "The notebook’s address",
  });
  showNotice("notebook", "The notebook needs a tab of its own. Open this address in one:", {
    extra,
  });
  extra.focus();
  extra.select();
}
