/** @import { Site } from "./types.js" */
import { Engine } from "./engine/engine.js";
import { keepOffline } from "./engine/offline.js";
import { mountDecode } from "./panels/decode.js";
import { mountDrop } from "./panels/drop.js";
import { mountExports } from "./panels/exports.js";
import { mountForget } from "./panels/forget.js";
import { mountGrid } from "./panels/grid.js";
import { mountIds } from "./panels/ids.js";
import { mountInspect } from "./panels/inspect.js";
import { mountMessages } from "./panels/messages.js";
import { mountMode } from "./panels/mode.js";
import { mountNotebookLink } from "./panels/notebook-link.js";
import { mountReaders } from "./panels/readers.js";
import { mountRecent, mountUndoOfText } from "./panels/recent.js";
import { mountRoundTrip } from "./panels/round-trip.js";
import { mountSettings } from "./panels/settings.js";
import { mountStatus } from "./panels/status.js";
import { mountText } from "./panels/text.js";
import { mountSources, mountTokenizer } from "./panels/tokenizer.js";
import { mountTokens } from "./panels/tokens.js";
import { fetchOwn } from "./sources/download.js";
import { Autosave } from "./state/autosave.js";
import { Pointer } from "./state/pointer.js";
import { keepQuickCopy } from "./state/quick-copy.js";
import { recoverFromHalts } from "./state/recovery.js";
import { Visit } from "./state/visit.js";
import { Workbench } from "./state/workbench.js";
import { byId } from "./widgets/dom.js";
import { onPick } from "./widgets/file-input.js";
import { keepFocus } from "./widgets/focus.js";

/** @type {Promise<Site>} */
const site = fetchOwn("site.json", "The page’s settings").then((blob) => new Response(blob).json());
const bench = new Workbench(new Engine());
const pointer = new Pointer(bench);
const autosave = new Autosave(bench);
const visit = new Visit(bench, autosave, site);
recoverFromHalts(bench);
keepQuickCopy(bench, autosave);

// Panels ask Python in this order.
mountStatus(bench);
mountTokens(bench, pointer);
mountIds(bench, pointer);
mountGrid(bench, pointer);
mountRoundTrip(bench, pointer);
mountReaders(bench);
mountDecode(bench);
mountExports(bench);
mountText(bench, pointer);
const openData = mountMode(bench, pointer);
mountSettings(bench);
mountTokenizer(bench);
mountUndoOfText(bench);
mountRecent(bench, autosave);
mountDrop(bench, openDataOnceBegun);
mountForget(() => bench.track(visit.forget()));
mountMessages();
keepFocus();

/** @param {Site} site */
function mountSite(site) {
  mountSources(bench, site);
  if (site.notebook) mountNotebookLink(site.notebook);
}

/**
 * The workspace that the visit begins with would otherwise put its own mode back.
 * @param {File[]} files
 */
async function openDataOnceBegun(files) {
  await begun;
  await openData(files);
}

async function begin() {
  await Promise.all([visit.arrive(), site.then(mountSite)]);
  await bench.whenDrawn();
  keepOffline();
  await mountInspect(bench, pointer, await site);
}

const begun = bench.track(begin());
onPick(byId("data-file", HTMLInputElement), (files) => bench.track(openDataOnceBegun(files)));
