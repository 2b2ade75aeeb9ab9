// The address says which workspace a browser tab shows:
//
//   no fragment    the user's own
//   #v=3&text=…    a share link, as it was sent
//   #copy=ID       a share link that the user has changed, stored beside their own workspace

/** @import { Workbench } from "./workbench.js" */
/** @import { Workspace } from "./workspace.js" */
import { clearNotice, showNotice } from "../panels/messages.js";
import { readFragment, writeFragment } from "./share-link.js";
import { workspaceOn } from "./workspace.js";

/** After Share, the address bar shows a link, and the history entry knows what it stands for. */
function fragment() {
  return history.state?.standsFor ?? location.hash;
}

/** Throws if it is a link that cannot be read. */
export function readAddress() {
  const copy = new URLSearchParams(fragment().slice(1)).get("copy");
  return { link: readFragment(fragment()), copy };
}

/** @param {string | null} copy The id of a changed link, or null for the user's own workspace. */
export function showAddress(copy) {
  const hash = copy ? `#copy=${copy}` : "";
  if (location.hash !== hash) history.replaceState(null, "", plainAddress() + hash);
}

/** Leave a link by a new history entry, so that Back returns to it. */
export function pushPlainAddress() {
  history.pushState(null, "", plainAddress());
}

/**
 * A link to what is on the page. It stays in the address bar until the next change.
 * @param {Workbench} bench
 */
export function shareLink(bench) {
  const workspace = workspaceOn(bench);
  history.replaceState({ standsFor: fragment() }, "", writeFragment(workspace));
  const sentences = whatStaysBehind(workspace);
  if (sentences.length > 0) showNotice("shared", sentences.join(" "));
  else clearNotice("shared");
  return location.href;
}

/** @param {Workspace} workspace */
function whatStaysBehind({ inputs, tokenizer, slots }) {
  const sentences = [];
  if (tokenizer.kind === "files") {
    const advice = "Send the files with it, or it opens with the example in their place.";
    sentences.push(`The link does not carry your files (${tokenizer.name}). ${advice}`);
  }
  if (inputs.mode === "data") sentences.push("Your data files and their options stay behind.");
  if (slots.length > 0) sentences.push("The tokenizers in Compare stay behind.");
  return sentences;
}

function plainAddress() {
  return location.pathname + location.search;
}
