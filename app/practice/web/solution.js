// A question's worked solution, a step at a time, with the buttons that ask for it.

import { button, dim, el, failure, rendered } from "./dom.js";

export class Solution {
  /** `taken(count)` is called once the student has been shown that many steps at their own request. */
  constructor(question, taken) {
    Object.assign(this, { question, taken });
    this.steps = el("div", { "aria-live": "polite" });
    this.section = el("section", { class: "solution", hidden: true }, el("h2", {}, "Worked solution"), this.steps);
    this.trouble = el("div", { class: "trouble", role: "status" });
    this.element = el("div", {}, this.section, this.trouble);
    this.hintButton = button("", () => this.#take(this.#shown + 1));
    this.buttons = [this.hintButton, button("Show solution", () => this.#take(question.hintCount))];
    this.#refresh();
  }

  get #shown() {
    return this.steps.children.length;
  }

  /** Shows the steps that the saved work says were taken. */
  restore(count) {
    if (count > this.#shown) return this.#load(count, () => {});
    while (this.#shown > count) this.steps.lastChild.remove();
    this.#refresh();
  }

  #take(count) {
    const first = this.#shown;
    if (first === this.question.hintCount) return;
    this.#load(count, () => {
      this.taken(count);
      this.steps.children[first].scrollIntoView({ block: "nearest", behavior: "smooth" });
    });
  }

  /** Calls `shown` only if the steps arrive, so that a hint that was never seen costs nothing. */
  async #load(count, shown) {
    const total = this.question.hintCount;
    this.trouble.replaceChildren();
    try {
      for (const html of (await this.question.hints(count)).slice(this.#shown)) {
        const number = this.#shown + 1;
        const label = el("p", { class: "step-label" }, number === total ? "Answer" : `Hint ${number} of ${total - 1}`);
        this.steps.append(el("div", { class: "step" }, label, rendered("div", { class: "wording" }, html)));
      }
    } catch (error) {
      return this.trouble.replaceChildren(el("b", {}, "The solution did not load."), " ", failure(error, () => this.#load(count, shown)));
    }
    this.#refresh();
    shown();
  }

  #refresh() {
    const left = this.question.hintCount - this.#shown;
    this.hintButton.textContent = left === 1 ? "Show the answer" : this.#shown ? "Next hint" : "Hint";
    if (this.#shown && this.section.hidden) this.#unfold();
    for (const control of this.buttons) dim(control, left === 0);
  }

  /** The buttons move to follow the last step, so that the next hint is always at hand. */
  #unfold() {
    const focused = document.activeElement;
    this.section.hidden = false;
    this.section.append(el("div", { class: "toolbar" }, this.buttons));
    focused?.focus({ preventScroll: true });
  }
}
