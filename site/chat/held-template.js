// A template is code. One that comes in a link waits here until the user runs it.

/** @import { Workbench } from "../state/workbench.js" */
import { button, byId, element } from "../widgets/dom.js";

/** @param {Workbench} bench */
export function mountHeldTemplate(bench) {
  const source = element("pre", { class: "well", tabindex: "0" });
  const run = button("Run the template", () => {
    const template = bench.inputs.held_template;
    bench.replace({ template, held_template: null }, "The link’s template");
    byId("chat-mode").focus();
  });
  const discard = button("Discard it", () => {
    bench.edit({ held_template: null });
    byId("chat-mode").focus();
  });
  const message = "This link brings a chat template. That is code, so it has not been run or used.";
  const view = element(
    "div",
    { id: "held-template", class: "message warn wide chat-only", role: "status" },
    element("p", {}, message),
    run,
    discard,
    element("details", {}, element("summary", {}, "Read it first"), source),
  );
  byId("tokenizer-card").after(view);

  function draw() {
    const held = bench.inputs.held_template;
    view.hidden = held === null;
    if (source.textContent !== (held ?? "")) source.textContent = held;
  }
  bench.inputsChanged.on(draw);
  draw();
}
