/** @import { Workbench } from "../state/workbench.js" */
import { byId } from "../widgets/dom.js";

// Quick work changes nothing on screen, so that typing does not flicker.
const SLOW_MILLISECONDS = 400;

/** @param {Workbench} bench */
export function mountStatus(bench) {
  const { engine } = bench;
  const status = byId("status");
  const label = byId("status-label");
  const bar = byId("progress", HTMLProgressElement);
  const stop = byId("stop");
  /** @type {{label: string, fraction: number | null, job: unknown} | null} */
  let reported = null;
  let slow = true;
  let slowTimer = 0;
  let restTimer = 0;

  function draw() {
    const working = bench.busy || engine.running !== null;
    const starting = engine.alive && !engine.started;
    const news = reported?.job === engine.running || starting ? reported : null;
    let text = bench.failed ? "Needs attention" : "Ready";
    if (working && slow) {
      text = `${news?.label ?? (starting ? "Starting Python" : (engine.running?.options.label ?? "Working"))}…`;
    }
    if (label.textContent !== text) label.textContent = text;
    greyOut(slow);
    status.classList.toggle("slow", working && slow);
    bar.hidden = !(working && slow);
    stop.hidden = bar.hidden || starting;
    if (typeof news?.fraction === "number") bar.value = news.fraction;
    else bar.removeAttribute("value");
  }

  /**
   * Results of earlier inputs must not pass for those of the inputs beside them.
   * @param {boolean} due False while the new ones may yet come quickly.
   */
  function greyOut(due) {
    const upToDate = bench.hasResult ? bench.upToDate : "nothing";
    const lags = { outdated: upToDate === "nothing", "catching-up": upToDate !== "all" };
    for (const [name, lagging] of Object.entries(lags)) {
      if (due || !lagging) document.body.classList.toggle(name, lagging);
    }
  }

  function rest() {
    if (bench.busy) return;
    greyOut(true);
    status.dataset.state = bench.failed || !bench.hasResult ? "error" : "ready";
    status.dataset.heap = String(engine.heap);
    if (engine.running) return;
    clearTimeout(slowTimer);
    [slowTimer, slow, reported] = [0, false, null];
    draw();
  }

  bench.activity.on(() => {
    if (bench.busy)
      status.dataset.state = bench.tokenizer.opening || !engine.started ? "loading" : "busy";
    slowTimer ||= setTimeout(() => {
      slow = true;
      draw();
    }, SLOW_MILLISECONDS);
    if (slow) draw();
    else greyOut(false);
    // One answer often leads to another request, and `ready` must not show in between.
    clearTimeout(restTimer);
    restTimer = setTimeout(rest);
  });
  bench.progress.on((progress) => {
    reported = { ...progress, job: engine.running };
    if (slow) draw();
  });
  stop.addEventListener("click", () => bench.stop());
}
