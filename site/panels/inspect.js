/** @import { Context, Site } from "../types.js" */
/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { filesSource, identify } from "../sources/dropped.js";
import { fetchPreset } from "../state/finding.js";
import { byId } from "../widgets/dom.js";
import { download } from "./exports.js";
import { showNotice } from "./messages.js";
import { readerChosen } from "./readers.js";

/**
 * The tabs below the first screen load last, so that the first ids do not wait for them.
 * @param {Workbench} bench
 * @param {Pointer} pointer
 * @param {Site} site
 */
export async function mountInspect(bench, pointer, site) {
  const { engine, slots } = bench;
  /** @type {(() => void)[]} */
  const listeners = [];
  const announce = () => {
    for (const listener of listeners) listener();
  };

  /** @type {Context} */
  const context = {
    inputs: () => bench.inputs,
    replaceInputs: (changes, by) => {
      bench.replace(changes, by);
      scrollTo(0, 0);
    },
    chooseReader: (reader) => readerChosen.emit(reader),
    tokenizer: () => bench.loaded,
    presets: site.presets,
    stateOf: (name) => bench.tabs.of(name),
    onChange: (listener) => listeners.push(listener),
    onForget: (listener) => bench.forgetting.on(listener),
    onTokenClick: (listener) => pointer.clicked.on(listener),
    onSlotLost: (listener) => slots.lost.on(listener),
    request: (name, args, options) => engine.request(name, args, { ...options, guest: true }),
    slots: () => slots.all(),
    load: (slot, from) =>
      slots.load(slot, (transfer) =>
        Array.isArray(from) ? filesSource(from) : fetchPreset(from, transfer),
      ),
    identify: (files) => identify(engine, files),
    unload: (slot) => slots.unload(slot),
    download,
    showError: (error) => bench.fail(error),
  };
  const tabs = await import("../tabs/index.js").catch(() => null);
  if (!tabs) {
    const message =
      "A file under tabs/ could not be fetched, so the tabs are missing. Reload to try again.";
    return showNotice("inspect", message);
  }
  byId("inspect").hidden = false;
  await tabs.mount(byId("inspect"), context);
  bench.settled.on(announce);
  announce();
}
