// The one error, and any number of notices.
import { button, byId, element } from "../widgets/dom.js";

const alert = byId("error");
const notices = byId("notices");
/** @type {{topic: string, answer: (choice: string | null) => void} | null} */
let shown = null;
const seen = new Set();

/** @param {() => void} onClick */
function closeButton(onClick) {
  const made = button("", onClick);
  made.className = "quiet close";
  made.setAttribute("aria-label", "Dismiss");
  return made;
}

/**
 * @param {unknown} error
 * @param {{topic?: string, choices?: string[]}} [options]
 * @returns {Promise<string | null>} The choice that was clicked, or null once the error is gone.
 */
export function showError(error, { topic = "", choices = [] } = {}) {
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

/** @param {string} [topic] Clear it only if it is about this. */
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
 * @param {{warn?: boolean, once?: boolean, actions?: Record<string, () => void>, extra?: Node}} [options]
 */
export function showNotice(key, message, { warn = false, once = false, actions = {}, extra } = {}) {
  if (once && seen.has(key)) return;
  seen.add(key);
  clearNotice(key);
  const buttons = Object.entries(actions).map(([label, act]) =>
    button(label, () => {
      clearNotice(key);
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
}

/** @param {string} key */
export function clearNotice(key) {
  notices.querySelector(`[data-notice="${key}"]`)?.remove();
}
