// Keeps the page working offline, and keeps each tab on one whole build.
//
// site.json lists a build's files with their hashes. A build becomes current only once all of
// them are stored and checked. Each tab and worker is pinned to the build it started with.
// Any request that is not for one of the page's own files is left to the browser.

/**
 * @typedef {object} Build The parts of site.json that matter here.
 * @property {number} version
 * @property {string} build
 * @property {Record<string, string>} hashes SHA-256 by path.
 */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SCOPE = worker.registration.scope;
// Other sites share this origin's caches and locks.
const STORE = `tokweb-1:${SCOPE}`;
// The builder fills this in with the top-level names that belong to the page.
const OWN_NAMES = /** @type {string[]} */ ([]);
const PAGE = "index.html";
const CHECK_PATIENCE_MS = 2000;
const UPDATE_PATIENCE_MS = 10000;
const POLL_MS = 100;

/** Tabs that are pinned but do not exist yet. @type {Set<string>} */
const opening = new Set();
/** A pin never changes, and a page asks for many files. @type {Map<string, Build>} */
const pins = new Map();

worker.addEventListener("install", (event) => {
  event.waitUntil(installPublished().then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => {
  event.waitUntil(adoptOpenTabs());
});

worker.addEventListener("fetch", (event) => {
  const path = ownPath(event.request.url);
  if (path === null || event.request.method !== "GET") return;
  if (event.request.mode !== "navigate") event.respondWith(answer(event, path));
  else if (path === PAGE) event.respondWith(openPage(event));
});

// The page posts the address of each preset file that it has fetched.
worker.addEventListener("message", (event) => {
  event.waitUntil(storePreset(ownPath(String(event.data))).catch(() => {}));
});

/** @param {string} url */
function ownPath(url) {
  if (!url.startsWith(SCOPE)) return null;
  const path = url.slice(SCOPE.length).replace(/[?#].*/, "") || PAGE;
  return OWN_NAMES.includes(path.replace(/\/.*/, "")) ? path : null;
}

// Answering

/** @param {FetchEvent} event */
async function openPage(event) {
  const tab = event.resultingClientId;
  const published = fetchBuild();
  const update = published.then((build) => (build ? install(build) : retire()));
  const settled = update.catch(() => {});
  event.waitUntil(settled);
  // Offline, on a slow line or in the middle of a deploy, the stored build is the one that works.
  const answered = await within(CHECK_PATIENCE_MS, published);
  if (answered) await within(UPDATE_PATIENCE_MS, settled);

  opening.add(tab);
  event.waitUntil(untilOpen(tab).then(dropUnused));
  const build = await readBuild("current");
  const page = build && (await stored(fileKey(build, PAGE)));
  if (!build || !page) return fetch(event.request);
  await writeBuild(`client=${tab}`, build).catch(() => {});
  return page;
}

/**
 * Waits for a tab to be listed. `clients.get` can answer sooner, and its pin would look unused.
 * @param {string} tab
 */
async function untilOpen(tab) {
  const deadline = Date.now() + UPDATE_PATIENCE_MS;
  while (Date.now() < deadline && !(await clientIds()).includes(tab)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  opening.delete(tab);
}

async function clientIds() {
  const clients = await worker.clients.matchAll({ type: "all", includeUncontrolled: true });
  return clients.map((client) => client.id);
}

/**
 * @param {FetchEvent} event
 * @param {string} path
 */
async function answer(event, path) {
  const build = await buildFor(event);
  if (build && path === "site.json") return Response.json(build);
  if (!build?.hashes[path]) return fetch(event.request);
  const copy = await stored(fileKey(build, path));
  if (copy) return copy;

  // A preset, chosen for the first time. It streams, so that the page can show progress, but
  // the stream ends well only if these were the build's own bytes.
  const response = await fetch(SCOPE + path, { cache: "reload" });
  if (!response.ok || !response.body) return response;
  const checked = check(build, path, response.clone());
  const kept = checked.then((file) => keep(fileKey(build, path), file)).catch(() => {});
  event.waitUntil(kept);
  const guard = new TransformStream({ flush: () => checked.then(() => kept) });
  return new Response(response.body.pipeThrough(guard), response);
}

/** @param {FetchEvent} event */
async function buildFor(event) {
  const pinned = pins.get(event.clientId) ?? (await readBuild(`client=${event.clientId}`));
  if (pinned) {
    pins.set(event.clientId, pinned);
    return pinned;
  }
  // Nothing ties a worker to its tab, so the page names its build in the worker's first import.
  const named = new URL(event.request.url).searchParams.get("build");
  const build = await readBuild(named ? `build=${named}` : "current");
  if (build && named) await writeBuild(`client=${event.clientId}`, build).catch(() => {});
  return build;
}

// Changing builds

/**
 * The published build, or null if the site is gone or is of a kind unknown here.
 * @returns {Promise<Build | null>}
 */
async function fetchBuild() {
  const response = await fetch(`${SCOPE}site.json`, { cache: "no-store", redirect: "manual" });
  if (response.status >= 500 || response.status === 429) throw new Error("The host is down");
  const text = await response.text();
  try {
    const build = JSON.parse(text);
    return build.version === 1 && build.hashes[PAGE] ? build : null;
  } catch {
    return null;
  }
}

async function installPublished() {
  const build = await fetchBuild();
  if (!build) throw new Error("site.json is missing or unreadable");
  await install(build);
}

/** @param {Build} build */
async function install(build) {
  if ((await readBuild("current"))?.build === build.build) return;
  await navigator.locks.request(STORE, async () => {
    const paths = Object.keys(build.hashes).filter((path) => !path.startsWith("presets/"));
    await Promise.all(paths.map((path) => download(build, path)));
    await writeBuild(`build=${build.build}`, build);
    await writeBuild("current", build);
  });
}

/** @param {string | null} path */
async function storePreset(path) {
  const build = await readBuild("current");
  if (path && build?.hashes[path]) await download(build, path);
}

/**
 * @param {Build} build
 * @param {string} path
 */
async function download(build, path) {
  const key = fileKey(build, path);
  if (await stored(key)) return;
  /** @param {RequestCache} cache */
  const attempt = async (cache) => check(build, path, await fetch(SCOPE + path, { cache }));
  // The browser's own cache usually has the file, but may have an earlier build's.
  await keep(key, await attempt("default").catch(() => attempt("reload")));
}

/**
 * @param {Build} build
 * @param {string} path
 * @param {Response} response
 */
async function check(build, path, response) {
  const bytes = await response.arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  // Some hosts rewrite HTML, so the page is known by the build that it names.
  const belongs =
    path === PAGE
      ? new TextDecoder().decode(bytes).includes(build.build)
      : hash === build.hashes[path];
  if (!response.ok || !belongs) throw new Error(`${path} is not of build ${build.build}`);
  // A fresh response: a navigation cannot use one that came through a redirect.
  return new Response(bytes, { headers: response.headers });
}

/** Hands the address back to the network. */
async function retire() {
  await caches.delete(STORE);
  await worker.registration.unregister();
}

/** The tab that registered this worker goes offline with it, on the build just stored. */
async function adoptOpenTabs() {
  const build = await readBuild("current");
  for (const client of await worker.clients.matchAll({ includeUncontrolled: true })) {
    const key = `client=${client.id}`;
    if (build && ownPath(client.url) === PAGE && !(await readBuild(key))) {
      await writeBuild(key, build);
    }
  }
  await worker.clients.claim();
}

/** Removes whatever neither the current build nor an open tab's needs. */
function dropUnused() {
  return navigator.locks.request(STORE, async () => {
    if (!(await caches.has(STORE))) return;
    const cache = await caches.open(STORE);
    const entries = await cache.keys();
    const ids = [...opening, ...(await clientIds())];
    const needed = new Set();
    for (const name of ["current", ...ids.map((id) => `client=${id}`)]) {
      const build = await readBuild(name);
      if (!build) continue;
      needed.add(buildKey(name)).add(buildKey(`build=${build.build}`));
      for (const path of Object.keys(build.hashes)) needed.add(fileKey(build, path));
    }
    const unused = entries.filter((entry) => !needed.has(entry.url));
    await Promise.all(unused.map((entry) => cache.delete(entry)));
  });
}

// Storage. Files are keyed by their hash, so builds share those that did not change.

/**
 * @param {Build} build
 * @param {string} path
 */
function fileKey(build, path) {
  return `${SCOPE}${path}?sha256=${build.hashes[path]}`;
}

/** @param {string} name */
function buildKey(name) {
  return `${SCOPE}site.json?${name}`;
}

/** @param {string} key */
function stored(key) {
  return caches.match(key, { cacheName: STORE, ignoreVary: true }).catch(() => undefined);
}

/**
 * @param {string} key
 * @param {Response} response
 */
async function keep(key, response) {
  await (await caches.open(STORE)).put(key, response);
}

/**
 * @param {string} name
 * @returns {Promise<Build | undefined>}
 */
async function readBuild(name) {
  return (await stored(buildKey(name)))?.json();
}

/**
 * @param {string} name
 * @param {Build} build
 */
function writeBuild(name, build) {
  return keep(buildKey(name), Response.json(build));
}

/**
 * Whether `promise` succeeds in time.
 * @param {number} milliseconds
 * @param {Promise<unknown>} promise
 * @returns {Promise<boolean>}
 */
function within(milliseconds, promise) {
  return new Promise((resolve) => {
    setTimeout(resolve, milliseconds, false);
    promise.then(
      () => resolve(true),
      () => resolve(false),
    );
  });
}
