// A question's wording with all of its boxes, and what the Enter key does among them.

import { PartBoxes, ProseBox } from "./boxes.js";
import { el, rendered } from "./dom.js";

const isEmpty = (field) => !field.querySelector(":checked") && !field.querySelector(".box")?.value.trim();

function focus(field) {
  field.querySelector("input, button").focus({ preventScroll: true });
  field.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export class AnswerForm {
  /**
   * `edited(part, control)` follows each edit, and `check()` each request for marks. `leftEmpty(count)` is called
   * when Enter has passed the last empty box. `spread` asks Python which boxes pasted text fills.
   */
  constructor(html, { edited, check, leftEmpty, spread }) {
    Object.assign(this, { check, leftEmpty });
    const wording = rendered("div", { class: "wording" }, html);
    const all = (selector) => [...wording.querySelectorAll(selector)];
    this.marked = all(".part:not([data-kind=manual])").map((part) => new PartBoxes(part, spread));
    this.parts = [...this.marked, ...all(".part[data-kind=manual]:has(textarea)").map((part) => new ProseBox(part))];
    this.fields = all(".field");
    for (const part of this.parts) part.element.addEventListener("input", ({ target }) => edited(part, target));
    const onsubmit = (event) => {
      event.preventDefault();
      check();
    };
    this.element = el("form", { onsubmit, onkeydown: (event) => this.#pressed(event) }, wording);
  }

  /** The texts of the parts that Python marks, by name. */
  get boxes() {
    return Object.fromEntries(this.marked.map((part) => [part.name, part.texts]));
  }

  fill(boxes) {
    for (const part of this.parts) part.texts = boxes[part.name] ?? [];
    // A phone's "next" key can only move forward, whereas "go" sends Enter.
    const lastEmpty = this.fields.findLastIndex(isEmpty);
    for (const [index, field] of this.fields.entries())
      field.querySelector("input[type=text]")?.setAttribute("enterkeyhint", index < lastEmpty ? "next" : "go");
  }

  /** Shows how Python read each part, and its marks if it has any. */
  show(result) {
    const told = new Set();
    for (const part of this.marked) {
      if ("credit" in result) part.showMarks(result.parts[part.name], told);
      part.showReading(result.parts[part.name]);
    }
  }

  /** One box can decide another's mark, by follow-through or a known mistake, so all the marks go together. */
  clearMarks() {
    for (const part of this.marked) part.clearMarks();
  }

  /** The boxes that could not be read, each as { name, field }. */
  get unreadable() {
    return this.marked.flatMap((part) => part.unreadable);
  }

  goToUnreadable() {
    const [{ field }] = this.unreadable;
    focus(field);
    field.scrollIntoView({ block: "center" });
  }

  /** Enter checks only a complete answer, since the first check is the one that is scored. */
  #pressed(event) {
    if (event.key !== "Enter" || event.isComposing || event.target.matches("textarea")) return;
    if (event.repeat) return event.preventDefault();
    const field = event.target.closest(".field");
    if (!field) return;
    event.preventDefault();
    const empty = this.fields.filter(isEmpty);
    const later = this.fields.slice(this.fields.indexOf(field) + 1).find(isEmpty);
    if (!empty.length) this.check();
    else if (later || !isEmpty(field)) focus(later ?? empty[0]);
    else this.leftEmpty(empty.length);
  }
}
