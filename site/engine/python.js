// Starts Python in the worker: from the site's snapshot of its memory, or else afresh.

/** @import { CreateModule, Snapshot } from "./snapshot.js" */
import { bytesOf, counted, fetched, MissingFile, plainFetch, ROOT } from "./site-files.js";
import { restoring } from "./snapshot.js";

/**
 * The part of site.json that tokweb/sitebuild/python.py writes.
 * @typedef {object} PythonFiles
 * @property {{path: string, stdlib: string, files: Record<string, number>}} pyodide
 * @property {string} micropip
 * @property {string} wheel
 * @property {Snapshot | null} snapshot
 * @property {Record<string, string[]>} extras The wheels of each package that is installed late.
 */

/** @typedef {(label: string, fraction: number | null) => void} Progress */

/** Pyodide with tokweb in it. */
export class Python {
  /** Pyodide's API. @type {any} */
  pyodide;
  #site;
  #progress;
  /** @type {any} */
  #micropip = null;
  /** Settles when Python can import. Null if the last download failed. @type {Promise<void> | null} */
  #modules = Promise.resolve();
  #isWaitingForModules = false;

  /** @param {Progress} progress */
  static async start(progress) {
    const python = new Python(await (await fetched("site.json")).json(), progress);
    if (!(await python.#restore())) await python.#startAfresh();
    return python;
  }

  /**
   * @param {PythonFiles} site
   * @param {Progress} progress
   */
  constructor(site, progress) {
    this.#site = site;
    this.#progress = progress;
  }

  /** Wait until Python can import what its snapshot does not hold. */
  async whenImportable() {
    this.#modules ??= this.#addModules(this.#fetchModules());
    this.#isWaitingForModules = true;
    try {
      await this.#modules;
    } finally {
      this.#isWaitingForModules = false;
    }
  }

  /**
   * Install the package that a `MissingExtraError` asks for. False if there is none to install.
   * @param {string} name
   */
  async installExtra(name) {
    const { extras } = this.#site;
    if (!Object.hasOwn(extras, name)) return false;
    const wheels = extras[name];
    if (!wheels?.length) throw new Error(`This site was built without ${name}.`);
    await this.whenImportable();
    await this.#install(name, wheels.map(wheelOf));
    delete extras[name];
    return true;
  }

  /** Whether the snapshot worked. */
  async #restore() {
    const { snapshot, pyodide } = this.#site;
    if (!snapshot) return false;
    // The first ids need no further module, so those get the line once the snapshot has come.
    /** @type {Promise<[Response, Response]> | undefined} */
    let modules;
    const download = fetched(snapshot.url).then((response) =>
      counted(response, snapshot.size, (fraction) => {
        this.#reportDownload(fraction);
        if (fraction === 1) modules = this.#fetchModules();
        modules?.catch(() => {});
      }),
    );
    download.catch(() => {});
    try {
      this.pyodide = await this.#load(
        (create) => restoring(snapshot, download, create),
        async () => new Response(),
      );
    } catch (error) {
      if (error instanceof MissingFile && error.path.startsWith(pyodide.path)) throw error;
      console.warn("Starting Python afresh, because its snapshot could not be restored:", error);
      return false;
    }
    // Only their headers are waited for, so that a missing file is named at once.
    modules ??= this.#fetchModules();
    await modules;
    this.#modules = this.#addModules(modules);
    this.#modules.catch(() => {});
    return true;
  }

