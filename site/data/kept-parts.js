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
  #isSeeking = false;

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
    if (!this.#kept.has(number)) await this.#seek(number, isWanted);
    const part = this.#kept.get(number);
    if (part) this.#keep(number, part);
    return part ?? null;
  }

  /** Give up reading towards a part. False if that is not under way. */
  stop() {
    const isNews = this.#isSeeking;
    this.#isSeeking = false;
    return isNews;
  }

  /** Let go of the file that is being read again. */
  close() {
    this.#parts?.return();
    [this.#parts, this.#next] = [null, 0];
  }

  /**
   * @param {number} number
   * @param {(fraction: number) => boolean} isWanted
   */
  async #seek(number, isWanted) {
    if (number < this.#next) this.close();
    this.#isSeeking = true;
    try {
      while (this.#next <= number && isWanted(this.#next / (number + 1))) {
        if (!this.#isSeeking) throw new Error("Stopped before this row was reached.");
        this.#parts ??= partsOf(this.#reading);
        const { value } = await this.#parts.next();
        if (!value) throw new Error("The files have fewer rows than before. Open them again.");
        this.#keep(this.#next++, value.part);
      }
    } catch (error) {
      this.close();
      throw error;
    } finally {
      this.#isSeeking = false;
    }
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
