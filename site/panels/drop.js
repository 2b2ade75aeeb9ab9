/** @import { Workbench } from "../state/workbench.js" */
import { droppedFiles, textAmong } from "../sources/dropped.js";
import { byId } from "../widgets/dom.js";
import { openText } from "./text.js";
import { openFiles } from "./tokenizer.js";

/**
 * The whole page takes drops. What a file is decides where it goes.
 * @param {Workbench} bench
 */
export function mountDrop(bench) {
  const veil = byId("drop-veil");
  let depth = 0;
  let routed = Promise.resolve();
  /** @param {DragEvent} event */
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files") ?? false;
  /** @param {number} now */
  const setDepth = (now) => {
    depth = Math.max(0, now);
    veil.hidden = depth === 0;
  };

  addEventListener("dragenter", (event) => hasFiles(event) && setDepth(depth + 1));
  addEventListener("dragleave", (event) => hasFiles(event) && setDepth(depth - 1));
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", () => setDepth(0), { capture: true });
  addEventListener("drop", (event) => {
    const { dataTransfer, target } = event;
    if (event.defaultPrevented || !dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    const box = target === byId("pair") ? "pair" : "text";
    routed = bench.track(route(droppedFiles(dataTransfer), box));
  });

  /**
   * @param {Promise<File[]>} dropping
   * @param {"text" | "pair"} box
   */
  async function route(dropping, box) {
    // A folder is slow to list, and must not overtake the drop after it.
    const [files] = await Promise.all([dropping, routed]);
    const text = await textAmong(files);
    const others = files.filter((file) => file !== text);
    if (text) await openText(bench, text, box);
    if (!text || others.length > 0) openFiles(bench, others);
  }
}
