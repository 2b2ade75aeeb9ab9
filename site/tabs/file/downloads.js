/** @import { Context } from "../../types.js" */
import { button, element } from "../../widgets/dom.js";
import { asker, capitalized } from "../parts.js";

/**
 * The tokenizer as it was loaded, in either format.
 * @param {Context} context
 */
export function downloads(context) {
  const { ask, problem } = asker(context);
  const note = element("p", { class: "note warn", role: "status" });

  /**
   * @param {"json" | "gguf"} format
   * @param {boolean} lossy
   */
  async function save(format, lossy) {
    note.replaceChildren();
    const loaded = context.tokenizer();
    const options = { keep: true, label: "Writing the file" };
    const outcome = await ask("file.convert", { format, lossy }, options);
    if (!outcome || context.tokenizer() !== loaded) return;
    if (outcome.refusal) {
      note.append(outcome.refusal);
      if (outcome.has_nearest) {
        note.append(button("Download the nearest thing", () => save(format, true)));
      }
      return;
    }
    const content = await ask("file.converted", { format, lossy }, options);
    if (!content) return;
    context.download(`tokenizer.${format}`, content);
    const warnings = lossy ? ["this file can give other ids than the original"] : outcome.warnings;
    if (warnings.length > 0) note.append(`${warnings.map(capitalized).join(". ")}.`);
  }

  const caption = element("span", { class: "muted" });
  const buttons = element(
    "div",
    { class: "row" },
    button("tokenizer.json", () => save("json", false)),
    button("GGUF", () => save("gguf", false)),
    caption,
  );
  const title = element("h3", {}, "Download");
  return {
    view: element("div", { class: "panel" }, title, buttons, problem, note),
    reset() {
      caption.textContent =
        context.inputs().settings.reader === "file"
          ? "As loaded, without this page’s settings."
          : "With the pipeline shown here, but without this page’s other settings.";
      note.replaceChildren();
      problem.replaceChildren();
    },
  };
}
