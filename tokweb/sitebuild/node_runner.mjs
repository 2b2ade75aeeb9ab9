// Runs one job in Pyodide. `NodePython.run` in node.py says what a job holds.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

try {
  const job = JSON.parse(process.argv[2]);
  const { loadPyodide } = await import(pathToFileURL(`${job.runtime}/pyodide.mjs`));
  const { default: create } = await import(pathToFileURL(`${job.runtime}/pyodide.asm.mjs`));
  let initial;
  const pyodide = await loadPyodide({
    createPyodideModule(settings) {
      settings.preRun.push(({ HEAPU8 }) => {
        initial = HEAPU8.slice(0, job.staticBytes);
      });
      return create(settings);
    },
    indexURL: `${job.runtime}/`,
    stdLibURL: job.stdlib,
    _loadSnapshot: job.start ? readFileSync(job.start) : undefined,
    _makeSnapshot: job.snapshot !== null,
    // The default is this script's path, which a snapshot would publish.
    _sysExecutable: "./this.program",
  });
  pyodide.mountNodeFS("/job", ".");
  for (const [inside, outside] of Object.entries(job.files)) {
    pyodide.FS.writeFile(inside, readFileSync(outside));
  }
  pyodide.runPython(job.code);
  if (job.snapshot) {
    const saved = pyodide.makeMemorySnapshot();
    const memory = saved.subarray(saved.length - pyodide._module.HEAPU8.length);
    for (let at = 0; at < initial.length; at++) memory[at] ^= initial[at];
    writeFileSync(job.snapshot, saved);
  }
} catch (error) {
  // Node's own report would end on its version, where the builder looks for the cause.
  console.error(error.message);
  process.exit(1);
}
