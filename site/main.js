/** @import { Site } from "./types.js" */
import { Engine } from "./engine/engine.js";
import { mountDecode } from "./panels/decode.js";
import { mountDrop } from "./panels/drop.js";
import { mountExports } from "./panels/exports.js";
import { mountGrid } from "./panels/grid.js";
import { mountIds } from "./panels/ids.js";
import { mountInspect } from "./panels/inspect.js";
import { mountRoundTrip } from "./panels/round-trip.js";
import { mountSettings } from "./panels/settings.js";
import { mountStatus } from "./panels/status.js";
import { mountText } from "./panels/text.js";
import { mountSources, mountTokenizer } from "./panels/tokenizer.js";
import { mountTokens } from "./panels/tokens.js";
import { fetchOwn } from "./sources/download.js";
import { Pointer } from "./state/pointer.js";
import { recoverFromHalts } from "./state/recovery.js";
import { Visit } from "./state/visit.js";
import { Workbench } from "./state/workbench.js";
import { byId } from "./widgets/dom.js";

const bench = new Workbench(new Engine());
const pointer = new Pointer(bench);
const visit = new Visit(bench);
const slotLost = recoverFromHalts(bench);

// Panels ask Python in this order.
mountStatus(bench);
mountTokens(bench, pointer);
mountIds(bench, pointer);
mountGrid(bench, pointer);
mountRoundTrip(bench, pointer);
mountDecode(bench);
mountExports(bench);
mountText(bench, pointer);
mountSettings(bench);
mountTokenizer(bench);
mountDrop(bench);
byId("forget").addEventListener("click", () => bench.track(visit.forget()));

async function begin() {
  /** @type {Site} */
  const site = await (await fetchOwn("site.json")).json();
  mountSources(bench, site);
  if (site.notebook) {
    byId("notebook", HTMLAnchorElement).href = site.notebook;
    byId("notebook").hidden = false;
  }
  await visit.begin(site);
  await bench.whenDrawn();
  // Without it the page still works, only not offline.
  navigator.serviceWorker?.register("sw.js").catch(() => {});
  await mountInspect(bench, pointer, site, slotLost);
}

bench.track(begin());
