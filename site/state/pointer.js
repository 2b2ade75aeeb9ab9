/** @import { Pointed } from "../types.js" */
/** @import { Workbench } from "./workbench.js" */
import { Signal } from "./signal.js";

/** @typedef {"text" | "tokens" | "ids" | "grid"} Origin */
/** @typedef {{index: number} | {sequence: number, offset: number}} Place */

/** The token that is pointed at, in whichever panel. */
export class Pointer {
  /** @type {Pointed | null} */
  current = null;
  /** With `reveal`, panels scroll to it. @type {Signal<{at: Pointed | null, origin: Origin, reveal: boolean}>} */
  moved = new Signal();
  /** @type {Signal<Pointed>} */
  clicked = new Signal();
  #bench;
  #asked = "";
  #turn = 0;

  /** @param {Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    bench.inputsChanged.on(() => this.move(null, "text"));
  }

  /**
   * @param {Place | null} place
   * @param {Origin} origin
   * @param {boolean} [deliberate] By a click or a key, and not by passing over it.
   */
  async move(place, origin, deliberate = false) {
    const bench = this.#bench;
    const asked = JSON.stringify([place, bench.row]);
    if (asked === this.#asked && !deliberate) return null;
    this.#asked = asked;
    const turn = ++this.#turn;
    /** @type {Pointed | null} */
    let at = place && (await bench.view("point", { row: bench.row, ...place }, { quiet: true }));
    if (at && at.row !== bench.row && deliberate) await bench.showRow(at.row);
    if (turn !== this.#turn) return at;
    if (!bench.hasResult) this.#asked = "";
    if (at?.row !== bench.row) at = null;
    this.current = at;
    this.moved.emit({ at, origin, reveal: deliberate || origin !== "tokens" });
    return at;
  }

  /**
   * @param {number} index
   * @param {Origin} origin
   */
  async click(index, origin) {
    const at = await this.move({ index }, origin, true);
    if (at) this.clicked.emit(at);
  }
}
