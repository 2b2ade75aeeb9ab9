/** @import { Workbench } from "../state/workbench.js" */
import { droppedFiles } from "../sources/dropped.js";
import { kindOf } from "../sources/file-kinds.js";
import { byId } from "../widgets/dom.js";
import { openChatFile } from "./mode.js";
import { openText } from "./text.js";
import { openFiles } from "./tokenizer.js";

/**
 * The whole page takes drops. What a file is decides where it goes.
 * @param {Workbench} bench
 * @param {(files: File[]) => Promise<boolean>} openData False if no tab takes data sets.
 */
export function mountDrop(bench, openData) {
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
    const box = target instanceof Node && byId("pair-field").contains(target) ? "pair" : "text";
    const onData = target instanceof Element && target.closest("#panel-data") !== null;
    routed = bench.track(route(droppedFiles(dataTransfer), box, onData));
  });

  /**
   * @param {Promise<File[]>} dropping
   * @param {"text" | "pair"} box
   * @param {boolean} onData On the Data tab, plain text is a data set too.
   */
  async function route(dropping, box, onData) {
    // A folder is slow to list, and must not overtake the drop after it.
    const [files] = await Promise.all([dropping, routed]);
    if (files[0] && files.length === 1 && (await openChatFile(bench, files[0]))) return;
    const found = await Promise.all(files.map(kindOf));
    const kinds = found.map((kind) => (onData && kind === "text" ? "data" : kind));
    const data = files.filter((_, at) => kinds[at] === "data");
    // Among other files, only a lone .txt is the text: a README is not.
    const [only, ...more] = files.filter((_, at) => kinds[at] === "text");
    const text = only && !more.length && (files.length === 1 || /\.txt$/i.test(only.name)) && only;
    const others = files.filter((file) => file !== text && !data.includes(file));

    if (text) await openText(bench, text, box);
    if (others.length > 0 || files.length === 0) openFiles(bench, others);
    if (data[0] && !(await openData(data))) await openText(bench, data[0], box);
  }
}
