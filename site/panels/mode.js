// The switch between plain text and a conversation, and the files that go with the latter.

/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { areLoneConfigs } from "../sources/dropped.js";
import { isConversation, isTemplate } from "../sources/file-kinds.js";
import { readText } from "../sources/text-file.js";
import { byId } from "../widgets/dom.js";

const MODES = /** @type {const} */ (["text", "chat"]);

/**
 * Chat mode's panels load when it is first shown, so that the first ids do not wait for them.
 * @param {Workbench} bench
 * @param {Pointer} pointer
 */
export function mountMode(bench, pointer) {
  let asked = false;

  async function mountChat() {
    const chat = await import("../chat/index.js").catch(() => {
      throw new Error("A file under chat/ could not be fetched. Reload to try again.");
    });
    await chat.mount(bench, pointer);
  }

  for (const mode of MODES) {
    const choice = byId(`${mode}-mode`);
    choice.addEventListener("click", () => bench.inputs.mode !== mode && bench.edit({ mode }));
    bench.inputsChanged.on((inputs) => {
      choice.ariaPressed = String(inputs.mode === mode);
    });
  }
  bench.inputsChanged.on(({ mode }) => {
    document.body.classList.toggle("chat", mode === "chat");
    if (mode !== "chat" || asked) return;
    asked = true;
    bench.track(mountChat());
  });
}

/**
 * Open a dropped file if it is a conversation or a template. False if it is neither.
 * @param {Workbench} bench
 * @param {File} file
 */
export async function openChatFile(bench, file) {
  // Outside Chat mode, a chat_template.jinja is one more file of the tokenizer that is open.
  const attaches =
    bench.inputs.mode === "text" &&
    bench.loaded?.source.kind !== "example" &&
    areLoneConfigs([file]);
  if (isTemplate(file) && !attaches) await openForChat(bench, file, "template");
  else if (await isConversation(file)) await openForChat(bench, file, "conversation");
  else return false;
  return true;
}

/**
 * @param {Workbench} bench
 * @param {File} file
 * @param {"conversation" | "template"} field
 */
export async function openForChat(bench, file, field) {
  bench.replace({ mode: "chat", [field]: await readText(file) }, file.name);
}
