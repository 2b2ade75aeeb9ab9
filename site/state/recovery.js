// What happens after the worker is ended: by the Stop button, the watchdog, or a lack of memory.

/** @import { Source } from "../sources/source.js" */
/** @import { Workbench } from "./workbench.js" */
import { usesOwnTemplate } from "./inputs.js";

const SUSPECTS = {
  text: "A regular expression in the tokenizer may be backtracking without end.",
  chat: "The chat template may be looping without end.",
  data: "The chat template, or a regular expression in the tokenizer, may never end on some row.",
};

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

  engine.onHalt = async ({ reason, message: what }, job) => {
    const suspect = SUSPECTS[job.load ? "text" : bench.inputs.mode];
    const message = reason === "stuck" ? `${what} ${suspect}` : what;
    const source = bench.loaded?.source;
    bench.hasResult = false;
    if (reason === "unstarted") {
      if (await bench.fail(message, { topic: "lasting", choices: ["Reload"] })) location.reload();
    } else if (job.load) {
      bench.fail(`${message} ${job.load.source.name} was not loaded.`);
      if (job.options.guest) bench.refresh({ announce: false });
    } else if (job.options.standalone) {
      bench.fail(`${what} The files were not opened.`);
      bench.refresh({ announce: false });
    } else if (job.options.guest) {
      bench.fail(message);
      // Announcing would make the panel ask again for what has just hung.
      bench.refresh({ announce: false });
      if (reason !== "stopped" && !job.name.startsWith("templates.")) bench.slots.loseAll();
    } else if (tokenizer.opening > 0) {
      bench.fail(message);
    } else if (usesOwnTemplate(bench.inputs)) {
      bench.pause(`${message} Your messages and your template are unchanged.`);
    } else if (reason === "stopped" || !source || source.kind === "example") {
      bench.pause(`${message} Your text is unchanged.`);
    } else {
      setAside(source, message);
    }
  };
}
