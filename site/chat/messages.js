/** @import { Message } from "./plain-form.js" */
import { button, element } from "../widgets/dom.js";
import { TextBox } from "../widgets/text-area.js";
import { roleClass } from "../widgets/turn-marks.js";

const ROLES = ["system", "developer", "user", "assistant", "tool"];
const REASONING_KEYS = ["reasoning_content", "thinking", "reasoning"];

/** A role and a box for each message. It changes the messages that it is given in place. */
export class MessagesEditor {
  onEdit = () => {};
  /** Called after `onEdit`. @type {(turn: number) => void} */
  onRemove = () => {};
  #list = element("ol", { id: "messages", "aria-label": "Messages" });
  #add = button("Add message", () => this.#append());
  view = element("div", { class: "messages-view" }, this.#list, this.#add);
  /** @type {Message[]} */
  #messages = [];

  /** @param {Message[]} messages */
  show(messages) {
    this.#messages = messages;
    this.#list.replaceChildren(...messages.map((message, turn) => this.#draw(message, turn)));
  }

  #append() {
    const role = this.#messages.at(-1)?.role === "user" ? "assistant" : "user";
    this.#messages.push({ role, content: "" });
    this.show(this.#messages);
    this.#list.lastElementChild?.querySelector("textarea")?.focus();
    this.onEdit();
  }

  /** @param {number} turn */
  #remove(turn) {
    this.#messages.splice(turn, 1);
    this.show(this.#messages);
    (this.#list.children[turn]?.querySelector("select") ?? this.#add).focus();
    this.onEdit();
    this.onRemove(turn);
  }

  /**
   * @param {Message} message
   * @param {number} turn
   */
  #draw(message, turn) {
    const item = element("li", { class: roleClass({ turn, role: message.role }) });
    const role = element("select", { "aria-label": `Role of turn ${turn}`, autocomplete: "off" });
    role.append(...[...new Set([...ROLES, message.role])].map((name) => new Option(name, name)));
    role.value = message.role;
    role.addEventListener("input", () => {
      message.role = role.value;
      item.className = roleClass({ turn, role: message.role });
      this.onEdit();
    });
    const remove = button("", () => this.#remove(turn));
    remove.className = "quiet close";
    remove.ariaLabel = `Remove turn ${turn}`;
    remove.disabled = this.#messages.length === 1;
    const body = element("div", { class: "stack" }, ...this.#fields(message, turn));
    item.append(element("span", { class: "muted" }, `${turn}`), role, body, remove);
    return item;
  }

  /**
   * A box for each text of the message, and a note of whatever else it has.
   * @param {Message} message
   * @param {number} turn
   */
  #fields(message, turn) {
    const { role: _, content, ...others } = message;
    /** @type {HTMLElement[]} */
    const fields = [];
    const unshown = [];
    for (const [key, value] of Object.entries(others)) {
      if (REASONING_KEYS.includes(key) && typeof value === "string") {
        fields.push(element("span", { class: "muted" }, key));
        fields.push(this.#box(message, key, `Reasoning of turn ${turn}`));
      } else if (value !== null) {
        unshown.push(key);
      }
    }
    if (fields.length > 0) fields.push(element("span", { class: "muted" }, "content"));
    if (typeof (content ?? "") === "string") {
      fields.push(this.#box(message, "content", `Content of turn ${turn}`));
    } else if (Array.isArray(content)) {
      for (const [at, part] of content.entries()) {
        if (typeof part?.text !== "string") unshown.push(`a part of type ${part?.type}`);
        else fields.push(this.#box(part, "text", `Part ${at} of turn ${turn}`));
      }
    } else {
      unshown.push("content");
    }
    if (unshown.length > 0) {
      fields.push(element("span", { class: "muted" }, `In the JSON: ${unshown.join(", ")}`));
    }
    return fields;
  }

  /**
   * @param {Record<string, any>} holder
   * @param {string} key
   * @param {string} label
   */
  #box(holder, key, label) {
    const area = element("textarea", { "aria-label": label, autocomplete: "off", dir: "auto" });
    area.spellcheck = false;
    // The box keeps the carriage returns that a bare textarea would lose.
    const box = new TextBox(area);
    box.text = holder[key] ?? "";
    area.rows = Math.min(6, area.value.split("\n").length);
    box.onEdit = (text) => {
      holder[key] = text;
      this.onEdit();
    };
    return area;
  }
}
