// Runs the Python trials inside Pyodide.

import { answerJobs, bytesOf, imported } from "./serving.js";

async function start() {
  const { loadPyodide } = await imported("pyodide/pyodide.mjs");
  const pyodide = await loadPyodide({ stdLibURL: new URL("stdlib.zip", import.meta.url).href });
  pyodide.unpackArchive(await bytesOf("tokweb.whl"), "wheel");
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
