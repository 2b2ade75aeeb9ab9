// Keeps one worker for each peer, so that no peer shares a heap with another.

/**
 * @typedef {{peer: string, tokenizer: string, texts: Record<string, string>}} Job
 * @typedef {{figures: Record<string, number>, ids: Record<string, string>}} Outcome
 */

/** @type {Map<string, Worker>} */
const workers = new Map();

/**
 * @param {Job} job
 * @param {number} patience Seconds.
 * @returns {Promise<Outcome | {error: string}>}
 */
export async function run(job, patience) {
  const script = ["tokweb", "against"].includes(job.peer) ? "python-worker.js" : "peer-worker.js";
  const worker = workers.get(job.peer) ?? new Worker(script, { type: "module", name: job.peer });
  workers.set(job.peer, worker);
  let watchdog = 0;
  const answer = await new Promise((resolve) => {
    watchdog = setTimeout(() => resolve({ error: `no answer in ${patience} s` }), patience * 1000);
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => resolve({ error: message ?? `${script} did not load` });
    worker.postMessage(job);
  });
  clearTimeout(watchdog);
  if (answer.error) {
    worker.terminate();
    workers.delete(job.peer);
  }
  return answer;
}
