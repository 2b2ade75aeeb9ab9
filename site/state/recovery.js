// What happens after the worker is ended: by the Stop button, the watchdog, or a lack of memory.

/** @import { Source } from "../sources/source.js" */
/** @import { Workbench } from "./workbench.js" */

/** @param {Workbench} bench */
export function recoverFromHalts(bench) {
  const { engine, tokenizer } = bench;

  /**
   * @param {Source} culprit
   * @param {string} message
   */
  async function setAside(culprit, message) {
    const { settings } = bench.inputs;
    const advice = `${culprit.name} was set aside. Your text is unchanged.`;
    const again = bench.fail(`${message} ${advice}`, { choices: ["Try it again"] });
    tokenizer.undo({ keepError: true });
    if (await again) tokenizer.open(() => culprit, { settings: () => settings });
  }

  engine.onHalt = async ({ reason, message }, job) => {
    const source = bench.loaded?.source;
    bench.hasResult = false;
    if (reason === "unstarted") {
      if (await bench.fail(message, { topic: "lasting", choices: ["Reload"] })) location.reload();
    } else if (job.load) {
      bench.fail(`${message} ${job.load.source.name} was not loaded.`);
      if (job.options.guest) bench.refresh({ announce: false });
    } else if (job.options.guest) {
      bench.fail(message);
      // Announcing would make the panel ask again for what has just hung.
      bench.refresh({ announce: false });
      if (reason !== "stopped") bench.slots.loseAll();
    } else if (tokenizer.opening > 0) {
      bench.fail(message);
    } else if (reason === "stopped" || !source || source.kind === "example") {
      bench.pause(`${message} Your text is unchanged.`);
    } else {
      setAside(source, message);
    }
  };
}
