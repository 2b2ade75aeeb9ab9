// The chat template: the tokenizer's own until the user edits it or brings another.

/** @import { Workbench } from "../state/workbench.js" */
import { openForChat } from "../panels/text.js";
import { button, byId, element } from "../widgets/dom.js";
import { fileButton } from "../widgets/file-input.js";
import { codeBox } from "./code-box.js";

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
  /** One that was picked from the list, and whose it is. @type {{template: string, hash?: string} | null} */
  let picked = null;

  const usualText = () => own.get(usual ?? "") ?? "";

  function draw() {
    const { template } = bench.inputs;
    box.text = template ?? usualText();
    const name = template === null ? usual : [...own].find(([, each]) => each === template)?.[0];
    origin.textContent = whose(name);
    named.value = name ?? "";
    back.hidden = template === null || usual === null;
  }

  /**
   * Only a template that goes when the tokenizer does is called the tokenizer's own.
   * @param {string | null | undefined} name That of the tokenizer's template which reads the same.
   */
  function whose(name) {
    const { template } = bench.inputs;
    if (template !== null && template !== picked?.template) {
      return name ? "Your copy of the tokenizer’s" : "Yours";
    }
    if (ownOf !== bench.loaded) return "";
    if (name) return "The tokenizer’s own";
    return own.size > 0 ? "Choose one" : "This tokenizer has none: write or drop one";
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
    const { kind, details } = bench.refusal ?? {};
    const number = kind === "TemplateError" ? Number(details?.line ?? 0) : 0;
    const line = [...box.text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)][number - 1];
    const typing = view.contains(document.activeElement);
    box.light(line ? [line.index, line.index + line[0].trimEnd().length] : null, !typing);
  }

  // An edit that has been undone leaves no template of the user's.
  box.onEdit = (text) => bench.edit({ template: text === usualText() ? null : text });
  named.addEventListener("input", () => {
    const template = named.value === usual ? null : (own.get(named.value) ?? null);
    picked = template === null ? null : { template, hash: bench.loaded?.source.hash };
    bench.replace({ template }, `“${named.value}”`);
  });
  bench.tokenizerChanged.on(({ source }) => {
    if (!picked || source.hash === picked.hash) return;
    const isInUse = bench.inputs.template === picked.template;
    picked = null;
    if (isInUse) bench.edit({ template: null });
  });
  bench.inputsChanged.on(() => {
    box.light(null, false);
    draw();
  });
  bench.forgetting.on(() => {
    [own, usual, ownOf, picked] = [new Map(), null, null, null];
    box.clearHistory();
  });
  const refresh = () => bench.track(fetchOwn().then(lightFault));
  bench.settled.on(refresh);
  bench.paused.on(refresh);
  draw();
  return refresh();
}
