// A text that hung the page must not simply run again when the user reloads to escape it.

/** @import { Workbench } from "./workbench.js" */
import { markUnfinished } from "./storage/browser-tab.js";

// This is before the Stop button shows, so whoever reloads in its place is safe.
const SLOW_MILLISECONDS = 300;

/**
 * Mark the workspace for as long as encoding it is slow. Loading is left out: a stored tokenizer
 * has loaded before, however long it takes.
 * @param {Workbench} bench
 * @param {() => string | undefined} workspaceId
 */
export function markSlowWork(bench, workspaceId) {
  let timer = 0;
  /** @type {unknown} */
  let timed = null;

  /** @param {boolean} unfinished */
  function mark(unfinished) {
    const id = workspaceId();
    // How the example fares says nothing about the tokenizer that it stands in for.
    if (id && !bench.tokenizer.awaited) markUnfinished(id, unfinished);
  }

  bench.activity.on(() => {
    const job = bench.engine.started ? bench.engine.running : null;
    if (job === timed) return;
    timed = job;
    clearTimeout(timer);
    if (!job) {
      if (bench.hasResult) mark(false);
    } else if (!job.load && !job.options.guest && !job.options.quiet) {
      timer = setTimeout(mark, SLOW_MILLISECONDS, true);
    }
  });
  bench.settled.on((drawn) => drawn || mark(false));
}
