// The one error, and any number of notices. They are in the header, which stays on screen.
import { button, byId, element } from "../widgets/dom.js";

const alert = byId("error");
const notices = byId("notices");
/** @type {{topic: Topic, answer: (choice: string | null) => void} | null} */
let shown = null;

/**
 * What ends an error, besides Dismiss and the next load. One about an "action" goes with the next
 * edit, one about the "inputs" once they are encoded, and a "lasting" one stays.
 * @typedef {"action" | "inputs" | "lasting"} Topic
 */

/** Messages make the header taller, and what is scrolled to must not end up under it. */
export function mountMessages() {
  const header = notices.parentElement ?? notices;
  new ResizeObserver(() => {
    document.documentElement.style.setProperty("--header-height", `${header.offsetHeight}px`);
  }).observe(header);
}

/** @param {() => void} onClick */
function closeButton(onClick) {
  const made = button("", onClick);
  made.className = "quiet close";
  made.setAttribute("aria-label", "Dismiss");
  return made;
}

/**
 * @param {unknown} error
 * @param {{topic?: Topic, choices?: string[]}} [options]
 * @returns {Promise<string | null>} The choice that was clicked, or null once the error is gone.
 */
export function showError(error, { topic = "action", choices = [] } = {}) {
  clearError();
  return new Promise((answer) => {
    shown = { topic, answer };
    const buttons = choices.map((choice) =>
      button(choice, () => {
        answer(choice);
        clearError();
      }),
    );
    const message = error instanceof Error ? error.message : String(error);
    alert.hidden = false;
    alert.append(
      element("p", {}, message),
      ...buttons,
      closeButton(() => clearError()),
    );
  });
}

/** @param {Topic} [topic] Clear it only if it is about this. */
export function clearError(topic) {
  if (!shown || (topic !== undefined && topic !== shown.topic)) return;
  shown.answer(null);
  shown = null;
  alert.hidden = true;
  alert.replaceChildren();
}

/**
 * @param {string} key A later notice with this key takes its place.
 * @param {string} message
 * @param {object} [options]
 * @param {boolean} [options.warn]
 * @param {Record<string, () => void>} [options.actions] Buttons, by their labels.
 * @param {boolean} [options.stays] An action may fail, so it does not close the notice.
 * @param {Node} [options.extra]
 */
export function showNotice(
  key,
  message,
  { warn = false, actions = {}, stays = false, extra } = {},
) {
  clearNotice(key);
  const buttons = Object.entries(actions).map(([label, act]) =>
    button(label, () => {
      if (!stays) clearNotice(key);
      act();
    }),
  );
  notices.append(
    element(
      "div",
      { class: warn ? "message warn" : "message", "data-notice": key },
      element("p", {}, message),
      ...(extra ? [extra] : []),
      ...buttons,
      closeButton(() => clearNotice(key)),
    ),
  );
  // Several notices share a box that scrolls, and the new one is the last.
  notices.scrollTop = notices.scrollHeight;
}

/** @param {string} key */
export function clearNotice(key) {
  notices.querySelector(`[data-notice="${key}"]`)?.remove();
}

export function clearNotices() {
  notices.replaceChildren();
}
