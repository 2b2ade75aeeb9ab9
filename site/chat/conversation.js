// The conversation, edited message by message or as JSON.

/** @import { Workbench } from "../state/workbench.js" */
import { clearNotice, showNotice } from "../panels/messages.js";
import { openForChat } from "../panels/mode.js";
import { grouped } from "../widgets/counts.js";
import { byId, element } from "../widgets/dom.js";
import { codeBox, fileButton } from "./code-box.js";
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
  const open = fileButton("conversation-file", "Open JSON file", (file) =>
    bench.track(openForChat(bench, file, "conversation")),
  );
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
    }
    prompt.checked = promptInRequest() ?? inputs.generation_prompt;
  }

  /** A request's own word on the generation prompt counts before the page's. */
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
    bench.edit({ conversation: written(conversation) });
  });
  asJson.addEventListener("input", () => {
    wantsJson = asJson.checked;
    draw();
    if (!wantsJson && !conversation.messages) bench.track(toPlainForm());
  });

  /** If Python cannot read the JSON either, it says why, and the JSON stays. */
  async function toPlainForm() {
    const plain = await bench.engine.request("chat.in_plain_form", {});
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
