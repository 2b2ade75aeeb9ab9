/** @import { Pointed, TextSpan } from "../requests.js" */
/** @import { Workbench } from "./workbench.js" */
import { Signal } from "./signal.js";

/** @typedef {"text" | "tokens" | "ids" | "grid" | "changes"} Origin */
/** @typedef {{index: number} | {sequence: number, offset: number}} Place */

/**
 * @typedef {object} Move
 * @property {Pointed | null} at
 * @property {TextSpan | null} span The text to light. Text that gave no token has no `at`.
 * @property {Origin} origin
 * @property {boolean} reveal Whether the panels scroll to it.
 */

/** The token that is pointed at, in whichever panel. */
export class Pointer {
  /** @type {Pointed | null} */
  current = null;
  /** @type {Signal<Move>} */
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
   * @param {TextSpan} [span] The text to light, in place of the token's own.
   */
  async move(place, origin, deliberate = false, span = undefined) {
    const bench = this.#bench;
    const asked = JSON.stringify([place, bench.row]);
    if (asked === this.#asked && !deliberate) return null;
    this.#asked = asked;
    const turn = ++this.#turn;
    let at = place && (await this.#tokenAt(place));
    if (at && at.row !== bench.row && deliberate) await bench.showRow(at.row);
    if (turn !== this.#turn) return at;
    if (!bench.hasResult) this.#asked = "";
    if (at?.row !== bench.row) at = null;
    this.current = at;
    const reveal = deliberate || origin !== "tokens";
    this.moved.emit({ at, span: span ?? at?.source ?? null, origin, reveal });
    return at;
  }

  /**
   * Light a part of the text, with the token at its start.
   * @param {TextSpan} span
   */
  find(span) {
    return this.move({ sequence: span.sequence, offset: span.units[0] }, "changes", true, span);
  }

  /**
   * @param {number} index
   * @param {Origin} origin
   */
  async click(index, origin) {
    const at = await this.move({ index }, origin, true);
    if (at) this.clicked.emit(at);
  }

  /** @param {Place} place */
  #tokenAt(place) {
    const bench = this.#bench;
    const options = { key: "point", quiet: true };
    return "index" in place
      ? bench.view("point_at_token", { row: bench.row, ...place }, options)
      : bench.view("point_at_text", { row: bench.row, ...place }, options);
  }
}
