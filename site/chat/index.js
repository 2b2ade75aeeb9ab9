// Chat mode's own panels. The others show the rendered text as they would any text.

/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { mountConversation } from "./conversation.js";
import { mountHeldTemplate } from "./held-template.js";
import { mountRendered } from "./rendered.js";
import { mountTemplate } from "./template.js";

/**
 * @param {Workbench} bench
 * @param {Pointer} pointer
 */
export async function mount(bench, pointer) {
  mountConversation(bench);
  mountHeldTemplate(bench);
  await Promise.all([mountTemplate(bench), mountRendered(bench, pointer)]);
}
