// The shapes that cross between the page's modules. Those of Python's requests are in requests.js.

/** @import { Args, RequestName, Result } from "./requests.js" */

/** @typedef {import("./requests.js").BlockRange} BlockRange */
/** @typedef {import("./requests.js").Inputs} Inputs */
/** @typedef {import("./requests.js").Overview} Summary */
/** @typedef {import("./requests.js").Pointed} Pointed */
/** @typedef {import("./requests.js").Settings} Settings */
/** @typedef {import("./requests.js").TokenizerInfo} TokenizerInfo */

/** @typedef {import("./sources/source.js").NamedFile} NamedFile */
/** @typedef {import("./sources/source.js").Source} Source */

/** @typedef {Partial<Omit<Inputs, "settings">> & {settings?: Partial<Settings>}} InputChanges */

/** @typedef {import("./requests.js").FileIdentity & {file: File}} Identified */

/** @typedef {{source: Source, info: TokenizerInfo}} Loaded */

/**
 * A loaded tokenizer, as the request `pickles.dump` gives it.
 * @typedef {{identity: string, info: TokenizerInfo, blob: Blob}} QuickCopy
 */

/**
 * A file that is too large for some hosts comes in parts.
 * @typedef {{name: string, size: number} & ({url: string} | {parts: string[]})} PresetFile
 */

/** @typedef {{name: string, repo: string, files: PresetFile[]}} Preset */

/**
 * site.json, which the site builder writes.
 * @typedef {object} Site
 * @property {{path: string, stdlib: string, files: Record<string, number>}} pyodide
 * @property {string} micropip
 * @property {string} wheel
 * @property {Preset[]} presets
 * @property {string | null} hub
 * @property {string | null} notebook
 */

/**
 * @typedef {object} RequestOptions
 * @property {string} [key] A newer request with the same key makes this one stale.
 * @property {boolean} [keep] Answer even if the inputs or the tokenizer change meanwhile.
 * @property {boolean} [quiet] Leave the status at `ready`, unless it takes long.
 * @property {string} [label] What the status says if it takes long.
 * @property {() => boolean} [stopGently] Stop calls this first, and spares Python if it gives true.
 * @property {number} [patience] Seconds that the watchdog waits beyond its usual time.
 * @property {NamedFile[]} [files] Python finds these in `session.files`.
 */

/**
 * Asks Python. Null if the request went stale or was stopped.
 * @typedef {<Name extends RequestName>(name: Name, args: Args<Name>, options?: RequestOptions)
 *   => Promise<Result<Name> | null>} Ask
 */

/**
 * What the panels below the first screen get from the page.
 * @typedef {object} Context
 * @property {() => Inputs} inputs
 * @property {(changes: InputChanges, by: string) => void} replaceInputs Show something
 *   else on the first screen. The user is offered their own text back.
 * @property {(name: string) => import("./state/tab-states.js").TabState} stateOf What the tab of
 *   this name keeps in the workspace.
 * @property {() => Promise<Map<string, Loaded>>} slots The extra tokenizers, in the order added.
 *   They are part of the workspace, and after a reload the first call loads them.
 * @property {(reader: Settings["reader"]) => void} chooseReader For the whole page.
 * @property {() => Loaded | null} tokenizer The main one.
 * @property {Preset[]} presets
 * @property {(listener: () => void) => void} onChange After the inputs or the main tokenizer have
 *   changed, and the first screen has been drawn.
 * @property {(listener: () => void) => void} onForget
 * @property {(listener: (token: Pointed) => void) => void} onTokenClick
 * @property {(listener: (slot: string) => void) => void} onSlotLost An extra tokenizer was dropped
 *   because work on it hung or ran out of memory.
 * @property {Ask} request Rejects with a `RequestError` if Python refuses.
 * @property {(slot: string, from: File[] | Preset) => Promise<Loaded | null>} load Null if it failed
 *   or was stopped, which the page then says itself; the slot keeps what it had.
 * @property {(files: File[]) => Promise<Identified[] | null>} identify What Python takes each for.
 * @property {(slot: string) => void} unload
 * @property {(name: string, content: Blob) => void} download
 * @property {(error: unknown) => void} showError In the page's alert.
 */

export {};
