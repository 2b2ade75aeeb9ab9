/** @import { FileIdentity } from "../requests.js" */
/** @import { Dropped } from "../sources/dropped.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { droppedFiles, FOLDER_LIMITS, identify, pathOf } from "../sources/dropped.js";
import { grouped } from "../widgets/counts.js";
import { byId } from "../widgets/dom.js";
import { clearNotice, showNotice } from "./messages.js";
import { openForChat, openText } from "./text.js";
import { openFiles } from "./tokenizer.js";

const MOST_NAMED = 5;

/**
 * The whole page takes drops. Python says what each file is, and that decides where it goes.
 * @param {Workbench} bench
 * @param {(files: File[]) => Promise<void>} openData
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
    const onData = bench.inputs.mode === "data";
    routed = bench.track(route(droppedFiles(dataTransfer), box, onData));
  });

  /**
   * @param {Promise<Dropped>} dropping
   * @param {"text" | "pair"} box
   * @param {boolean} onData
   */
  async function route(dropping, box, onData) {
    const askedAt = performance.now();
    // A folder is slow to list, so each drop waits for the one before it.
    const [{ files, isWhole }] = await Promise.all([dropping, routed]);
    const found = await identify(bench.engine, files, onData);
    if (!found) return;
    if (found.length === 1 && found[0]?.config_name && takesTemplateAsConfig(bench)) {
      found[0].kind = "tokenizer";
    }
    /** @param {FileIdentity["kind"]} kind */
    const all = (kind) => found.filter((each) => each.kind === kind).map(({ file }) => file);

    for (const file of all("text")) await openText(bench, file, box);
    for (const field of /** @type {const} */ (["template", "conversation"])) {
      for (const file of all(field)) await openForChat(bench, file, field);
    }
    const isLonePicture = found.length === 1 && all("picture").length === 1;
    const forLoader = found.filter(({ kind }) => kind === "tokenizer" || isLonePicture);
    if (forLoader.length > 0 || found.length === 0) openFiles(bench, forLoader, askedAt);

    const data = all("data").map(namedByPath);
    if (data.length > 0 && !isWhole) {
      throw new Error(`That folder goes past ${FOLDER_LIMITS}. Drop the data files themselves.`);
    }
    sayLeftOut(isLonePicture ? [] : [...all("other"), ...all("picture")]);
    if (data.length > 0) await openData(data);
  }
}

/**
 * In Text mode, a chat_template.jinja is one more file of the user's tokenizer.
 * @param {Workbench} bench
 */
function takesTemplateAsConfig({ inputs, loaded, tokenizer }) {
  return inputs.mode === "text" && (loaded?.source ?? tokenizer.chosen).kind !== "example";
}

/**
 * A report tells files apart by name, and a folder may have both train/0.jsonl and test/0.jsonl.
 * @param {File} file
 */
function namedByPath(file) {
  return pathOf(file) === file.name ? file : new File([file], pathOf(file));
}

/** @param {File[]} files */
function sayLeftOut(files) {
  if (files.length === 0) return clearNotice("left-out");
  const names = files.slice(0, MOST_NAMED).map(pathOf).join(", ");
  const more = files.length > MOST_NAMED ? ` and ${grouped(files.length - MOST_NAMED)} more` : "";
  showNotice("left-out", `Not opened: ${names}${more}.`);
}
