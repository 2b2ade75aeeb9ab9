// A model's tokenizer from the Hub. Python says what to ask for, when to try again and what a
// refusal means (tokweb/page/hub.py), so the page gets the same files as the library.

/** @import { Engine } from "../engine/engine.js" */
/** @import { HubAnswer } from "../requests.js" */
/** @import { Site } from "../types.js" */
/** @import { Transfer } from "./download.js" */
/** @import { Source } from "./source.js" */
import { askHub } from "./hub-client.js";

/**
 * @param {Engine} engine
 * @param {Site} site
 * @param {string} typed
 * @param {Transfer} transfer
 * @returns {Promise<Source>}
 */
export async function hubSource(engine, site, typed, transfer) {
  /** @type {HubAnswer[]} */
  const answers = [];
  /** @type {Blob[]} */
  const bodies = [];
  const args = { typed, endpoint: site.hub ?? "", answers };
  const options = { keep: true, standalone: true, label: "Downloading" };
  for (;;) {
    const step = await engine.request("hub.step", args, options);
    transfer.signal.throwIfAborted();
    if (!step) throw new Error(`Python was stopped before ${typed} had come. Load it again.`);
    if (!step.request) {
      const files = Object.entries(step.files).map(([name, number]) => {
        return { name, blob: /** @type {Blob} */ (bodies[number]) };
      });
      return { kind: "hub", name: step.name, files };
    }
    const { answer, body } = await askHub(step.request, transfer);
    answers.push(answer);
    bodies.push(body);
  }
}
