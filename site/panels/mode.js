// The switch between plain text, a conversation and a data set.

/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { byId } from "../widgets/dom.js";

const MODES = /** @type {const} */ (["text", "chat", "data"]);

/**
 * A mode's panels load when it is first shown, so that the first ids do not wait for them.
 * @param {Workbench} bench
 * @param {Pointer} pointer
 * @returns {(files: File[]) => Promise<void>} Opens a data set in Data mode.
 */
export function mountMode(bench, pointer) {
  /** @type {Promise<void> | undefined} */
  let chat;
  /** @type {Promise<(files: File[]) => Promise<void>> | undefined} */
  let data;

  function mountChat() {
    chat ??= import("../chat/index.js").then(({ mount }) => mount(bench, pointer), missing("chat"));
    return chat;
  }

  function mountData() {
    data ??= import("../data/index.js").then(({ mount }) => mount(bench), missing("data"));
    return data;
  }

  /** @param {(typeof MODES)[number]} mode */
  function show(mode) {
    if (bench.inputs.mode !== mode) bench.edit({ mode });
  }

  for (const mode of MODES) byId(`${mode}-mode`).addEventListener("click", () => show(mode));
  bench.inputsChanged.on(({ mode }) => {
    for (const each of MODES) byId(`${each}-mode`).ariaPressed = String(each === mode);
    for (const each of ["chat", "data"]) document.body.classList.toggle(each, each === mode);
    if (mode === "chat" && !chat) bench.track(mountChat());
    if (mode === "data" && !data) bench.track(mountData());
  });

  return async (files) => {
    show("data");
    scrollTo(0, 0);
    await (await mountData())(files);
  };
}

/**
 * @param {string} folder
 * @returns {() => never}
 */
function missing(folder) {
  return () => {
    throw new Error(`A file under ${folder}/ could not be fetched. Reload to try again.`);
  };
}
