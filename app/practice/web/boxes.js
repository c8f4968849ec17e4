// One part's controls: getting and setting what they hold, and showing what Python said of it.

import { ARROWS, el } from "./dom.js";

const MARKS = {
  right: ["✓", "right"],
  follows: ["↳", "right, given your earlier values"],
  partly: ["◐", "partly right"],
  wrong: ["✗", "wrong"],
  empty: ["–", "not answered"],
  unreadable: ["?", "could not be read"],
};
const FOLLOWS = "↳ marks a value that differs from the answer but follows from your earlier ones, so it earns its mark.";
const SAME_AGAIN = "The same as above.";
let marksMade = 0;

/** A part that only a person could mark. Its text is saved, and never sent. */
export class ProseBox {
  constructor(element) {
    Object.assign(this, { element, name: element.dataset.part, box: element.querySelector("textarea") });
  }

  set texts([text = ""]) {
    setText(this.box, text);
  }

  withEdit() {
    return [this.box.value];
  }
}

export class PartBoxes {
  /** The boxes that the reading on show could not read, each as { name, field }. */
  unreadable = [];
  #read; // The texts, as JSON, that the reading on show is about.

  /** `spread` asks Python which boxes pasted text fills. */
  constructor(element, spread) {
    Object.assign(this, { element, spread, name: element.dataset.part, kind: element.dataset.kind });
    this.fields = [...element.querySelectorAll(".field")].sort((a, b) => a.dataset.position - b.dataset.position);
    this.isTyped = element.querySelector("input[type=text]") !== null;
    for (const field of this.fields) {
      const { id } = Object.assign(field.querySelector(".mark"), { id: `mark-${++marksMade}` });
      for (const control of field.querySelectorAll("input, button")) control.setAttribute("aria-describedby", id);
    }
    for (const square of element.querySelectorAll("button.box")) wireSquare(square);
    element.addEventListener("input", ({ target }) => this.#ticked(target));
    element.addEventListener("paste", (event) => this.#pasted(event));
    element.addEventListener("keydown", (event) => this.#moved(event));
  }

  get texts() {
    if (this.kind === "choices") return [...this.element.querySelectorAll(":checked")].map(({ value }) => value);
    return this.fields.map((field) => field.querySelector(".box, :checked")?.value ?? "");
  }

  set texts(texts) {
    this.fields.forEach((field, position) => {
      const held = this.kind === "choices" ? texts : [texts[position] ?? ""];
      for (const control of field.querySelectorAll("input, button")) {
        if (control.matches("button")) setAction(control, held[0]);
        else if (control.type === "text") setText(control, held[0]);
        else control.checked = held.includes(control.value);
      }
    });
  }

  /** Returns the `saved` texts with only this control's box changed, since another tab may have filled the rest. */
  withEdit(saved, control) {
    if (this.kind === "choices") return this.texts;
    return this.texts.map((text, position) => (this.fields[position].contains(control) ? text : (saved[position] ?? "")));
  }

  showReading({ readAs = "", problem = "", unreadable = [] }) {
    this.#read = JSON.stringify(this.texts);
    this.unreadable = unreadable.map((position) => this.#named(this.fields[position]));
    if (problem && !unreadable.length) this.unreadable = [{ name: this.#letter || "Answer", field: this.fields[0] }];
    const reading = this.element.querySelector(".reading");
    reading.classList.toggle("problem", Boolean(problem));
    if (problem) reading.replaceChildren(`Can’t read “${this.unreadable[0].name}”: ${problem}.`);
    else if (readAs && this.isTyped) reading.replaceChildren("Read as ", el("code", {}, readAs.replaceAll("\n", " ; ")));
    else reading.replaceChildren();
    this.fields.forEach((field, position) => {
      if (unreadable.includes(position)) setOutcome(field, "unreadable");
      else if (field.dataset.outcome === "unreadable") setOutcome(field, "");
    });
  }

  /** Shows the part's marks. `told` holds the mistakes that an earlier part has already explained. */
  showMarks({ outcomes, mistakes }, told) {
    const worded = new Set(mistakes.map((message) => (told.has(message) ? SAME_AGAIN : message)));
    for (const message of mistakes) told.add(message);
    this.fields.forEach((field, position) => setOutcome(field, outcomes[position] ?? ""));
    this.element.querySelector(".mistakes").replaceChildren(
      ...[...worded].map((message) => el("p", { class: "mistake" }, el("b", {}, "A likely slip. "), message)),
      ...(outcomes.includes("follows") ? [el("p", { class: "help" }, FOLLOWS)] : []),
    );
  }

  /** Removes the marks, and the reading too unless this part's texts are the same. */
  clearMarks() {
    for (const field of this.fields) if (field.dataset.outcome !== "unreadable") setOutcome(field, "");
    this.element.querySelector(".mistakes").replaceChildren();
    if (this.#read !== JSON.stringify(this.texts)) this.showReading({});
  }

  /** The "(a)" that begins the prompt, if the question has several parts. */
  get #letter() {
    return this.element.querySelector(".prompt").textContent.match(/^\(\w+\)/)?.[0] ?? "";
  }

  #named(field) {
    return { name: `${this.#letter} ${field.querySelector(".box")?.getAttribute("aria-label") ?? "Answer"}`.trim(), field };
  }

  #ticked(control) {
    if (control.type !== "checkbox" || !control.checked) return;
    // "None of these" has the empty value, and excludes the others.
    for (const other of this.element.querySelectorAll(":checked")) other.checked = !other.value === !control.value;
  }

  /** Pasted text lands in its box at once, and is spread over the others when Python has split it. */
  async #pasted(event) {
    const { target } = event;
    const text = event.clipboardData.getData("text");
    if (target.type !== "text" || this.fields.length < 2 || !/[\s,;]/.test(text.trim())) return;
    event.preventDefault();
    target.setRangeText(text.trim().replace(/\s+/g, " "), target.selectionStart, target.selectionEnd, "end");
    announceEdit(target);
    const before = JSON.stringify(this.texts);
    const position = this.fields.indexOf(target.closest(".field"));
    const { start, texts } = await this.spread({ part: this.name, position, text }).catch(() => ({ texts: [] }));
    if (JSON.stringify(this.texts) !== before) return;
    texts.forEach((cell, offset) => {
      const box = this.fields[start + offset].querySelector("input");
      box.value = cell;
      announceEdit(box);
    });
  }

  /** Up and down move between the rows of a table, as in a spreadsheet. */
  #moved(event) {
    const side = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[event.key];
    const cell = event.target.type === "text" && event.target.closest("td");
    if (side && cell) cell.parentElement[side]?.cells[cell.cellIndex].querySelector("input")?.focus();
  }
}

const announceEdit = (control) => control.dispatchEvent(new Event("input", { bubbles: true }));

/** Writing the same text again would move the caret. */
function setText(box, text) {
  if (box.value !== text) box.value = text;
}

function setOutcome(field, outcome) {
  field.dataset.outcome = outcome;
  const [sign, words] = MARKS[outcome] ?? [];
  const shown = sign ? [el("span", { role: "img", "aria-label": words, title: words }, sign)] : [];
  if (["wrong", "partly"].includes(outcome) && field.querySelector("[type=checkbox]"))
    shown.push(" Not quite: tick every right option, and no other.");
  field.querySelector(".mark").replaceChildren(...shown);
  field.querySelector("input[type=text]")?.setAttribute("aria-invalid", ["wrong", "unreadable"].includes(outcome));
}

function setAction(square, action) {
  square.value = action;
  square.textContent = ARROWS.get(action) ?? action;
  square.classList.toggle("arrow", ARROWS.has(action));
  square.setAttribute("aria-label", `${square.dataset.label}: ${action || "no action yet"}`);
}

/** A square of a policy's map goes through the actions, and then back to empty. */
function wireSquare(square) {
  const actions = ["", ...square.dataset.options.split("\n")];
  const choose = (action) => {
    setAction(square, action);
    square.focus({ preventScroll: true }); // Safari does not focus a button that is clicked.
    announceEdit(square);
  };
  square.addEventListener("click", () => choose(actions[(actions.indexOf(square.value) + 1) % actions.length]));
  square.addEventListener("keydown", (event) => {
    const action = ["Backspace", "Delete"].includes(event.key) ? "" : event.key.match(/^Arrow(.+)/)?.[1].toLowerCase();
    if (!actions.includes(action) || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(action);
  });
}
