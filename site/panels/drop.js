/** @import { Workbench } from "../state/workbench.js" */
import { droppedFiles, isText } from "../sources/dropped.js";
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
    bench.track(route(droppedFiles(dataTransfer), target === byId("pair") ? "pair" : "text"));
  });

  /**
   * @param {Promise<File[]>} dropping
   * @param {"text" | "pair"} box
   */
  async function route(dropping, box) {
    const files = await dropping;
    if (files[0] && (await isText(files))) await openText(bench, files[0], box);
    else await openFiles(bench, files);
  }
}
