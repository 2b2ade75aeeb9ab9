/**
 * How many UTF-16 units two texts share at their start and, apart from those, at their end.
 * @param {string} was
 * @param {string} now
 */
export function sharedEnds(was, now, longestHead = Infinity, longestTail = Infinity) {
  const shorter = Math.min(was.length, now.length);
  let head = 0;
  let tail = 0;
  while (head < Math.min(shorter, longestHead) && was[head] === now[head]) head++;
  const room = Math.min(shorter - head, longestTail);
  while (tail < room && was.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return { head, tail };
}
