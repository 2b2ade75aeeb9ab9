// A button often goes away once it is pressed, as a notice's does. The browser then drops the focus,
// and someone at the keyboard has to start again from the top of the page.

const CONTROLS = "button, a[href], input, select, textarea, summary, [tabindex='0']";
const REMEMBERED = 8;
const IS_TOUCH = matchMedia("(pointer: coarse)");

/**
 * When the button that has the focus is removed, hidden or disabled, the focus goes back to where
 * it was before. Code that knows a better place moves it there itself.
 */
export function keepFocus() {
  /** What has had the focus, the latest first. @type {Element[]} */
  let trail = [];
  /** The focused button's ancestors, the nearest first. @type {Element[]} */
  let around = [];

  const watcher = new MutationObserver(() => {
    const [pressed] = trail;
    if (!pressed || isUsable(pressed)) return;
    watcher.disconnect();
    const isDropped =
      document.activeElement === document.body || document.activeElement === pressed;
    // A frame must not take the focus from the page around it.
    if (!isDropped || !document.hasFocus()) return;
    const next = trail.find(isFit) ?? nearestControl(around);
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  });

  addEventListener("focusin", (event) => {
    const { target } = event;
    watcher.disconnect();
    if (!(target instanceof Element)) return;
    trail = [target, ...trail.filter((each) => each !== target)].slice(0, REMEMBERED);
    if (!(target instanceof HTMLButtonElement)) return;
    around = event.composedPath().filter((each) => each instanceof Element);
    const attributeFilter = ["hidden", "disabled", "class"];
    watcher.observe(document.body, { subtree: true, childList: true, attributeFilter });
  });
  // A click elsewhere gives the focus up on purpose.
  addEventListener("pointerdown", (event) => {
    if (!trail[0] || !event.composedPath().includes(trail[0])) watcher.disconnect();
  });
}

/** @param {Element[]} ancestors */
function nearestControl(ancestors) {
  for (const ancestor of ancestors) {
    const found = [...ancestor.querySelectorAll(CONTROLS)].find(isFit);
    if (found) return found;
  }
  return null;
}

/** @param {Element} control */
function isUsable(control) {
  return control.getClientRects().length > 0 && !control.matches(":disabled");
}

/**
 * On a touch screen, focusing a text field would bring up the keyboard.
 * @param {Element} control
 */
function isFit(control) {
  return isUsable(control) && (!IS_TOUCH.matches || control.matches("button, a"));
}
