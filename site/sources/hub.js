// Which files of a model make up its tokenizer. The names are the library's, by way of site.json.

/** @import { Site } from "../types.js" */
/** @import { Transfer } from "./download.js" */
/** @import { HubAddress } from "./hub-address.js" */
/** @import { NamedFile, Source } from "./source.js" */
import { parseHubAddress } from "./hub-address.js";
import { HubBusy, HubClient } from "./hub-client.js";

/** With one of these, the files beside it decide the ids, so none of those may be left out. */
const BARE_VOCABULARY = /(^|\/)(vocab\.(json|txt)|source\.spm)$/;
const TEMPLATE = /chat_template/;

/**
 * @param {Site} site
 * @param {string} typed
 * @param {Transfer} transfer
 * @returns {Promise<Source>}
 */
export async function hubSource(site, typed, { signal, onProgress }) {
  const address = parseHubAddress(typed);
  const client = new HubClient(site.hub ?? "", address, signal);
  for await (const name of candidates(site, client, address)) {
    const blob = await client.file(name, onProgress);
    if (!blob) continue;
    const { files, unfetched } = await companions(site, client, name);
    const source = { name: address.name, files: [{ name, blob }, ...files] };
    return { kind: "hub", ...source, ...(unfetched.length > 0 && { unfetched }) };
  }
  throw new Error(
    `${address.name} was not found on the Hub, or has no tokenizer file. Check the name. ` +
      "For a GGUF, download it and drop it here.",
  );
}

/**
 * The files that may hold the tokenizer, best first.
 * @param {Site} site
 * @param {HubClient} client
 * @param {HubAddress} address
 * @returns {AsyncGenerator<string, void, void>}
 */
async function* candidates(site, client, { name, file }) {
  if (/\.gguf$/i.test(file)) {
    throw new Error(`${file} holds a whole model. Download it, and drop it here.`);
  }
  if (Object.hasOwn(site.hub_forms, file) || /\.(tiktoken|model)$/.test(file)) return yield file;
  yield* Object.keys(site.hub_forms);
  const listed = (await listedFiles(site, client, "")).filter((path) => !path.includes("/"));
  if (listed.length > 1) {
    throw new Error(
      `${name} holds several tokenizers (${listed.join(", ")}). Paste the address of one.`,
    );
  }
  yield* listed;
}

/**
 * The files beside `main` that the model has, and the names of those that the Hub was too busy for.
 * @param {Site} site
 * @param {HubClient} client
 * @param {string} main
 */
async function companions(site, client, main) {
  const folder = main.replace(/[^/]+$/, "");
  /** @type {NamedFile[]} */
  const files = [];
  /** @type {string[]} */
  const unfetched = [];
  /** @param {string} name */
  async function bring(name) {
    try {
      const blob = await client.file(folder + name);
      if (blob) files.push({ name: folder + name, blob });
    } catch (error) {
      const needed = BARE_VOCABULARY.test(main) && !TEMPLATE.test(name);
      if (needed || !(error instanceof HubBusy)) throw error;
      unfetched.push(name);
    }
  }

  await Promise.all((site.hub_forms[main] ?? site.hub_forms["tokenizer.json"] ?? []).map(bring));
  if (files.some(({ name }) => name.endsWith(".jinja"))) {
    const listed = await listedFiles(site, client, folder);
    await Promise.all(listed.filter((name) => TEMPLATE.test(name)).map(bring));
  }
  return { files, unfetched: unfetched.sort() };
}

/**
 * The files under `folder` whose names only the model's listing can tell.
 * @param {Site} site
 * @param {HubClient} client
 * @param {string} folder
 */
async function listedFiles(site, client, folder) {
  const patterns = site.hub_listed.map((pattern) => pattern.split("*"));
  return (await client.listing())
    .filter((path) => path.startsWith(folder) && !path.includes(".."))
    .map((path) => path.slice(folder.length))
    .filter((name) =>
      patterns.some(([start = "", end = ""]) => name.startsWith(start) && name.endsWith(end)),
    );
}
