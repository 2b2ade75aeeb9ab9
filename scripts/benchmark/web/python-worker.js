// Runs the Python trials inside Pyodide.

import { answerJobs, bytesOf, imported } from "./serving.js";

async function start() {
  // The worker is named for its peer.
  const root = `sites/${self.name}/`;
  const site = await (await fetch(`${root}site.json`)).json();
  const { loadPyodide } = await imported(`${root}pyodide/pyodide.mjs`);
  const stdLibURL = new URL(root + site.pyodide.stdlib, import.meta.url).href;
  const pyodide = await loadPyodide({ stdLibURL });
  pyodide.unpackArchive(await bytesOf(root + site.wheel), "wheel");
  pyodide.FS.writeFile("trial.py", await bytesOf("trial.py"));
  return { files: pyodide.FS, trial: pyodide.pyimport("trial") };
}

const started = start();
/** @type {Set<string>} */
const copied = new Set();

answerJobs(async (job) => {
  const { files, trial } = await started;
  for (const path of [job.tokenizer, ...Object.values(job.texts)]) {
    if (!copied.has(path)) files.writeFile(path, await bytesOf(path));
    copied.add(path);
  }
  return JSON.parse(trial.run(JSON.stringify(job)));
});
