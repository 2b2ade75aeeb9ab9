import { grouped } from "./counts.js";
import { sharedEnds } from "./difference.js";
import { button, element } from "./dom.js";
import { characterAt, lightUp, scrollWithin } from "./text-marks.js";
import { fitsOnePart, fitsWhole, reach } from "./text-parts.js";

/** @param {string} text */
const asShown = (text) => text.replace(/\r\n?/g, "\n");

/**
 * A textarea over a text that it cannot hold by itself: one with CRLF line ends, which it would
 * rewrite, or a very long one. Edits to the part shown are carried over to the real text.
 */
export class TextBox {
  /** Return false to refuse the edit. @type {(text: string) => boolean} */
  onEdit = () => true;
  /** @type {(offset: number | null, byCaret: boolean) => void} */
  onPoint = () => {};
  #area;
  #text = "";
  #start = 0;
  #end = 0;
  #shown = "";
  /** The selection that the edit under way replaces. @type {[number, number] | null} */
  #replacing = null;
  #mirrorText = new Text();
  #marks = element("div", { class: "lit-layer" });
  #mirror = element(
    "div",
    { class: "mirror", "aria-hidden": "true" },
    this.#marks,
    this.#mirrorText,
  );
  #place = element("span", { class: "muted" });
  #slider = element("input", { type: "range", min: "0", "aria-label": "Position in the text" });
  #pager = element("div", { class: "row pager", hidden: "" });

  /** @param {HTMLTextAreaElement} area */
  constructor(area) {
    this.#area = area;
    this.#text = this.#shown = area.value;
    this.#end = area.value.length;
    area.before(this.#mirror);
    this.#pager.append(
      button("Earlier", () =>
        this.#show(reach(this.#text, this.#start, -1), this.#start || undefined),
      ),
      button("Later", () => this.#show(this.#end < this.#text.length ? this.#end : this.#start)),
      this.#slider,
      this.#place,
    );
    area.parentElement?.after(this.#pager);
    this.#slider.addEventListener("input", () => this.#show(this.#slider.valueAsNumber));
    area.addEventListener("beforeinput", (event) => this.#beforeEdit(event));
    area.addEventListener("input", (event) => this.#afterEdit(event));
    area.addEventListener("paste", (event) => {
      this.#insertLong(event, event.clipboardData?.getData("text/plain") ?? "");
    });
    area.addEventListener("copy", (event) => this.#copy(event));
    area.addEventListener("cut", (event) => this.#copy(event));
    area.addEventListener("scroll", () => this.#align(), { passive: true });
    area.addEventListener("pointermove", (event) => this.#hover(event));
    area.addEventListener("pointerleave", () => this.onPoint(null, false));
    area.addEventListener("click", () => this.#pointAtCaret());
    area.addEventListener("keyup", ({ key }) => {
      if (/^(Arrow|Home|End|Page)/.test(key)) this.#pointAtCaret();
    });
  }

  get text() {
    return this.#text;
  }

  set text(text) {
    if (text === this.#text) return;
    // A text of the same length is this one with lone surrogates replaced: the caret stays.
    const mended = text.length === this.#text.length;
    const caret = this.#area.selectionEnd;
    this.#text = text;
    this.#show(mended ? this.#start : 0, mended ? this.#end : undefined);
    this.#area.setSelectionRange(mended ? caret : 0, mended ? caret : 0);
  }

  /**
   * @param {[number, number] | null} span In UTF-16 units of the real text.
   * @param {boolean} reveal
   */
  light(span, reveal) {
    if (!span) return this.#marks.replaceChildren();
    const elsewhere = span[0] < this.#start || span[0] >= this.#end;
    if (reveal && elsewhere && !this.#whole) this.#showAround(span[0]);
    this.#fillMirror();
    const mark = lightUp(
      this.#marks,
      this.#mirrorText,
      this.#toShown(span[0]),
      this.#toShown(span[1]),
    );
    if (mark && reveal) scrollWithin(this.#area, mark);
  }

  get #whole() {
    return this.#start === 0 && this.#end === this.#text.length;
  }

  get #allSelected() {
    return this.#area.selectionStart === 0 && this.#area.selectionEnd === this.#shown.length;
  }

  /**
   * @param {number} start
   * @param {number} [end]
   */
  #show(start, end = reach(this.#text, start, 1)) {
    const short = fitsWhole(this.#text);
    this.#start = short ? 0 : this.#boundary(start);
    this.#end = short ? this.#text.length : this.#boundary(Math.min(end, this.#text.length));
    this.#shown = asShown(this.#text.slice(this.#start, this.#end));
    this.#area.value = this.#shown;
    this.#area.scrollTop = 0;
    this.#changed();
  }

  /** @param {number} at */
  #showAround(at) {
    this.#show(reach(this.#text, at, -0.5), reach(this.#text, at, 0.5));
  }

  /**
   * Never inside a surrogate pair or a CRLF.
   * @param {number} at
   */
  #boundary(at) {
    const across = this.#text.slice(Math.max(0, at - 1), at + 1);
    return across === "\r\n" || (across.codePointAt(0) ?? 0) > 0xffff ? at + 1 : at;
  }

  #changed() {
    this.#mirrorText.data = "";
    this.#marks.replaceChildren();
    this.#pager.hidden = this.#whole;
    if (this.#whole) return;
    this.#slider.max = String(reach(this.#text, this.#text.length, -1));
    this.#slider.valueAsNumber = this.#start;
    const percent = Math.round((100 * this.#start) / this.#text.length);
    this.#place.textContent = `${grouped(this.#shown.length)} characters shown, from ${percent}%`;
  }

  /** @param {number} shown */
  #toReal(shown) {
    let real = this.#start;
    for (let at = 0; at < shown; at++) real += this.#text.startsWith("\r\n", real) ? 2 : 1;
    return real;
  }

  /** @param {number} real */
  #toShown(real) {
    const end = Math.min(this.#end, Math.max(this.#start, real));
    return asShown(this.#text.slice(this.#start, end)).length;
  }

  /** @param {InputEvent} event */
  #beforeEdit(event) {
    const { selectionStart, selectionEnd } = this.#area;
    const undoing = event.inputType.startsWith("history");
    this.#replacing = undoing ? null : [selectionStart, selectionEnd];
    // Selecting all selects the whole text, and not only the part shown.
    const everything = !undoing && !this.#whole && this.#allSelected && selectionEnd > 0;
    const inserted = event.data ?? (/Line|Paragraph/.test(event.inputType) ? "\n" : "");
    if (everything && event.cancelable) {
      event.preventDefault();
      this.#splice(0, this.#text.length, inserted);
    } else if (event.cancelable && event.inputType !== "insertFromDrop") {
      this.#insertLong(event, inserted);
    }
  }

  /**
   * Keep a long insertion away from the textarea.
   * @param {Event} event
   * @param {string} inserted
   */
  #insertLong(event, inserted) {
    if (fitsOnePart(inserted) || fitsWhole(this.#shown + inserted)) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = this.#area;
    if (this.#allSelected) this.#splice(0, this.#text.length, inserted);
    else this.#splice(this.#toReal(selectionStart), this.#toReal(selectionEnd), inserted);
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {string} inserted
   */
  #splice(start, end, inserted) {
    this.#replacing = null;
    const before = this.#text;
    this.#text = before.slice(0, start) + inserted + before.slice(end);
    const after = start + inserted.length;
    this.#showAround(after);
    this.#area.setSelectionRange(this.#toShown(after), this.#toShown(after));
    if (!this.onEdit(this.#text)) this.text = before;
  }

  /** @param {Event} event */
  #afterEdit(event) {
    const [was, now, before] = [this.#shown, this.#area.value, this.#text];
    const replacing = this.#replacing ?? [was.length, 0];
    this.#replacing = null;
    // A script has set the value, and means the whole text.
    if (!event.isTrusted) return this.#splice(0, before.length, now);
    const { head, tail } = sharedEnds(was, now, replacing[0], was.length - replacing[1]);
    const [start, end] = [this.#toReal(head), this.#toReal(was.length - tail)];
    this.#text = before.slice(0, start) + now.slice(head, now.length - tail) + before.slice(end);
    this.#end += this.#text.length - before.length;
    this.#shown = now;
    // An LF that lands after a lone CR makes one line end of two.
    const fused = asShown(this.#text.slice(this.#start, this.#end)) !== now;
    if (fused || (now === "" && !this.#whole)) this.#showAround(this.#start);
    else this.#changed();
    if (!this.onEdit(this.#text)) this.text = before;
  }

  /** @param {ClipboardEvent} event */
  #copy(event) {
    if (this.#whole || !this.#allSelected) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", this.#text);
    if (event.type === "cut") this.#splice(0, this.#text.length, "");
  }

  /** The mirror lies behind the textarea and wraps alike. It is filled only when needed. */
  #fillMirror() {
    if (this.#mirrorText.length === 0) this.#mirrorText.data = `${this.#shown}\n`;
    this.#align();
  }

  #align() {
    this.#mirror.style.width = `${this.#area.clientWidth}px`;
    this.#mirror.style.top = `${-this.#area.scrollTop}px`;
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    if (event.buttons) return;
    this.#fillMirror();
    this.#area.style.pointerEvents = "none";
    const at = characterAt(this.#mirrorText, event);
    this.#area.style.pointerEvents = "";
    this.onPoint(at === null || at >= this.#shown.length ? null : this.#toReal(at), false);
  }

  #pointAtCaret() {
    const at = Math.min(this.#area.selectionStart, this.#shown.length - 1);
    this.onPoint(at < 0 ? null : this.#toReal(at), true);
  }
}
