// The least that any page with Python in it waits for: stock Pyodide, up to its first call.

const { loadPyodide } = await import(
  new URL("sites/tokweb/pyodide/pyodide.mjs", import.meta.url).href
);
self.postMessage((await loadPyodide()).runPython("1 + 1"));

export {};
