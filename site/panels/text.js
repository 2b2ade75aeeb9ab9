/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { readText } from "../sources/text-file.js";
import { SAMPLE } from "../state/sample.js";
import { counted } from "../widgets/counts.js";
import { byId } from "../widgets/dom.js";
import { onPick } from "../widgets/file-input.js";
import { TextBox } from "../widgets/text-box.js";
import { clearNotice, showNotice } from "./messages.js";

/** The file last chosen for each box. @type {Map<string, File>} */
const chosen = new Map();
/** What a file took the place of, until it is edited. @type {{box: "text" | "pair", own: string, text: string} | null} */
let replaced = null;

/**
 * @param {Workbench} bench
 * @param {File} file
 * @param {"text" | "pair"} box
 */
export async function openText(bench, file, box) {
  chosen.set(box, file);
  const { text, damaged } = await readText(file);
  if (chosen.get(box) !== file) return;
  const own = replaced?.box === box ? replaced.own : (bench.inputs[box] ?? "");
  bench.edit({ [box]: text });
  replaced = { box, own, text };
  if (own !== "" && own !== text && own !== SAMPLE.text) {
    const actions = { Undo: () => bench.edit({ [box]: own }) };
    showNotice("replaced", `${file.name} has replaced your text.`, { actions });
  }
  const message = `${file.name} is not valid UTF-8 or UTF-16. Its bad bytes became U+FFFD (�).`;
  if (damaged) showNotice("encoding", message, { warn: true });
  else clearNotice("encoding");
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
      box.light(span?.sequence === sequence ? span.units : null, origin !== "text");
    });
  }
  paired.addEventListener("change", () =>
    bench.edit({ pair: paired.checked ? second.text : null }),
  );

  bench.inputsChanged.on(({ text, pair }) => {
    first.text = text;
    if (pair !== null) second.text = pair;
    paired.checked = pair !== null;
    byId("pair-field").hidden = pair === null;
    if (replaced && replaced.text !== bench.inputs[replaced.box]) {
      replaced = null;
      clearNotice("replaced");
    }
  });
  bench.forgetting.on(() => {
    second.text = "";
    first.clearHistory();
    second.clearHistory();
  });
  bench.painted.on(({ characters, bytes, rows, row }) => {
    const counts = [counted(characters, "character"), counted(bytes, "byte")];
    if (rows > 1) counts[0] = `Line ${row + 1}: ${counts[0]}`;
    if (bench.inputs.text.includes("\r\n")) counts.push("CRLF kept");
    byId("text-counts").textContent = counts.join(" · ");
  });

  if (first.text) bench.edit({ text: first.text });
  onPick(byId("text-file", HTMLInputElement), ([file]) => {
    if (file) bench.track(openText(bench, file, "text"));
  });
}
