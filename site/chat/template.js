// The chat template: the tokenizer's own until the user edits it or brings another.

/** @import { Workbench } from "../state/workbench.js" */
import { openForChat } from "../panels/text.js";
import { button, byId, element } from "../widgets/dom.js";
import { fileButton } from "../widgets/file-input.js";
import { codeBox } from "./code-box.js";

const FAULTY_LINE = /^chat template, line (\d+)/;

/** @param {Workbench} bench */
export function mountTemplate(bench) {
  const { view, box } = codeBox("template", "Chat template");
  const origin = element("span", { id: "template-origin", class: "muted" });
  const named = element("select", { "aria-label": "The tokenizer’s templates", hidden: "" });
  const back = button("Use the tokenizer’s own", () => {
    bench.replace({ template: null }, "The tokenizer’s own");
    byId("template").focus();
  });
  back.className = "quiet";
  /** @param {[File, ...File[]]} files */
  const take = ([file]) => bench.track(openForChat(bench, file, "template"));
  const open = fileButton("template-file", "Open template", take, { quiet: true });
  const heading = element("h2", { id: "template-heading" }, "Template");
  const actions = element("span", { class: "row actions" }, back, open);
  const head = element("div", { class: "card-head" }, heading, origin, named, actions);
  const attributes = { id: "template-card", class: "card chat-only" };
  byId("tokens-card").after(
    element("section", { ...attributes, "aria-labelledby": heading.id }, head, view),
  );

  /** The tokenizer's own, by name. @type {Map<string, string>} */
  let own = new Map();
  /** The one of those that goes with the conversation. @type {string | null} */
  let usual = null;
  /** @type {unknown} */
  let ownOf = null;

  function draw() {
    const { template } = bench.inputs;
    box.text = template ?? own.get(usual ?? "") ?? "";
    const name = template === null ? usual : [...own].find(([, each]) => each === template)?.[0];
    if (name) origin.textContent = "The tokenizer’s own";
    else if (template !== null) origin.textContent = "Yours";
    else if (ownOf !== bench.loaded) origin.textContent = "";
    else
      origin.textContent =
        own.size > 0 ? "Choose one" : "This tokenizer has none: write or drop one";
    named.value = name ?? "";
    back.hidden = template === null || usual === null;
  }

  /** Neither request runs a template, so one that fails or loops can still be read and mended. */
  async function fetchOwn() {
    const { engine, loaded } = bench;
    if (bench.inputs.mode !== "chat" || !loaded) return;
    if (ownOf !== loaded) {
      const options = { key: "own templates", keep: true };
      const templates = await engine.request("chat.own_templates", {}, options);
      if (!templates) return;
      [own, ownOf] = [new Map(Object.entries(templates)), loaded];
      named.replaceChildren(...[...own.keys()].map((name) => new Option(name, name)));
      named.hidden = own.size === 0 || (own.size === 1 && own.has("default"));
    }
    const answer = await engine.request("chat.usual_template", {}, { key: "usual template" });
    if (!answer) return;
    usual = answer.name;
    draw();
  }

  function lightFault() {
    const number = Number(FAULTY_LINE.exec(bench.refusal)?.[1] ?? 0);
    const line = [...box.text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)][number - 1];
    const typing = view.contains(document.activeElement);
    box.light(line ? [line.index, line.index + line[0].trimEnd().length] : null, !typing);
  }

  box.onEdit = (template) => bench.edit({ template });
  named.addEventListener("input", () => {
    const template = named.value === usual ? null : (own.get(named.value) ?? null);
    bench.replace({ template }, `“${named.value}”`);
  });
  bench.inputsChanged.on(() => {
    box.light(null, false);
    draw();
  });
  bench.forgetting.on(() => {
    [own, usual, ownOf] = [new Map(), null, null];
    box.clearHistory();
  });
  const refresh = () => bench.track(fetchOwn().then(lightFault));
  bench.settled.on(refresh);
  bench.paused.on(refresh);
  draw();
  return refresh();
}
