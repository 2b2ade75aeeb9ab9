/** @import { Loaded, Site } from "../types.js" */
/** @import { Fetcher, Workbench } from "../state/workbench.js" */
import { exampleSource, presetSource } from "../sources/download.js";
import { filesSource } from "../sources/dropped.js";
import { hubSource } from "../sources/hub.js";
import { counted } from "../widgets/counts.js";
import { button, byId } from "../widgets/dom.js";
import { onPick } from "../widgets/file-input.js";
import { clearNotice, showNotice } from "./messages.js";

/**
 * @param {Workbench} bench
 * @param {File[]} files
 */
export function openFiles(bench, files) {
  return bench.open(() => filesSource(files, bench.loaded?.source));
}

/** @param {Workbench} bench */
export function mountTokenizer(bench) {
  for (const id of ["tokenizer-file", "tokenizer-folder"]) {
    onPick(byId(id, HTMLInputElement), (files) => openFiles(bench, files));
  }
  bench.tokenizerChanged.on((loaded) => {
    const { source, info } = loaded;
    const facts = [info.model, counted(info.vocab_size, "token"), info.format];
    byId("tokenizer-name").textContent = source.name;
    byId("tokenizer-facts").textContent = facts.join(" · ");
    byId("tokenizer-facts").title = `Read from ${info.files.join(", ")}`;
    if (info.warnings.length) showNotice("warnings", info.warnings.join(" "), { warn: true });
    else clearNotice("warnings");
    offerLowercasing(bench, loaded);
  });
}

/**
 * @param {Workbench} bench
 * @param {Site} site
 */
export function mountSources(bench, { presets, hub }) {
  /**
   * @param {string} name
   * @param {string} kind
   * @param {Fetcher} fetcher
   */
  function addChoice(name, kind, fetcher) {
    const choice = button(name, () => bench.open(fetcher));
    choice.setAttribute("aria-pressed", "false");
    bench.tokenizerChanged.on(({ source }) => {
      choice.setAttribute("aria-pressed", String(source.kind === kind && source.name === name));
    });
    byId("presets").append(choice);
  }

  addChoice("Example", "example", exampleSource);
  for (const preset of presets) {
    addChoice(preset.name, "preset", (transfer) => presetSource(preset, transfer));
  }
  if (!hub) return;
  byId("hub").hidden = false;
  byId("hub").addEventListener("submit", (event) => {
    event.preventDefault();
    const { value } = byId("hub-name", HTMLInputElement);
    bench.open((transfer) => hubSource(hub, value, transfer));
  });
}

/**
 * @param {Workbench} bench
 * @param {Loaded} loaded
 */
function offerLowercasing(bench, { info }) {
  clearNotice("lowercase");
  if (!info.lacks_lowercasing || bench.inputs.settings.lowercase) return;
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
