/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { readText } from "../sources/text-file.js";
import { counted } from "../widgets/counts.js";
import { byId } from "../widgets/dom.js";
import { onPick } from "../widgets/file-input.js";
import { TextBox } from "../widgets/text-box.js";
import { markedEncoding, mountMarkNotice, sayMarkLeftOut } from "./byte-order-mark.js";
import { clearNotice, showNotice } from "./messages.js";

/** The file last chosen for each box. @type {Map<string, File>} */
const chosen = new Map();

/**
 * @param {Workbench} bench
 * @param {File} file
 * @param {"text" | "pair"} box
 */
export async function openText(bench, file, box) {
  chosen.set(box, file);
  const [text, encoding] = await Promise.all([readText(file), markedEncoding(file)]);
  if (chosen.get(box) !== file) return;
  bench.replace({ [box]: text }, file.name);
  sayMarkLeftOut(bench, box, file.name, encoding);
  const message = `${file.name} holds U+FFFD (�) or NUL, so it may be in another encoding. Save it as UTF-8.`;
  if (isSuspect(text)) showNotice("encoding", message, { warn: true });
  else clearNotice("encoding");
}

/**
 * @param {Workbench} bench
 * @param {File} file
 * @param {"conversation" | "template"} field
 */
export async function openForChat(bench, file, field) {
  const [text, encoding] = await Promise.all([readText(file), markedEncoding(file)]);
  // Data mode uses the template too.
  const mode = field === "template" && bench.inputs.mode === "data" ? "data" : "chat";
  bench.replace({ mode, [field]: text }, file.name);
  // A mark before JSON is outside every message, so it could not change an id.
  if (field === "template") sayMarkLeftOut(bench, field, file.name, encoding);
}

/**
 * Bytes that are not UTF-8 become U+FFFD, and UTF-16 with no byte order mark is full of NULs.
 * @param {string} text
 */
function isSuspect(text) {
  return text.includes("\ufffd") || text.includes("\0");
}

/**
 * @param {Workbench} bench
 * @param {Pointer} pointer
 */
export function mountText(bench, pointer) {
  const first = new TextBox(byId("text", HTMLTextAreaElement));
  const second = new TextBox(byId("pair", HTMLTextAreaElement));
  const paired = byId("paired", HTMLInputElement);

  for (const [sequence, box] of [first, second].entries()) {
    box.onEdit = (text) => bench.edit(sequence ? { pair: text } : { text });
    box.onTooLong = () => bench.fail("That would take the text over the page's limit of 32 MB.");
    box.onPoint = (offset, byCaret) => {
      pointer.move(offset === null ? null : { sequence, offset }, "text", byCaret);
    };
    pointer.moved.on(({ span, origin }) => {
      const own = span?.sequence === sequence && bench.inputs.mode === "text";
      box.light(own ? span.units : null, origin !== "text");
    });
  }
  paired.addEventListener("change", () =>
    bench.edit({ pair: paired.checked ? bench.inputs.held_pair : null }),
  );

  bench.inputsChanged.on(({ text, pair, held_pair }) => {
    first.text = text;
    second.text = pair ?? held_pair;
    paired.checked = pair !== null;
    byId("pair-field").hidden = pair === null;
    if (!isSuspect(text) && !isSuspect(pair ?? "")) clearNotice("encoding");
  });
  bench.forgetting.on(() => {
    first.clearHistory();
    second.clearHistory();
  });
  bench.painted.on(({ characters, bytes, rows, row }) => {
    const counts = [counted(characters, "character"), counted(bytes, "byte")];
    if (rows > 1) counts[0] = `Line ${row + 1}: ${counts[0]}`;
    if (bench.inputs.mode === "chat") counts[0] = `Rendered: ${counts[0]}`;
    else if (bench.inputs.text.includes("\r\n")) counts.push("CRLF kept");
    byId("text-counts").textContent = counts.join(" · ");
  });

  mountMarkNotice(bench);
  if (first.text) bench.edit({ text: first.text });
  onPick(byId("text-file", HTMLInputElement), ([file]) => {
    bench.track(openText(bench, file, "text"));
  });
}
