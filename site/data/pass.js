// One pass over the files. The page's own worker reads them and adds up the results in order, and
// it shares the work in between with a pool. So no result depends on how many workers there are.

/** @import { Task } from "../engine/pool.js" */
/** @import { NamedFile } from "../types.js" */
/** @import { Ask } from "./audit.js" */
/** @import { Reading } from "./reading.js" */
import { Pool } from "../engine/pool.js";
import { partsOf } from "./reading.js";

// Less than this is done before another Python has started.
const BYTES_WORTH_A_POOL = 2e6;
// A worker's first part is slow, as it may install Jinja2. This many keep the others busy meanwhile.
const PARTS_AHEAD_PER_WORKER = 10;
// The watchdog's patience, in seconds.
const PATIENCE = { base: 30, perMegabyte: 40 };

/**
 * @typedef {object} Result
 * @property {Blob} part
 * @property {NamedFile[]} files The part and its results, as Python's requests take them.
 * @property {number} fraction The share of all the bytes that is done with this part.
 */

/**
 * How long the work on so many bytes of rows may take.
 * @param {Blob} part
 */
export function patienceFor(part) {
  return PATIENCE.base + (PATIENCE.perMegabyte * part.size) / 1e6;
}

/**
 * The results of each part, in order. Once `signal` is aborted, it throws in place of going on.
 * @param {Reading} given
 * @param {{signal: AbortSignal, workers: number}} means `workers` is the size of the pool.
 * @returns {AsyncGenerator<Result, void>}
 */
export async function* resultsOf(given, { signal, workers }) {
  /** @type {Ask} */
  const ask = (...request) => {
    signal.throwIfAborted();
    return given.ask(...request);
  };
  const { purpose } = given;
  const [parts, pool] = [partsOf({ ...given, ask }), new Pool()];
  /** @type {(Task & {part: Blob, fraction: number})[]} */
  const ahead = [];
  /** What has ended the reading. The rows before an error still count. */
  let end = /** @type {{error?: unknown} | null} */ (null);
  let [bytes, wantsPool] = [0, workers > 0];

  async function readOn() {
    const { value } = await parts.next().catch((error) => {
      end = { error };
      return { value: undefined };
    });
    if (!value) {
      end ??= {};
      return;
    }
    const files = [{ name: "part", blob: value.part }];
    const call = { request: { name: "data.work", args: { purpose } }, files };
    const task = { ...value, call, patience: patienceFor(value.part) };
    ahead.push(task);
    pool.add(task);
    bytes += value.part.size;
    if (wantsPool && bytes / value.fraction > BYTES_WORTH_A_POOL) await startPool();
  }

  async function startPool() {
    wantsPool = false;
    const blob = await ask("data.job", { purpose }, { patience: PATIENCE.base });
    const call = { request: { name: "data.take_job", args: {} }, files: [{ name: "job", blob }] };
    signal.throwIfAborted();
    for (let count = 0; count < workers; count++)
      pool.addWorker({ call, patience: patienceFor(blob) });
  }

  async function workOrWait() {
    const task = pool.take();
    if (!task) return pool.changed();
    const { call, patience } = task;
    task.result = await ask("data.work", { purpose }, { files: call.files, patience });
  }

  signal.addEventListener("abort", () => pool.end());
  try {
    while (!end || ahead.length > 0) {
      signal.throwIfAborted();
      const [first] = ahead;
      // This worker does a part only when it has nothing else to do, since the pool waits for it.
      if (first?.result) {
        ahead.shift();
        const files = [...first.call.files, { name: "done", blob: first.result }];
        yield { part: first.part, files, fraction: first.fraction };
      } else if (!end && ahead.length <= pool.size * PARTS_AHEAD_PER_WORKER) await readOn();
      else await workOrWait();
    }
    if ("error" in end) throw end.error;
  } finally {
    pool.end();
    await parts.return();
  }
}
