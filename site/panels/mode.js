// The switch between plain text and a conversation.

/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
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