  #fetchModules() {
    return Promise.all([fetched(this.#site.pyodide.stdlib), fetched(this.#site.wheel)]);
  }

  /**
   * A snapshot holds no files, so the archives that it imports from are written again.
   * @param {Promise<[Response, Response]>} responses
   */
  async #addModules(responses) {
    const { snapshot } = this.#site;
    /** @param {number} fraction */
    const report = (fraction) => {
      if (this.#isWaitingForModules) this.#progress("Downloading Python's modules", fraction);
    };
    try {
      const [stdlib, wheel] = await responses;
      const archives = [counted(stdlib, this.#stdlibSize, report), wheel];
      const [stdlibBytes, wheelBytes] = await Promise.all(archives.map(bytesOf));
      this.pyodide.FS.writeFile(snapshot?.stdlibPath, stdlibBytes, { canOwn: true });
      this.pyodide.FS.writeFile(snapshot?.wheelPath, wheelBytes, { canOwn: true });
      this.pyodide.pyimport("tokweb.page.worker").allow_imports();
    } catch (error) {
      this.#modules = null;
      if (error instanceof MissingFile) throw error;
      throw new Error("The download of Python's modules broke off. Are you offline?");
    }
  }

  async #startAfresh() {
    const tokweb = wheelOf(this.#site.wheel);
    const micropip = bytesOf(fetched(this.#site.micropip));
    const loading = this.#load(
      (create) => ({ createPyodideModule: create }),
      async (url) => counted(await fetched(url), this.#stdlibSize, (f) => this.#reportDownload(f)),
    );
    [this.pyodide] = await Promise.all([loading, tokweb, micropip]);
    await this.#install("tokweb", [tokweb], micropip);
  }

  get #stdlibSize() {
    const { path, stdlib, files } = this.#site.pyodide;
    return files[stdlib.slice(path.length)] ?? 0;
  }

  /**
   * One large file stands for all, as they share the line.
   * @param {number} fraction
   */
  #reportDownload(fraction) {
    if (fraction < 1) this.#progress("Downloading Python", fraction);
    else this.#progress("Starting Python", null);
  }

  /**
   * @param {(create: CreateModule) => object} options More for `loadPyodide`.
   * @param {(url: string) => Promise<Response>} fetchStdlib
   */
  async #load(options, fetchStdlib) {
    const indexURL = new URL(this.#site.pyodide.path, ROOT).href;
    const stdLibURL = new URL(this.#site.pyodide.stdlib, ROOT).href;
    const { promise: failure, reject } = Promise.withResolvers();
    // Pyodide would wait for ever for a file that is missing.
    self.fetch = (resource) => {
      const url = String(resource);
      const response = url === stdLibURL ? fetchStdlib(url) : fetched(url);
      response.catch(reject);
      return response;
    };
    /** @param {string} name */
    const script = (name) =>
      import(indexURL + name).catch(async (error) => {
        await fetched(indexURL + name);
        throw error;
      });
    try {
      // Pyodide asks for its WebAssembly at once, and needs the larger script only later.
      const larger = script("pyodide.asm.mjs");
      larger.catch(reject);
      const more = options(async (settings) => (await larger).default(settings));
      const started = script("pyodide.mjs").then(({ loadPyodide }) =>
        loadPyodide({ indexURL, stdLibURL, ...more }),
      );
      return await Promise.race([started, failure]);
    } finally {
      self.fetch = plainFetch;
    }
  }

  /**
   * @param {string} name
   * @param {ReturnType<typeof wheelOf>[]} wheels
   * @param {Promise<Uint8Array>} [micropip] If it is on its way already.
   */
  async #install(name, wheels, micropip) {
    const { pyodide } = this;
    this.#progress(`Installing ${name}`, null);
    const files = await Promise.all(wheels);
    if (!this.#micropip) {
      const archive = await (micropip ?? bytesOf(fetched(this.#site.micropip)));
      const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
      pyodide.unpackArchive(archive, "wheel", { extractDir });
      pyodide.runPython("import importlib; importlib.invalidate_caches()");
      this.#micropip = pyodide.pyimport("micropip");
    }
    for (const { path, bytes } of files) {
      pyodide.FS.writeFile(path, bytes);
      await this.#micropip.install.callKwargs(`emfs:${path}`, { deps: false });
    }
  }
}

/**
 * A wheel's content, and where to put it for micropip.
 * @param {string} url
 */
async function wheelOf(url) {
  return { path: `/tmp/${url.split("/").pop()}`, bytes: await bytesOf(fetched(url)) };
}
