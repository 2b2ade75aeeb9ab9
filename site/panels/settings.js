/** @import { Settings, Summary, TokenizerInfo } from "../types.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { DEFAULT_SETTINGS, wantsPadding } from "../state/settings.js";
import { grouped } from "../widgets/counts.js";
import { button, byId, element } from "../widgets/dom.js";

const SUGGESTIONS = 3;

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/**
 * Every control with `data-setting` edits the setting of that name.
 * @param {Workbench} bench
 */
export function mountSettings(bench) {
  const controls = /** @type {NodeListOf<Control>} */ (document.querySelectorAll("[data-setting]"));
  // The controls take input before this module has loaded.
  /** @type {Record<string, unknown>} */
  const early = {};
  for (const control of controls) {
    const name = /** @type {keyof Settings} */ (control.dataset.setting);
    const value = readControl(control);
    if (value !== DEFAULT_SETTINGS[name]) early[name] = value;
  }
  if (Object.keys(early).length) bench.set(early);
  for (const control of controls) {
    const name = /** @type {keyof Settings} */ (control.dataset.setting);
    control.addEventListener("input", () => bench.set({ [name]: readControl(control) }));
    bench.inputsChanged.on(({ settings }) => writeControl(control, settings[name]));
  }

  // A fixed length wins over the longest line.
  bench.inputsChanged.on(({ settings }) => {
    const longest = document.querySelector("[data-setting=pad_longest]");
    longest?.toggleAttribute("disabled", settings.pad_to !== null);
  });

  bench.tokenizerChanged.on(({ info }) => {
    const options = info.pad_candidates.map((value) => element("option", { value }));
    byId("pad-candidates").replaceChildren(...options);
    byId("stored-note").textContent = storedNote(info);
  });
  bench.painted.on((summary) => drawPadNote(bench, summary));
}

/** @param {Control} control */
function readControl(control) {
  if (control instanceof HTMLSelectElement || control.type === "text") return control.value;
  if (control.type === "checkbox") return control.checked;
  return control.value === "" ? null : control.valueAsNumber;
}

/**
 * @param {Control} control
 * @param {Settings[keyof Settings]} value
 */
function writeControl(control, value) {
  if (readControl(control) === value) return;
  if (typeof value === "boolean" && control instanceof HTMLInputElement) control.checked = value;
  else control.value = String(value ?? "");
}

/** @param {TokenizerInfo} info */
function storedNote({ stores_padding, stores_truncation, settings: { pad_to, max_length } }) {
  const length = typeof pad_to === "number" ? grouped(pad_to) : "the longest text";
  const stored = [
    stores_padding && `padding to ${length}`,
    stores_truncation && `truncation at ${grouped(max_length ?? 0)}`,
  ].filter(Boolean);
  return stored.length
    ? `The file itself stores ${stored.join(" and ")}. The tokenizers library applies that; ` +
        "transformers ignores it, and pads and cuts only as each call asks."
    : "";
}

/**
 * @param {Workbench} bench
 * @param {Summary} summary
 */
function drawPadNote(bench, { pad_id }) {
  const note = byId("pad-note");
  byId("pad-id").textContent = pad_id === null ? "" : `· id ${pad_id}`;
  note.hidden = pad_id !== null;
  if (pad_id !== null) return;
  const wanted = wantsPadding(bench.inputs.settings);
  const choices = (bench.loaded?.info.pad_candidates ?? [])
    .slice(0, SUGGESTIONS)
    .map((token) => button(`Pad with ${token}`, () => padWith(bench, token)));
  note.classList.toggle("warn", wanted);
  note.replaceChildren(
    `${whyNoPadId(bench)}${wanted ? ", so nothing is padded" : ""}. Pick one, or type it above.`,
    ...choices,
  );
}

/** @param {Workbench} bench */
function whyNoPadId({ inputs: { settings }, loaded }) {
  if (settings.pad_token) return `“${settings.pad_token}” is not in the vocabulary`;
  // The field may have been emptied, and transformers has pad tokens that no file names.
  const hasNone = !loaded?.info.settings.pad_token && settings.reader === "file";
  return hasNone ? "This tokenizer’s files name no pad token" : "No pad token is chosen";
}

/**
 * The button goes away with its note, so the focus moves to the control that it filled.
 * @param {Workbench} bench
 * @param {string} token
 */
function padWith(bench, token) {
  bench.set({ pad_token: token });
  byId("pad-token").focus();
}
