// The conversation, edited message by message or as JSON.

/** @import { Workbench } from "../state/workbench.js" */
import { clearNotice, showNotice } from "../panels/messages.js";
import { openForChat } from "../panels/text.js";
import { grouped } from "../widgets/counts.js";
import { byId, element } from "../widgets/dom.js";
import { fileButton } from "../widgets/file-input.js";
import { codeBox } from "./code-box.js";
import { MessagesEditor } from "./messages.js";
import { parsed, written } from "./plain-form.js";

const MOST_MESSAGES = 300;
const JSON_HINT =
  "Paste a list of messages or a whole OpenAI request. " +
  "The template gets its tools, and as variables its chat_template_kwargs.";

/** @param {Workbench} bench */
export function mountConversation(bench) {
  const editor = new MessagesEditor();
  const json = codeBox("conversation", "The conversation as JSON");
  const hint = element("p", { class: "muted" });
  const prompt = element("input", { type: "checkbox", autocomplete: "off" });
  const asJson = element("input", { type: "checkbox", autocomplete: "off" });
  byId("text-options").prepend(
    element("label", { class: "check chat-only" }, prompt, "Generation prompt"),
    element("label", { class: "check chat-only" }, asJson, "Edit as JSON"),
  );
  byId("text-options").before(
    element("div", { class: "conversation grows chat-only" }, editor.view, json.view, hint),
  );
  /** @param {[File, ...File[]]} files */
  const take = ([file]) => bench.track(openForChat(bench, file, "conversation"));
  const open = fileButton("conversation-file", "Open JSON file", take, { quiet: true });
  open.classList.add("chat-only");
  byId("text-counts").after(open);

  let text = "";
  let previous = "";
  let conversation = parsed(text);
  let wantsJson = false;

  /** Show the conversation in the form that is wanted, if it can be. */
  function draw() {
    const { messages, whole } = conversation;
    const tooMany = messages !== null && messages.length > MOST_MESSAGES;
    const shown = wantsJson || tooMany ? null : messages;
    editor.show(shown ?? []);
    if (!shown) json.box.text = text;
    [editor.view.hidden, json.view.hidden] = [!shown, Boolean(shown)];
    [asJson.checked, asJson.disabled] = [!shown, tooMany];

    const others = Array.isArray(whole) ? [] : Object.keys(whole ?? {});
    const unshown = others.filter((key) => key !== "messages").join(", ");
    if (shown) hint.textContent = unshown && `In the JSON: ${unshown}`;
    else if (tooMany)
      hint.textContent = `Over ${grouped(MOST_MESSAGES)} messages are edited as JSON.`;
    else hint.textContent = JSON_HINT;
    hint.hidden = hint.textContent === "";
  }

  function follow() {
    const { inputs } = bench;
    if (inputs.conversation !== text) {
      clearNotice("removed");
      text = inputs.conversation;
      conversation = parsed(text);
      draw();
      if (!wantsJson && !conversation.messages) bench.track(showIfPlain());
    }
    prompt.checked = promptInRequest() ?? inputs.generation_prompt;
  }

  /** Only Python knows whether other keys, such as "system", add a turn to those in "messages". */
  async function showIfPlain() {
    const asked = conversation;
    const args = { conversation: text };
    const isPlain = await bench.engine.request("plain_form.is_plain", args, { keep: true });
    if (!isPlain || asked !== conversation || !asked.whole) return false;
    conversation.messages = asked.whole.messages;
    draw();
    return true;
  }

  /** An `add_generation_prompt` in the JSON overrides the page's own setting. */
  function promptInRequest() {
    const given = conversation.whole?.add_generation_prompt;
    return typeof given === "boolean" ? given : null;
  }

  editor.onEdit = () => {
    clearNotice("removed");
    [previous, text] = [text, written(conversation)];
    bench.edit({ conversation: text });
  };
  editor.onRemove = (turn) => {
    const undo = () => bench.edit({ conversation: previous });
    showNotice("removed", `Turn ${turn} was removed.`, { actions: { Undo: undo } });
  };
  json.box.onEdit = (edited) => {
    wantsJson = true;
    bench.edit({ conversation: edited });
  };
  prompt.addEventListener("input", () => {
    if (promptInRequest() === null) return bench.edit({ generation_prompt: prompt.checked });
    conversation.whole.add_generation_prompt = prompt.checked;
    text = written(conversation);
    draw();
    bench.edit({ conversation: text });
  });
  asJson.addEventListener("input", () => {
    wantsJson = asJson.checked;
    draw();
    if (!wantsJson && !conversation.messages) bench.track(toPlainForm());
  });

  /** If Python cannot read the JSON, or would lose a part of it, it says so and the JSON stays. */
  async function toPlainForm() {
    if (await showIfPlain()) return;
    const plain = await bench.engine.request("plain_form.rewrite", { conversation: text });
    if (plain !== null) bench.replace({ conversation: plain }, "A plain list of messages");
  }

  bench.inputsChanged.on(follow);
  bench.forgetting.on(() => {
    [previous, wantsJson, json.box.text] = ["", false, ""];
    json.box.clearHistory();
    draw();
  });
  draw();
  follow();
}
