/** @import { Source } from "../sources/source.js" */
/** @import { Identified, Loaded, Settings, Site } from "../types.js" */
/** @import { Fetcher } from "../state/loading.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { exampleSource } from "../sources/download.js";
import { filesSource, identify, lookingAt, pathOf, withConfigs } from "../sources/dropped.js";
import { hubSource } from "../sources/hub.js";
import { fetchPreset } from "../state/finding.js";
import { KEEP_SETTINGS } from "../state/main-tokenizer.js";
import { counted } from "../widgets/counts.js";
import { button, byId } from "../widgets/dom.js";
import { onPick } from "../widgets/file-input.js";
import { clearNotice, showNotice } from "./messages.js";
import { openText } from "./text.js";

/**
 * Open files as the main tokenizer. Configs that come by themselves go with the one that is open.
 * @param {Workbench} bench
 * @param {Identified[]} found
 * @param {number} askedAt When the user dropped or picked them.
 */
export async function openFiles(bench, found, askedAt) {
  const [first] = found;
  if (first && found.every((each) => each.config_name)) return attachConfigs(bench, found, askedAt);
  /** @type {Record<string, () => void>} */
  const otherwise = {};
  if (first?.may_be_text) {
    otherwise["Use it as the text"] = () => bench.track(openText(bench, first.file, "text"));
  }
  const files = found.map(({ file }) => file);
  const fetcher = () => {
    if (first?.kind === "picture" && found.length === 1) {
      const advice = "Drop a tokenizer, a model folder or a text file.";
      throw new Error(`${first.file.name} is a picture. ${advice}`);
    }
    return filesSource(files);
  };
  const loaded = await bench.tokenizer.open(fetcher, { otherwise, askedAt });
  const mayBeSeveral = found.filter((each) => !each.config_name).length > 1;
  if (loaded && mayBeSeveral) await bench.track(sayPassedOver(bench, files, loaded));
}

/**
 * The loader takes the best form that it is given. Whoever brings a GGUF file together with a
 * tokenizer.json must not take the ids on screen for the GGUF file's.
 * @param {Workbench} bench
 * @param {File[]} files
 * @param {Loaded} loaded
 */
async function sayPassedOver(bench, files, loaded) {
  const read = filesSource(files).files.find(({ name }) => name === loaded.info.files[0]);
  const options = { ...lookingAt(files), standalone: true };
  const groups = await bench.engine.request(
    "compare.divide",
    { paths: files.map(pathOf) },
    options,
  );
  if (!read || !groups || bench.loaded?.source.hash !== loaded.source.hash) return;
  const others = groups
    .map((group) => group.flatMap((at) => files[at] ?? []))
    .filter((group) => !group.some((file) => file === read.blob))
    .flatMap((group) => group.slice(0, 1).map(pathOf));
  if (others.length === 0) return;
  const advice = `To check ${others.length > 1 ? "them" : "it"} against this one, use the Compare tab.`;
  showNotice("passed-over", `Opened ${read.name}, and not ${others.join(" or ")}. ${advice}`);
}

/**
 * Files picked as a tokenizer go to the loader whatever they are, since the user has said so.
 * @param {Workbench} bench
 * @param {File[]} files
 */
async function openPicked(bench, files) {
  const askedAt = performance.now();
  const found = await identify(bench.engine, files);
  if (found) await openFiles(bench, found, askedAt);
}

/**
 * @param {Workbench} bench
 * @param {Identified[]} found
 * @param {number} askedAt
 */
async function attachConfigs(bench, found, askedAt) {
  const configs = found.map(({ file }) => file);
  /** @type {Loaded | null} */
  let owner = null;
  const fetcher = () => {
    owner = bench.loaded;
    // With nothing to attach them to, Python says what the files are and what to load instead.
    if (!owner || owner.source.kind === "example") return filesSource(configs);
    return withConfigs(owner.source, found);
  };
  /** The settings stay, but a pad token that the user has not chosen follows the config. @param {Loaded} loaded */
  const settings = ({ info }) => {
    const untouched = bench.inputs.settings.pad_token === owner?.info.settings.pad_token;
    return untouched && info.settings.pad_token ? { pad_token: info.settings.pad_token } : {};
  };
  const loaded = await bench.tokenizer.open(fetcher, { settings, askedAt });
  if (!loaded) return;
  const { source } = owner ?? loaded;
  const names = configs.map((file) => file.name).join(" and ");
  if (owner && loaded.info.foreign_config) {
    const whose = `It seems to be another tokenizer’s: ${loaded.info.foreign_config}.`;
    await bench.tokenizer.undo();
    showNotice("attached", `Did not attach ${names} to ${source.name}. ${whose}`, { warn: true });
    return;
  }
  const attached = `Attached ${names} to ${source.name}. Your settings were kept.`;
  const doubt = doubtAbout(configs, source, loaded);
  showNotice("attached", `${attached} ${doubt}`.trim(), {
    warn: doubt !== "",
    actions: { Undo: () => bench.tokenizer.undo() },
  });
}

