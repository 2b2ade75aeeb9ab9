// Checking a large tokenizer's files takes Python seconds. So the main tokenizer is also stored as
// Python holds it, for the next visit and for a restart. The files stay the truth: this is a cache.

/** @import { Source } from "../sources/source.js" */
/** @import { Autosave } from "./autosave.js" */
/** @import { Workbench } from "./workbench.js" */
import { MAIN } from "../engine/engine.js";
import { BUILD } from "../engine/thread.js";
import { isStored, storedQuickCopy, storeQuickCopy } from "./storage/shelf.js";

const WORTH_A_COPY = 2 * 2 ** 20;

/**
 * All that decides what loading gives. Null if loading is quick anyway.
 * @param {Source} source
 */
function identityOf({ hash, split, files }) {
  if (!hash || files.every(({ blob }) => blob.size < WORTH_A_COPY)) return null;
  return JSON.stringify([BUILD, hash, split, files.map(({ name }) => name)]);
}

/** @param {Source} source */
async function copyOf(source) {
  const identity = identityOf(source);
  const copy = identity ? await storedQuickCopy() : null;
  return copy?.identity === identity ? copy : null;
}

/**
 * @param {Workbench} bench
 * @param {Autosave} autosave
 */
export function keepQuickCopy(bench, autosave) {
  /** Each is tried once, since storage may have no room. @type {WeakSet<Source>} */
  const tried = new WeakSet();

  async function keep() {
    const { loaded } = bench;
    const identity = loaded && identityOf(loaded.source);
    if (!identity || tried.has(loaded.source)) return;
    const { source, info } = loaded;
    const { hash = "" } = source;
    await autosave.whenWritten();
    const wanted = (await isStored(hash)) && !(await copyOf(source));
    // Requests run in order, so the slot still holds this tokenizer when the one below runs.
    if (bench.loaded !== loaded || bench.tokenizer.swapping || tried.has(source)) return;
    tried.add(source);
    if (!wanted) return;
    const options = { keep: true, guest: true, label: `Storing ${source.name}` };
    const blob = await bench.engine.request("pickles.dump", { slot: MAIN }, options);
    if (blob) await storeQuickCopy(hash, { identity, info, blob });
  }

  bench.engine.quickCopyOf = copyOf;
  // Without a copy, the next visit is only slower.
  bench.settled.on((drawn) => drawn && keep().catch(() => {}));
}
