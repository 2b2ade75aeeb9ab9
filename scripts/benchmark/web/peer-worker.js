// A trial of a JavaScript or WebAssembly peer, step for step like trial.py.

/** @import { Outcome } from "./workers.js" */
import { answerJobs, bytesOf, imported } from "./serving.js";

/** @typedef {{ids: (text: string) => ArrayLike<number>, free?: () => void}} Loaded */

/** @type {Record<string, () => Promise<(data: Uint8Array) => Loaded>>} */
const LOADERS = {
  async "tokenizers.js"() {
    const { Tokenizer } = await imported("tokenizers.js/tokenizers.mjs");
    return (data) => {
      const tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(data)), {});
      return { ids: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids };
    };
  },
  async kitoken() {
    const { default: start, Kitoken } = await imported("kitoken/web.js");
    await start();
    return (data) => {
      const tokenizer = Kitoken.from_tokenizers(data);
      return { ids: (text) => tokenizer.encode(text, true), free: () => tokenizer.free() };
    };
  },
};

/** @param {ArrayLike<number>} ids */
async function fingerprint(ids) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", Uint32Array.from(ids)));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

answerJobs(async (job) => {
  /** @type {Outcome} */
  const outcome = { figures: {}, ids: {} };
  /** @type {<In, Out>(step: string, action: (argument: In) => Out, argument: In) => Out} */
  const timed = (step, action, argument) => {
    const start = performance.now();
    const result = action(argument);
    outcome.figures[step] = (performance.now() - start) / 1000;
    return result;
  };
  const load = await LOADERS[job.peer]?.();
  if (!load) throw new Error(`there is no peer named ${job.peer}`);
  // This trial should not pay for the last one's garbage.
  Reflect.get(self, "gc")();
  const tokenizer = timed("load", load, await bytesOf(job.tokenizer));
  for (const [step, path] of Object.entries(job.texts)) {
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await bytesOf(path));
    outcome.ids[step] = await fingerprint(timed(step, tokenizer.ids, text));
  }
  tokenizer.free?.();
  return outcome;
});
