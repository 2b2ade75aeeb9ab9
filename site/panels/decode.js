/** @import { PastedIds } from "../requests.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { RequestError } from "../engine/errors.js";
import { counted, grouped } from "../widgets/counts.js";
import { decodedText } from "../widgets/decoded-text.js";
import { byId } from "../widgets/dom.js";

/**
 * Ids that the user pastes, back to text.
 * @param {Workbench} bench
 */
export function mountDecode(bench) {
  const box = byId("pasted-ids", HTMLTextAreaElement);
  const skip = byId("skip-special", HTMLInputElement);
  const note = byId("pasted-note");
  const view = byId("pasted-text");
  const args = () => ({ ids: box.value, skip_special: skip.checked });
  // Not a view of the result: ids decode even while the text cannot be encoded.
  const text = decodedText(view, (start, end) =>
    bench.engine
      .request("decode_blocks", { ...args(), start, end }, { key: "decode_blocks" })
      .catch((error) => {
        view.hidden = true;
        say(error.message, true);
        return null;
      }),
  );
  let latest = 0;

  /**
   * @param {string} message
   * @param {boolean} warn
   */
  function say(message, warn) {
    note.textContent = message;
    note.className = warn ? "note warn" : "muted";
  }

  async function draw() {
    const turn = ++latest;
    /** @type {PastedIds | null} */
    let pasted = { count: 0, ignored: 0, blocks: 0, unknown_count: 0, unknown: [] };
    let problem = "";
    try {
      if (box.value && bench.loaded)
        pasted = await bench.engine.request("decode", args(), { key: "decode" });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      problem = error.message;
    }
    if (!pasted || turn !== latest) return;
    const { count, ignored, blocks, unknown, unknown_count } = pasted;
    const named = unknown.map(([at, id]) => `${id} at position ${at}`).join(", ");
    const more = unknown_count > unknown.length ? ", and more" : "";
    if (problem) say(problem, true);
    else if (unknown_count)
      say(`${counted(unknown_count, "unknown id")} left out: ${named}${more}.`, true);
    else if (ignored) say(`${counted(count, "label")}, ${grouped(count - ignored)} trained`, false);
    else say(count ? counted(count, "id") : "", false);
    view.hidden = count === 0;
    await text.show(blocks);
  }

  box.addEventListener("input", () => bench.track(draw()));
  skip.addEventListener("input", () => bench.track(draw()));
  bench.forgetting.on(() => {
    box.value = "";
  });
  bench.settled.on(draw);
}
