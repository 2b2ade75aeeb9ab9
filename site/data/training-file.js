/** @import { DataWritten } from "../requests.js" */
/** @import { Audit } from "./audit.js" */

// Filling the last packs takes a while where they are long.
const SECONDS_FOR_PACKS = 60;

/** @typedef {DataWritten & {lines: Blob[], rejects: Blob}} TrainingFile */

/**
 * What `prepare` writes for an audit's files and options. Null if it was stopped.
 * Each slice leaves Python as it is made, and the browser holds them, on disk if it must.
 * @param {Audit} audit
 * @param {"ids" | "rows"} writes
 * @param {(fraction: number) => void} onProgress
 * @returns {Promise<TrainingFile | null>}
 */
export async function writeTrainingFile(audit, writes, onProgress) {
  const { ask, order } = audit;
  /** @type {[Blob[], Blob[]]} */
  const [lines, rejects] = [[], []];
  let totals = /** @type {DataWritten | null} */ (null);
  const isComplete = await audit.pass("download", {
    begin: () => ask("data.begin_download", { writes, names_files: order.files.length > 1 }),

    async take({ files, fraction }) {
      lines.push(await ask("data.write", {}, { files }));
      rejects.push(await ask("data.rejects", {}));
      onProgress(fraction);
    },

    async end(signal) {
      do {
        signal.throwIfAborted();
        lines.push(await ask("data.write_packs", {}, { patience: SECONDS_FOR_PACKS }));
      } while (lines.at(-1)?.size);
      totals = await ask("data.end_download", {}, { patience: SECONDS_FOR_PACKS });
      const { fillers } = totals;
      for (const [at, blob] of fillers.length > 0 ? lines.entries() : []) {
        signal.throwIfAborted();
        lines[at] = await ask("data.fill", { fillers }, { files: [{ name: "lines", blob }] });
      }
    },
  });
  return isComplete && totals ? { ...totals, lines, rejects: new Blob(rejects) } : null;
}
