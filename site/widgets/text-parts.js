// Laying out a megabyte in a textarea would freeze the page, so a long text is shown in parts.

// In Latin characters.
const WHOLE = 100_000;
const PART = 12_000;
const PART_LINES = 400;
// From Hebrew on, a character needs shaping or a fallback font, and takes far longer to lay out.
const FIRST_COSTLY = 0x590;
const COSTLY_WEIGHT = 8;

/** @param {number} unit */
const weight = (unit) => (unit >= FIRST_COSTLY ? COSTLY_WEIGHT : 1);

/**
 * @param {string} text
 * @param {number} room
 */
function fits(text, room) {
  let left = room;
  for (let at = 0; at < text.length && left >= 0; at++) left -= weight(text.charCodeAt(at));
  return left >= 0;
}

/** @param {string} text */
export const fitsWhole = (text) => fits(text, WHOLE);

/** @param {string} text */
export const fitsOnePart = (text) => fits(text, PART);

/**
 * The place so many parts on or back. Lines cost layout too, so a part has a limit of each.
 * @param {string} text
 * @param {number} from
 * @param {number} parts
 */
export function reach(text, from, parts) {
  const limit = parts < 0 ? 0 : text.length;
  let [at, room, lines] = [from, Math.abs(parts) * PART, Math.abs(parts) * PART_LINES];
  while (at !== limit && room > 0 && lines > 0) {
    at += Math.sign(parts);
    if (text[at - 1] === "\n") lines--;
    room -= weight(text.charCodeAt(at - 1));
  }
  return at;
}