/**
 * Why configs may not belong to the tokenizer that they were attached to. Empty if nothing says so.
 * @param {File[]} configs
 * @param {Source} before
 * @param {Loaded} after
 */
function doubtAbout(configs, before, { source, info }) {
  const doubt = "It may be another tokenizer’s:";
  if (info.misfits.length > 0) {
    return `${doubt} this vocabulary has no ${info.misfits.join(" or ")}.`;
  }
  // Some configs, such as GPT-2's, name no token that could be checked.
  const replaced = source.files.length < before.files.length + configs.length;
  if (!replaced || source.hash === before.hash) return "";
  return `${doubt} it differs from the one that this tokenizer had, and takes its place.`;
}

/** @param {Workbench} bench */
export function mountTokenizer(bench) {
  const undo = byId("undo-tokenizer");
  for (const id of ["tokenizer-file", "tokenizer-folder"]) {
    onPick(byId(id, HTMLInputElement), (files) => bench.track(openPicked(bench, files)));
  }
  undo.addEventListener("click", () => bench.tokenizer.previous && bench.tokenizer.undo());
  bench.tokenizerChanged.on(({ source, info }) => {
    const facts = [info.model, counted(info.vocab_size, "token"), info.format];
    byId("tokenizer-name").textContent = source.name;
    byId("tokenizer-facts").textContent = facts.join(" · ");
    byId("tokenizer-facts").title = `Read from ${info.files.join(", ")}`;

    const { previous } = bench.tokenizer;
    if (!previous && document.activeElement === undo) byId("tokenizer-file").focus();
    undo.hidden = !previous;
    undo.ariaLabel = `Undo loading ${source.name}`;
    undo.title = `Back to ${previous?.name}, with its settings`;

    const sentences = info.warnings.map((warning) => warning.replace(/\.?$/, "."));
    const warnings = [...sentences, ...unfetchedWarning(source)];
    if (warnings.length) showNotice("warnings", warnings.join(" "), { warn: true });
    else clearNotice("warnings");
    clearNotice("attached");
    clearNotice("passed-over");
    offerLowercasing(bench);
  });
  bench.inputsChanged.on(({ settings }) => isFileAsItIs(settings) || clearNotice("lowercase"));
}

/** @param {Source} source */
function unfetchedWarning({ unfetched }) {
  if (!unfetched) return [];
  const cause = `The Hub was too busy to give ${unfetched.join(", ")}`;
  return [`${cause}, so a pad token or other settings may be missing. Load it again later.`];
}

/**
 * @param {Workbench} bench
 * @param {Site} site
 */
export function mountSources(bench, site) {
  /**
   * @param {string} name
   * @param {Source["kind"]} kind
   * @param {Fetcher} fetcher
   */
  function addChoice(name, kind, fetcher) {
    /** @param {{kind: string, name: string}} [source] */
    const isThis = (source) => source?.kind === kind && source.name === name;
    const choice = button(name, () => {
      const active = isThis(bench.loaded?.source) || isThis(bench.tokenizer.chosen);
      bench.tokenizer.open(fetcher, active ? { settings: KEEP_SETTINGS } : {});
    });
    const mark = () => choice.setAttribute("aria-pressed", String(isThis(bench.loaded?.source)));
    bench.tokenizerChanged.on(mark);
    mark();
    byId("presets").append(choice);
  }

  addChoice("Example", "example", exampleSource);
  for (const preset of site.presets) {
    addChoice(preset.name, "preset", (transfer) => fetchPreset(preset, transfer));
  }
  if (!site.hub) return;
  // The field is not in a <form>, because a sandboxed frame may not submit one.
  const name = byId("hub-name", HTMLInputElement);
  const load = () => {
    if (name.reportValidity())
      bench.tokenizer.open((transfer) => hubSource(bench.engine, site, name.value, transfer));
  };
  byId("hub-load").addEventListener("click", load);
  name.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && !event.isComposing && load(),
  );
  byId("hub").hidden = false;
}

/** @param {Settings} settings */
function isFileAsItIs({ lowercase, reader }) {
  return !lowercase && reader === "file";
}

/** @param {Workbench} bench */
function offerLowercasing(bench) {
  const info = bench.loaded?.info;
  clearNotice("lowercase");
  if (!info?.lacks_lowercasing || !isFileAsItIs(bench.inputs.settings)) return;
  const length = info.settings.pad_to ?? null;
  const label = length === null ? "Lowercase the text" : `Lowercase and truncate to ${length}`;
  const accept = () =>
    bench.set({ lowercase: true, ...(length === null ? {} : { max_length: length }) });
  showNotice(
    "lowercase",
    "The two files disagree: tokenizer_config.json asks for lowercasing, and the tokenizer does " +
      "none. A model trained on lowercased text gets other ids than it learned.",
    { warn: true, actions: { [label]: accept } },
  );
}
