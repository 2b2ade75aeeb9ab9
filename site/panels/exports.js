/** @import { Workbench } from "../state/workbench.js" */
import { writeFragment } from "../state/share-link.js";
import { byId, element } from "../widgets/dom.js";
import { showNotice } from "./messages.js";

const CONFIRM_MILLISECONDS = 1500;
const DOWNLOAD_MILLISECONDS = 60_000;

/**
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

/**
 * Where the browser refuses the clipboard, as it does over plain HTTP, the user copies by hand.
 * @param {string} text
 * @param {HTMLElement} trigger
 */
async function copy(text, trigger) {
  try {
    await navigator.clipboard.writeText(text);
    trigger.classList.add("confirmed");
    byId("announcer").textContent = "Copied.";
    setTimeout(() => {
      trigger.classList.remove("confirmed");
      byId("announcer").textContent = "";
    }, CONFIRM_MILLISECONDS);
  } catch {
    const extra = element("input", { readonly: "", value: text, "aria-label": "Text to copy" });
    showNotice("copy", "The browser would not copy it. Copy it from here:", { extra });
    extra.focus();
    extra.select();
  }
}

/** @param {Workbench} bench */
export function mountExports(bench) {
  /**
   * @param {string} id
   * @param {(trigger: HTMLElement) => Promise<void>} act
   */
  const onClick = (id, act) => {
    byId(id).addEventListener("click", () => bench.loaded && bench.track(act(byId(id))));
  };
  /**
   * @param {"ids" | "result"} what
   * @returns {Promise<Blob | null>}
   */
  const exported = (what) => {
    const args = { what, tokenizer: bench.loaded?.source.name };
    return bench.engine.request("export", args, { keep: true, guest: true, label: "Exporting" });
  };

  onClick("copy-ids", async (trigger) => {
    const ids = await exported("ids");
    if (ids) await copy(await ids.text(), trigger);
  });
  onClick("download", async () => {
    const result = await exported("result");
    if (result) download("tokweb-result.json", result);
  });
  onClick("share", async (trigger) => {
    if (!bench.loaded) return;
    history.replaceState(null, "", writeFragment(bench.inputs, bench.loaded.source));
    await copy(location.href, trigger);
  });
}
