// Reading a file drops its byte order mark. Python's `open` keeps that of UTF-8 as a character,
// which gets ids of its own, so the user is told and may have it back.

/** @import { Workbench } from "../state/workbench.js" */
import { clearNotice, showNotice } from "./messages.js";

/** @typedef {"text" | "pair" | "template"} Field */

const NOTICE = "byte-order-mark";
const MARKS = [
  { encoding: "UTF-8", bytes: [0xef, 0xbb, 0xbf] },
  { encoding: "UTF-16", bytes: [0xff, 0xfe] },
  { encoding: "UTF-16", bytes: [0xfe, 0xff] },
];

/** What the notice is about. @type {{field: Field, text: string | null} | null} */
let subject = null;

/**
 * The encoding that the file's byte order mark names; null if it has none.
 * @param {Blob} file
 */
export async function markedEncoding(file) {
  const start = new Uint8Array(await file.slice(0, 3).arrayBuffer());
  return MARKS.find(({ bytes }) => bytes.every((byte, at) => byte === start[at]))?.encoding ?? null;
}

/**
 * @param {Workbench} bench
 * @param {Field} field It has just been given the file's text.
 * @param {string} fileName
 * @param {string | null} encoding
 */
export function sayMarkLeftOut(bench, field, fileName, encoding) {
  if (subject?.field === field) clearNotice(NOTICE);
  if (!encoding) return;
  const text = bench.inputs[field];
  subject = { field, text };
  const message =
    `${fileName} starts with the byte order mark of ${encoding}, which was left out. ` +
    "A program that keeps it reads U+FEFF there, which can change the ids.";
  const keep = () => bench.edit({ [field]: `\ufeff${text}` });
  showNotice(NOTICE, message, { actions: { "Keep the mark": keep } });
}

/** @param {Workbench} bench */
export function mountMarkNotice(bench) {
  bench.inputsChanged.on((inputs) => {
    if (!subject || inputs[subject.field] === subject.text) return;
    subject = null;
    clearNotice(NOTICE);
  });
}
