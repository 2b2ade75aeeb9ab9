import { encodingOf } from "./dropped.js";

export const LONGEST_TEXT = 32 * 2 ** 20;

/**
 * A file's text, line ends untouched. `damaged` means that some bytes became U+FFFD.
 * @param {File} file
 */
export async function readText(file) {
  if (file.size > LONGEST_TEXT) {
    throw new Error(`${file.name} is over the page's limit of 32 MB of text.`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = encodingOf(bytes.subarray(0, 1024));
  try {
    return { text: new TextDecoder(encoding, { fatal: true }).decode(bytes), damaged: false };
  } catch {
    return { text: new TextDecoder(encoding).decode(bytes), damaged: true };
  }
}
