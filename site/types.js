// The shapes that cross between the page's modules, and between the page and Python.

/**
 * Mirrors `Settings` in tokweb/display/settings.py. Null means off.
 * @typedef {object} Settings
 * @property {boolean} special_tokens
 * @property {boolean} batch
 * @property {boolean} lowercase
 * @property {number | null} pad_to
 * @property {boolean} pad_longest
 * @property {number | null} pad_multiple
 * @property {"left" | "right"} pad_side
 * @property {string} pad_token
 * @property {number | null} max_length
 * @property {number | null} stride
 * @property {"left" | "right"} truncate_side
 * @property {"longest_first" | "only_first" | "only_second"} strategy
 */

/** @typedef {{text: string, pair: string | null, settings: Settings}} Inputs */

/** @typedef {{name: string, blob: Blob}} NamedFile */

/**
 * A tokenizer's files, and where they came from.
 * @typedef {object} Source
 * @property {"example" | "preset" | "hub" | "files"} kind
 * @property {string} name
 * @property {NamedFile[]} files
 * @property {string} [split] The split rule of a rank file.
 */

/**
 * @typedef {object} TokenizerInfo
 * @property {string} model
 * @property {number} vocab_size
 * @property {string} format
 * @property {string[]} files
 * @property {string[]} warnings
 * @property {Partial<Settings>} settings
 * @property {boolean} stores_padding
 * @property {boolean} stores_truncation
 * @property {string[]} pad_candidates
 * @property {boolean} lacks_lowercasing
 */

/** @typedef {{source: Source, info: TokenizerInfo}} Loaded */

/**
 * Mirrors `Piece` in tokweb/display/pieces.py.
 * @typedef {object} Piece
 * @property {number} id
 * @property {string} token As the vocabulary spells it.
 * @property {"text" | "special" | "padding" | "unknown"} kind
 * @property {(string | number)[]} parts Text, and bytes that are only part of a character.
 */

/**
 * The counts are those of the row in view.
 * @typedef {object} Summary
 * @property {number} rows
 * @property {number} row
 * @property {number} tokens
 * @property {number} padding
 * @property {number} characters
 * @property {number} bytes
 * @property {number} all_tokens
 * @property {number | null} pad_id
 * @property {BlockRange | null} in_view
 * @property {Block[] | null} blocks Those that are `in_view`.
 */

/** @typedef {{start: number, pieces: Piece[], breaks: number[]}} Block */

/** @typedef {{size: number, start: number, end: number}} BlockRange */

/**
 * Tokens `start` to `end` of a row, and the text they came from. `span` counts code points in the
 * whole text (0) or second text (1), and `units` is the same span in UTF-16.
 * @typedef {object} Pointed
 * @property {number} row
 * @property {number} start
 * @property {number} end
 * @property {Piece} piece
 * @property {{sequence: number, span: [number, number], units: [number, number]} | null} source
 */

/** @typedef {{name: string, repo: string, files: {name: string, url: string, size: number}[]}} Preset */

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
 */

/**
 * What the panels below the first screen get from the page.
 * @typedef {object} Context
 * @property {() => Inputs} inputs
 * @property {() => Loaded | null} tokenizer The main one.
 * @property {Preset[]} presets
 * @property {(listener: () => void) => void} onChange After the inputs or the main tokenizer have
 *   changed, and the first screen has been drawn.
 * @property {(listener: () => void) => void} onForget
 * @property {(listener: (token: Pointed) => void) => void} onTokenClick
 * @property {(listener: (slot: string) => void) => void} onSlotLost An extra tokenizer was dropped
 *   because work on it hung or ran out of memory.
 * @property {(name: string, args?: object, options?: RequestOptions) => Promise<any>} request
 *   Null if it went stale or was stopped; rejects with a `RequestError` if Python refuses. A handler
 *   that returns bytes gives a `Blob`.
 * @property {(slot: string, from: File[] | Preset) => Promise<Loaded | null>} load Null if it failed
 *   or was stopped, which the page then says itself; the slot keeps what it had.
 * @property {(slot: string) => void} unload
 * @property {(name: string, content: Blob) => void} download
 * @property {(error: unknown) => void} showError In the page's alert.
 */

export {};
