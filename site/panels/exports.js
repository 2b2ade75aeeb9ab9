/** @import { Workbench } from "../state/workbench.js" */
import { shareLink } from "../state/address.js";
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
 * Call this within the click. WebKit forgets the click across an `await`, so text that is still on
 * its way is handed to the clipboard as a promise. Where the browser refuses the clipboard, as it
 * does over plain HTTP, the user copies by hand.
 * @param {string | Promise<string | null>} content Null if there is nothing to copy after all.
 * @param {HTMLElement} trigger
 */
export async function copy(content, trigger) {
  const [written] = await Promise.allSettled([writeToClipboard(content)]);
  const text = await content;
  if (text === null) return;
  if (written.status === "fulfilled") {
    trigger.classList.add("confirmed");
    byId("announcer").textContent = "Copied.";
    setTimeout(() => {
      trigger.classList.remove("confirmed");
      byId("announcer").textContent = "";
    }, CONFIRM_MILLISECONDS);
  } else {
    const extra = element("input", { readonly: "", value: text, "aria-label": "Text to copy" });
    showNotice("copy", "The browser would not copy it. Copy it from here:", { extra });
    extra.focus();
    extra.select();
  }
}

/** @param {string | Promise<string | null>} content */
async function writeToClipboard(content) {
  if (typeof content === "string") return navigator.clipboard.writeText(content);
  const blob = content.then((text) => {
    if (text === null) throw new Error("There is nothing to copy.");
    return new Blob([text], { type: "text/plain" });
  });
  // `copy` reports a failure of the content itself, also where no clipboard waits for this.
  blob.catch(() => {});
  return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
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
  const options = { keep: true, guest: true, label: "Exporting" };

  onClick("copy-ids", (trigger) => {
    const ids = bench.engine
      .request("export.ids", {}, options)
      .then((blob) => blob?.text() ?? null);
    return copy(ids, trigger);
  });
  onClick("download", async () => {
    const tokenizer = bench.loaded?.source.name;
    const result = await bench.engine.request("export.result", { tokenizer }, options);
    if (result) download("tokweb-result.json", result);
  });
  onClick("share", async (trigger) => copy(shareLink(bench), trigger));
}
