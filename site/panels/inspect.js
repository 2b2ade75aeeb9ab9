/** @import { Context, Loaded, Site } from "../types.js" */
/** @import { Pointer } from "../state/pointer.js" */
/** @import { Signal } from "../state/signal.js" */
/** @import { Fetcher, Workbench } from "../state/workbench.js" */
import { presetSource } from "../sources/download.js";
import { filesSource } from "../sources/dropped.js";
import { byId } from "../widgets/dom.js";
import { download } from "./exports.js";
import { clearError, showNotice } from "./messages.js";

/**
 * The tabs below the first screen load after the first ids, which so do not wait for them.
 * @param {Workbench} bench
 * @param {Pointer} pointer
 * @param {Site} site
 * @param {Signal<string>} slotLost
 */
export async function mountInspect(bench, pointer, site, slotLost) {
  const { engine } = bench;
  /** @type {(() => void)[]} */
  const listeners = [];
  const announce = () => {
    for (const listener of listeners) listener();
  };

  /**
   * @param {string} slot
   * @param {Fetcher} fetcher
   * @returns {Promise<Loaded | null>}
   */
  async function load(slot, fetcher) {
    if (bench.hasResult) clearError();
    const loading = bench.load(slot, fetcher, bench.downloadSignal);
    bench.track(loading);
    const { loaded, retry } = await loading;
    const again = await retry;
    return again ? load(slot, again) : loaded;
  }

  /** @type {Context} */
  const context = {
    inputs: () => bench.inputs,
    tokenizer: () => bench.loaded,
    presets: site.presets,
    onChange: (listener) => listeners.push(listener),
    onForget: (listener) => bench.forgetting.on(listener),
    onTokenClick: (listener) => pointer.clicked.on(listener),
    onSlotLost: (listener) => slotLost.on(listener),
    request: (name, args, options) => engine.request(name, args, { ...options, guest: true }),
    load: (slot, from) =>
      load(slot, (transfer) =>
        Array.isArray(from) ? filesSource(from) : presetSource(from, transfer),
      ),
    unload: (slot) => engine.assign(slot, null),
    download,
    showError: (error) => bench.fail(error),
  };
  const tabs = await import("../tabs/index.js").catch(() => null);
  if (!tabs)
    return showNotice("inspect", "The tabs below could not be loaded. Reload to try again.");
  byId("inspect").hidden = false;
  tabs.mount(byId("inspect"), context);
  bench.settled.on(announce);
  announce();
}
