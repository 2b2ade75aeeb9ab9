// What happens after the worker is ended: by the Stop button, the watchdog, or a lack of memory.

/** @import { Source } from "../types.js" */
/** @import { Workbench } from "./workbench.js" */
import { exampleSource } from "../sources/download.js";
import { Signal } from "./signal.js";

/**
 * @param {Workbench} bench
 * @returns {Signal<string>} Each extra slot that is emptied.
 */
export function recoverFromHalts(bench) {
  const { engine } = bench;
  /** @type {Signal<string>} */
  const slotLost = new Signal();
  /** The main tokenizer, after the one before it. @type {Source[]} */
  let history = [];
  bench.tokenizerChanged.on(({ source }) => {
    history = [...history.slice(-1), source];
  });

  /**
   * @param {Source} culprit
   * @param {string} message
   */
  async function setAside(culprit, message) {
    const previous = history.at(-2);
    history = [];
    const advice = `${culprit.name} was set aside. Your text is unchanged.`;
    const again = bench.fail(`${message} ${advice}`, { choices: ["Try it again"] });
    bench.open(() => previous ?? exampleSource(), { recovering: true });
    if (await again) bench.open(() => culprit);
  }

  engine.onHalt = async ({ reason, message }, job) => {
    const source = bench.loaded?.source;
    bench.hasResult = false;
    if (reason === "unstarted") {
      if (await bench.fail(message, { choices: ["Reload"] })) location.reload();
    } else if (job.load) {
      bench.fail(`${message} ${job.load.source.name} was not loaded.`);
      if (job.options.guest) bench.refresh({ announce: false });
    } else if (job.options.guest) {
      bench.fail(message);
      // Announcing would make the panel ask again for what has just hung.
      bench.refresh({ announce: false });
      for (const slot of reason === "stopped" ? [] : engine.extraSlots) {
        engine.assign(slot, null);
        slotLost.emit(slot);
      }
    } else if (bench.opening > 0) {
      bench.fail(message);
    } else if (reason === "stopped" || !source || source.kind === "example") {
      bench.pause(`${message} Your text is unchanged.`);
    } else {
      setAside(source, message);
    }
  };
  return slotLost;
}
