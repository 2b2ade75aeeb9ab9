// Starts Python in the worker: from the site's snapshot of its memory, or else afresh.

/**
 * The part of site.json that tokweb/sitebuild/python.py writes.
 * @typedef {object} PythonFiles
 * @property {{path: string, stdlib: string, files: Record<string, number>}} pyodide
 * @property {string} micropip
 * @property {string} wheel
 * @property {{url: string, size: number, wheelPath: string} | null} snapshot
 * @property {Record<string, string[]>} extras The wheels of each package that is installed late.
 */

/** @typedef {(label: string, fraction: number | null) => void} Progress */

const ROOT = new URL("../", import.meta.url);
const plainFetch = self.fetch.bind(self);

/** A file of the site is not to be had, which no other way of starting would mend. */
class MissingFile extends Error {}

/** @param {string} address */
async function fetched(address) {
  const url = new URL(address, ROOT);
  const path = url.href.slice(ROOT.href.length);
  const response = await plainFetch(url).catch(() => {
    throw new MissingFile(`${path} could not be fetched. Are you offline?`);
  });
  if (response.ok) return response;
  const advice = response.status === 404 ? " The site was uploaded without it." : "";
  throw new MissingFile(`${path} could not be fetched (HTTP ${response.status}).${advice}`);
}

/** @param {string} path */
async function bytesOf(path) {
  return new Uint8Array(await (await fetched(path)).arrayBuffer());
}

/** Pyodide with tokweb in it. */
export class Python {
  /** Pyodide's API. @type {any} */
  pyodide;
  #site;
  #progress;
  /** @type {any} */
  #micropip = null;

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

  /**
   * Install the package that a `MissingExtraError` asks for. False if there is none to install.
   * @param {string} message
   */
  async installExtra(message) {
    const { extras } = this.#site;
    const name = Object.keys(extras).find((each) => message.toLowerCase().includes(each));
    if (!name) return false;
    const wheels = extras[name];
    if (!wheels?.length) throw new Error(`This site was built without ${name}.`);
    await this.#install(name, wheels.map(wheelOf));
    delete extras[name];
    return true;
  }

  /** Whether the snapshot worked. */
  async #restore() {
    const { snapshot, wheel } = this.#site;
    if (!snapshot) return false;
    try {
      const [pyodide, tokweb] = await Promise.all([this.#load(snapshot), bytesOf(wheel)]);
      // A snapshot holds no files, and what it has not imported yet is still to come from this one.
      pyodide.FS.writeFile(snapshot.wheelPath, tokweb, { canOwn: true });
      this.pyodide = pyodide;
      return true;
    } catch (error) {
      if (error instanceof MissingFile && !error.message.startsWith(snapshot.url)) throw error;
      console.warn("Starting Python afresh, because its snapshot could not be restored:", error);
      return false;
    }
  }

  async #startAfresh() {
    const tokweb = wheelOf(this.#site.wheel);
    const micropip = bytesOf(this.#site.micropip);
    [this.pyodide] = await Promise.all([this.#load(null), tokweb, micropip]);
    await this.#install("tokweb", [tokweb], micropip);
  }

  /** @param {PythonFiles["snapshot"]} snapshot */
  async #load(snapshot) {
    const { path, stdlib, files } = this.#site.pyodide;
    const indexURL = new URL(path, ROOT).href;
    const sizes = Object.entries(files).filter(([name]) => /\.(wasm|zip)$/.test(name));
    const total = sizes.reduce((sum, [, size]) => sum + size, snapshot?.size ?? 0);
    const count = downloadCounter(total, this.#progress);
    const { promise: failure, reject } = Promise.withResolvers();
    // Pyodide reports no progress, and waits for ever for a file that is missing.
    self.fetch = async (resource) => {
      const response = await fetched(String(resource)).catch((error) => {
        reject(error);
        throw error;
      });
      return /\.(wasm|zip)$/.test(String(resource)) ? count(response) : response;
    };
    /** @param {string} name */
    const script = (name) =>
      import(indexURL + name).catch(async (error) => {
        await fetched(path + name);
        throw error;
      });
    try {
      const memory = snapshot && fetched(snapshot.url).then(count).then(gunzipped);
      memory?.catch(reject);
      const started = Promise.all([script("pyodide.mjs"), script("pyodide.asm.mjs")]).then(
        ([{ loadPyodide }, { default: create }]) =>
          loadPyodide({
            indexURL,
            stdLibURL: new URL(stdlib, ROOT).href,
            createPyodideModule: memory ? withRoomForSnapshot(create) : create,
            _loadSnapshot: memory,
          }),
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
      const archive = await (micropip ?? bytesOf(this.#site.micropip));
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
  return { path: `/tmp/${url.split("/").pop()}`, bytes: await bytesOf(url) };
}

/** @param {Response} response */
function gunzipped(response) {
  return new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/**
 * Pyodide copies a snapshot into its starting heap, and fails if that is too small.
 * @param {(settings: any) => Promise<any>} create
 */
function withRoomForSnapshot(create) {
  return async (/** @type {any} */ settings) => {
    const wanted = settings.INITIAL_MEMORY;
    const module = await create(settings);
    while (module.HEAPU8.length < wanted - 2 ** 16) module._sbrk(2 ** 20);
    return module;
  };
}

/**
 * A function that counts a response's bytes towards `total`, from the side.
 * @param {number} total
 * @param {Progress} progress
 */
function downloadCounter(total, progress) {
  let received = 0;
  /** @param {Uint8Array} chunk */
  const write = (chunk) => {
    received += chunk.length;
    if (received < total) progress("Downloading Python", received / total);
    else progress("Starting Python", null);
  };
  return (/** @type {Response} */ response) => {
    // Whoever reads the response itself reports a download that breaks off.
    response
      .clone()
      .body?.pipeTo(new WritableStream({ write }))
      .catch(() => {});
    return response;
  };
}
