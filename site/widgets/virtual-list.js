import { element } from "./dom.js";

// Browsers cap an element's height at a few times this.
const TALLEST = 4_000_000;
const SLACK = 0.6;
const MOST_SLACK = 20;

/**
 * @template Item
 * @typedef {object} ListOptions
 * @property {(start: number, end: number) => Promise<Item[] | null>} load Null means stale.
 * @property {(item: Item, index: number) => HTMLElement} draw A block element with no margin.
 * @property {number} itemHeight A first guess, in pixels. Heights may vary.
 * @property {number} wholeUpTo A list this short is drawn whole.
 * @property {boolean} [reuse] Keep the element of an item that has come back unchanged.
 */

/**
 * A scrolling list that holds only the items in view.
 *
 * With the scrollbar a fraction of the way down, the point that same fraction through the list is
 * put that fraction down the box. So both ends are reachable and nothing jumps, whatever the
 * heights of the items that were never drawn.
 * @template Item
 */
export class VirtualList {
  #scroller;
  #options;
  #items = element("div", { class: "virtual-items" });
  #track = element("div", { class: "virtual-track" }, this.#items);
  /** @type {Map<string | symbol, HTMLElement>} */
  #elements = new Map();
  #count = 0;
  #start = 0;
  #itemHeight;
  #turn = 0;
  #drawnTurn = 0;
  #outdated = false;

  /**
   * @param {HTMLElement} scroller Needs a bounded height and `overflow-y: auto`.
   * @param {ListOptions<Item>} options
   */
  constructor(scroller, options) {
    this.#scroller = scroller;
    this.#options = options;
    this.#itemHeight = options.itemHeight;
    scroller.append(this.#track);
    scroller.addEventListener("scroll", () => this.#follow(), { passive: true });
    new ResizeObserver(() => this.#follow()).observe(scroller);
  }

  /**
   * Draw anew, keeping the scroll position. The old items stay until the new ones have come.
   * @param {number} count
   */
  async show(count) {
    this.#count = count;
    this.#outdated = true;
    if (!this.#whole) this.#size();
    if (!(await this.#draw(SLACK)) || this.#whole) return;
    const measured = this.#items.offsetHeight / this.#items.childElementCount;
    if (Math.abs(measured / this.#itemHeight - 1) > 0.25 && measured > 0) {
      this.#itemHeight = measured;
      this.#size();
    }
    await this.#follow();
  }

  /**
   * Scroll to an item; a fraction means that far into it.
   * @param {number} position
   */
  async reveal(position) {
    this.#scroller.scrollTop = (position / this.#count) * this.#range;
    await this.#follow();
  }

  get #whole() {
    return this.#count <= this.#options.wholeUpTo;
  }

  get #range() {
    return this.#scroller.scrollHeight - this.#scroller.clientHeight;
  }

  get #fraction() {
    return this.#range > 0 ? Math.min(1, Math.max(0, this.#scroller.scrollTop / this.#range)) : 0;
  }

  #size() {
    this.#track.style.height = `${Math.min(TALLEST, this.#count * this.#itemHeight)}px`;
  }

  /** @param {number} slack How far to reach past the box, in boxes. */
  #wanted(slack) {
    if (this.#whole) return { start: 0, end: this.#count };
    // New content may be far taller than the last, and drawing too little is the cheaper mistake.
    const height = Math.max(this.#itemHeight, this.#outdated ? this.#options.itemHeight : 0);
    const perBox = this.#scroller.clientHeight / height;
    const fraction = this.#fraction;
    const position = fraction * this.#count;
    return {
      start: Math.max(0, Math.floor(position - (fraction + slack) * perBox)),
      end: Math.min(this.#count, Math.floor(position + (1 - fraction + slack) * perBox) + 1),
    };
  }

  /** @param {number} slack */
  async #draw(slack) {
    const turn = ++this.#turn;
    const { start, end } = this.#wanted(slack);
    const items = end > start ? await this.#options.load(start, end) : [];
    if (items === null || turn !== this.#turn) return false;
    this.#outdated = false;
    this.#drawnTurn = turn;
    this.#start = start;
    this.#fill(items);
    if (this.#whole) {
      this.#track.style.height = "";
      this.#items.style.top = "";
    } else {
      this.#place();
    }
    return true;
  }

  /** @param {Item[]} items */
  #fill(items) {
    const before = this.#elements;
    this.#elements = new Map();
    for (const [at, item] of items.entries()) {
      const index = this.#start + at;
      const key = this.#options.reuse ? JSON.stringify([index, item]) : Symbol();
      this.#elements.set(key, before.get(key) ?? this.#options.draw(item, index));
    }
    for (const [key, old] of before) if (!this.#elements.has(key)) old.remove();
    // An element that is not moved keeps its layout.
    for (const [at, drawn] of [...this.#elements.values()].entries()) {
      const there = this.#items.children[at] ?? null;
      if (there !== drawn) this.#items.insertBefore(drawn, there);
    }
  }

  async #follow() {
    if (this.#whole) return;
    const { start, end } = this.#wanted(SLACK / 2);
    this.#place();
    // Items that are on their way would replace these.
    const stays = !this.#outdated && this.#drawnTurn === this.#turn;
    const drawn = stays && start >= this.#start && end <= this.#end;
    if (!drawn && !(await this.#draw(SLACK))) return;
    // Items far lower than the guess leave a gap.
    for (let slack = SLACK * 3; slack < MOST_SLACK && this.#hasGap; slack *= 3) {
      if (!(await this.#draw(slack))) return;
    }
  }

  get #end() {
    return this.#start + this.#items.childElementCount;
  }

  get #hasGap() {
    const box = this.#scroller.getBoundingClientRect();
    const items = this.#items.getBoundingClientRect();
    const above = this.#start > 0 && items.top > box.top;
    return above || (this.#end < this.#count && items.bottom < box.bottom);
  }

  #place() {
    const fraction = this.#fraction;
    const position = fraction * this.#count;
    const index = Math.min(this.#count - 1, Math.floor(position));
    const anchor = this.#items.children[index - this.#start];
    if (!(anchor instanceof HTMLElement)) return;
    const within = anchor.offsetTop + (position - index) * anchor.offsetHeight;
    this.#items.style.top = `${fraction * this.#track.offsetHeight - within}px`;
  }
}
