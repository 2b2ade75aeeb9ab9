// A workspace is all that the user has set up in one browser tab, as plain data.

/** @import { Description } from "../sources/source.js" */
/** @import { Inputs } from "../types.js" */
/** @import { Workbench } from "./workbench.js" */
import { described, EXAMPLE } from "../sources/source.js";
import { inputsFrom, SAMPLE } from "./inputs.js";

/**
 * @typedef {object} Workspace
 * @property {Inputs} inputs
 * @property {Description} tokenizer
 * @property {[string, Description][]} slots The extra tokenizers, by slot, in the order added.
 * @property {Record<string, unknown>} tabs What each inspection tab keeps for itself.
 * @property {boolean} [padsAsTokenizer] Its link named no pad token, so the tokenizer's own applies.
 */

/** @type {Readonly<Workspace>} */
export const FIRST_WORKSPACE = { inputs: SAMPLE, tokenizer: EXAMPLE, slots: [], tabs: {} };

/**
 * A workspace from storage or a link, which may lack any part.
 * @param {Partial<Omit<Workspace, "inputs">> & {inputs?: object}} parts
 * @returns {Workspace}
 */
export function workspaceFrom({ inputs = {}, tokenizer = EXAMPLE, slots = [], tabs = {} }) {
  return { inputs: inputsFrom(inputs), tokenizer, slots, tabs };
}

/**
 * What is on the page now.
 * @param {Workbench} bench
 * @returns {Workspace}
 */
export function workspaceOn(bench) {
  return {
    inputs: bench.inputs,
    tokenizer: described(bench.tokenizer.chosen),
    slots: bench.slots.descriptions,
    tabs: bench.tabs.values,
  };
}
