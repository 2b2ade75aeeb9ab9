/**
 * Disabling the button that has the focus would drop it to the page, so its partner takes it.
 * @param {HTMLButtonElement} earlier
 * @param {HTMLButtonElement} later
 * @param {boolean} hasEarlier
 * @param {boolean} hasLater
 */
export function enablePager(earlier, later, hasEarlier, hasLater) {
  const focused = document.activeElement;
  earlier.disabled = !hasEarlier;
  later.disabled = !hasLater;
  if (focused === later && later.disabled) earlier.focus();
  if (focused === earlier && earlier.disabled) later.focus();
}
