// Runs the Python trials inside Pyodide.

import { answerJobs, bytesOf, imported } from "./serving.js";

async function start() {
  const { loadPyodide } = await imported("pyodide/pyodide.mjs");
  const pyodide = await loadPyodide({ stdLibURL: new URL("stdlib.zip", import.meta.url).href });
  pyodide.unpackArchive(await bytesOf("tokweb.whl"), "wheel");
  pyodide.registerJsModule("wasm", { heap_size: () => pyodide._module.HEAPU8.length });
  return pyodide;
}

const started = start();
/** @type {Set<string>} */
const copied = new Set();

answerJobs(async (job) => {
  const pyodide = await started;
  for (const path of [`${job.task}.py`, job.tokenizer, ...Object.values(job.texts)]) {
    if (!copied.has(path)) pyodide.FS.writeFile(path, await bytesOf(path));
    copied.add(path);
  }
  pyodide.runPython(`import importlib; importlib.invalidate_caches(); import ${job.task}`);
  return JSON.parse(pyodide.globals.get(job.task).run(JSON.stringify(job)));
});
