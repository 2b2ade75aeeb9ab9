/** @import { Reading } from "./reading.js" */
import { partsOf } from "./reading.js";

const MOST_BYTES = 32 * 2 ** 20;

/**
 * The audited parts by their numbers, in bounded memory. It starts with the first that fit. For any
 * other it reads the files again, which is many times quicker than checking them, and then keeps
 * the parts just before that one.
 */
export class KeptParts {
  /** With the longest unused first. @type {Map<number, Blob>} */
  #kept = new Map();
  #bytes = 0;
  #offered = 0;
  #reading;
  /** @type {ReturnType<typeof partsOf> | null} */
  #parts = null;
  /** The number of the part that `#parts` gives next. */
  #next = 0;

  /** @param {Reading} reading */
  constructor(reading) {
    this.#reading = reading;
  }

  /** @param {Blob} part The next that the audit has counted. */
  offer(part) {
    if (this.#bytes + part.size <= MOST_BYTES) this.#keep(this.#offered, part);
    this.#offered++;
  }

  /**
   * One call at a time. Null if `isWanted` has turned false on the way.
   * @param {number} number
   * @param {(fraction: number) => boolean} isWanted Called with how far the reading has come.
   */
  async get(number, isWanted) {
    if (!this.#kept.has(number) && number < this.#next) this.close();
    while (!this.#kept.has(number)) {
      if (!isWanted(this.#next / (number + 1))) return null;
      this.#parts ??= partsOf(this.#reading);
      const { value } = await this.#parts.next().catch((error) => {
        this.close();
        throw error;
      });
      if (!value) throw new Error("The files have fewer rows than before. Open them again.");
      this.#keep(this.#next++, value.part);
    }
    const part = /** @type {Blob} */ (this.#kept.get(number));
    this.#keep(number, part);
    return part;
  }

  /** Let go of the file that is being read again. */
  close() {
    this.#parts?.return();
    [this.#parts, this.#next] = [null, 0];
  }

  /**
   * @param {number} number
   * @param {Blob} part
   */
  #keep(number, part) {
    this.#bytes += part.size - (this.#kept.get(number)?.size ?? 0);
    this.#kept.delete(number);
    this.#kept.set(number, part);
    for (const [oldest, { size }] of this.#kept) {
      if (this.#bytes <= MOST_BYTES || oldest === number) break;
      this.#kept.delete(oldest);
      this.#bytes -= size;
    }
  }
}
