// Version 1 kept one workspace for all tabs, in the records "inputs" and "tokenizer".

/** @import { Source } from "../../sources/source.js" */
import { described, hashOf, randomId } from "../../sources/source.js";
import { SAMPLE } from "../inputs.js";
import { workspaceFrom } from "../workspace.js";
import { markUnfinished, wasUnfinished } from "./browser-tab.js";
import { read } from "./database.js";
import { store, tokenizerItem, workspaceItem } from "./shelf.js";

const KEYS = ["inputs", "tokenizer"];

/**
 * Make version 1's records the latest workspace. They are deleted only together with the writing
 * of the new ones; if there is no room for that, they stay and are returned as they are.
 */
export async function migrate() {
  const [inputs, tokenizer] = await Promise.all(KEYS.map(read));
  const hasTokenizer = tokenizer?.version === 1;
  if (inputs?.version !== 1 && !hasTokenizer) return null;
  const { version: _, ...fields } = tokenizer ?? {};
  /** @type {Source | undefined} */
  const source = hasTokenizer ? { ...fields, hash: await hashOf(fields.files) } : undefined;
  const workspace = workspaceFrom({
    inputs: inputs ?? SAMPLE,
    tokenizer: source && described(source),
  });
  const id = randomId();
  const items = [workspaceItem({ kind: "workspace", id, at: Date.now() }, workspace)];
  if (source) items.push(tokenizerItem(source, workspace.inputs.settings));
  try {
    await store(items, KEYS);
  } catch {
    return { workspace, source, unfinished: wasUnfinished(null) };
  }
  markUnfinished(id, wasUnfinished(null));
  markUnfinished(null, false);
  return null;
}
