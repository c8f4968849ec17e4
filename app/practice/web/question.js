// One question: answer it, check it, ask for hints, go on.
// Each action changes the saved work, and the page then shows that work, whichever tab changed it.

import { currentMix, pathOf, pickTopic, practise, topicOf } from "./choosing.js";
import { button, el, failure, heading } from "./dom.js";
import { AnswerForm } from "./form.js";
import { isStored, savedWork } from "./progress.js";
import { countAttempt, helpTaken, scoreOnce, scoringRule, verdictOf } from "./scoring.js";
import { Solution } from "./solution.js";
import { standingBar } from "./topics.js";

const PREVIEW_DELAY = 250; // milliseconds without typing
const NOT_STORED = " This browser refuses to store your progress, so it lasts only until you leave or reload.";

export class QuestionPage {
  #answer; // The boxes' texts as JSON. Marks and messages are shown only for this answer.
  #checking = null; // The latest check of that answer.
  #previewTimer;

  constructor(catalog, link, question) {
    Object.assign(this, { link, question, work: savedWork(pathOf(link), link.topic, question.fingerprint) });
    this.form = new AnswerForm(question.html, {
      edited: (part, control) => this.#edited(part, control),
      check: () => this.#checkPressed(),
      leftEmpty: (count) => this.#leftEmpty(count),
      spread: (pasted) => question.ask("spread", pasted),
    });
    this.solution = new Solution(question, (count) => this.#tookHints(count));
    this.standing = el("div");
    this.verdict = el("div", { class: "verdict", role: "status" });
    this.scoring = el("p", { class: "help scoring", hidden: !this.form.marked.length });
    this.checkButton = el("button", { class: "button", hidden: !this.form.marked.length }, "Check");
    this.form.element.append(el("div", { class: "toolbar" }, this.checkButton, this.solution.buttons), this.scoring);
    const { course, topic, form } = link;
    const mix = currentMix(catalog, topic);
    const another = button("Another like this", () => practise({ course, topic, form }, mix));
    this.nextButton = button("Next question", () => practise({ course, topic: pickTopic(mix) }, mix));
    this.element = el(
      "article",
      { oncatchup: () => this.#catchUp() },
      el("div", { class: "title-row" }, heading(topicOf(catalog, topic).title), this.standing),
      earlierWork(this.work.read()),
      this.form.element,
      this.verdict,
      this.solution.element,
      el("div", { class: "toolbar onward" }, another, this.nextButton, copyButton()),
    );
    this.#change(() => {}); // Notes that the question was opened.
  }

  #change(edit) {
    this.work.change(edit);
    this.#catchUp();
  }

  /** Shows the saved work. This never writes, or two tabs would keep waking each other. */
  #catchUp() {
    const work = this.work.read();
    const help = helpTaken(work, this.question.hintCount);
    this.form.fill(work.boxes);
    if (this.#answer !== JSON.stringify(this.form.boxes)) this.#answerChanged();
    if (work.checked) this.#checking ??= this.#check();
    this.solution.restore(work.hints);
    const done = work.solved || help === "answer";
    this.checkButton.classList.toggle("primary", !done);
    this.nextButton.classList.toggle("primary", done);
    this.scoring.textContent = scoringRule(work, help) + (isStored() ? "" : NOT_STORED);
    this.standing.replaceChildren(standingBar(this.link.topic));
  }

  #edited(part, control) {
    this.#change((work) => {
      work.boxes[part.name] = part.withEdit(work.boxes[part.name] ?? [], control);
      if (this.form.marked.includes(part)) work.checked = false;
    });
  }

  #answerChanged() {
    const { boxes } = this.form;
    const answer = (this.#answer = JSON.stringify(boxes));
    this.#checking = null;
    this.form.clearMarks();
    delete this.verdict.dataset.status;
    this.verdict.replaceChildren();
    clearTimeout(this.#previewTimer);
    if (!Object.values(boxes).flat().some(Boolean)) return;
    this.#previewTimer = setTimeout(async () => {
      // A preview that fails says nothing; checking will report the cause.
      const result = await this.question.ask("read", { boxes }).catch(() => null);
      if (result && answer === this.#answer) this.form.show(result);
    }, PREVIEW_DELAY);
  }

  async #checkPressed() {
    this.#catchUp();
    // A hint that is taken while the marks are on their way did not help this answer.
    const help = helpTaken(this.work.read(), this.question.hintCount);
    this.#checking = this.#check((result) => this.#change((work, standing) => countAttempt(work, standing, result, help)));
    this.verdict.scrollIntoView({ block: "nearest" });
    const status = await this.#checking;
    if (status === "unreadable") this.form.goToUnreadable();
    else if (status) this.verdict.scrollIntoView({ block: "nearest" });
  }

  /** Marks the answer, and gives any marks to `count`. Returns the status, or nothing if the answer has changed. */
  async #check(count = () => {}) {
    const answer = this.#answer;
    const waiting = (doing) => answer === this.#answer && this.#say("waiting", doing, "Your answer is kept.");
    clearTimeout(this.#previewTimer);
    this.#say("waiting", "Checking…");
    const result = await this.question.ask("check", { boxes: this.form.boxes }, waiting).catch((error) => ({ error }));
    this.#catchUp();
    if (answer !== this.#answer) return;
    if (result.error) return this.#say("error", "Not checked.", failure(result.error, () => this.#checkPressed()));
    this.form.show(result);
    if (result.status === "blank") return this.#say("blank", "Nothing to check yet.", "Give an answer first.");
    if (result.status === "unreadable") {
      const names = this.form.unreadable.map(({ name }) => `“${name}”`).join(", ");
      return this.#say("unreadable", `Can’t read ${names}.`, "Put it right and check again: this cost no attempt.");
    }
    count(result);
    return this.#say(result.status, ...verdictOf(result, this.work.read()));
  }

  #leftEmpty(count) {
    const headline = count === 1 ? "1 box is empty." : `${count} boxes are empty.`;
    this.#say("incomplete", headline, "Finish your answer, or press Check to have it marked as it is.");
    this.checkButton.focus();
    this.verdict.scrollIntoView({ block: "nearest" });
  }

  async #tookHints(count) {
    this.#change((work) => (work.hints = Math.max(work.hints, count)));
    if (count < this.question.hintCount || !this.form.marked.length) return;
    await this.#checking; // An answer that was sent first keeps its score.
    this.#change((work, standing) => scoreOnce(work, standing, 0));
  }

  #say(status, headline, detail = "") {
    this.verdict.dataset.status = status;
    this.verdict.replaceChildren(el("b", {}, headline), " ", detail);
    return status;
  }
}

/** An answer to other numbers stays out of the boxes, where Enter would check it and spend the scored attempt. */
function earlierWork({ earlier }) {
  const texts = Object.values(earlier?.boxes ?? {}).flat().filter(Boolean);
  if (!texts.length) return null;
  const news = `The quiz has been updated, and this link now gives other numbers.${earlier.scored ? " Your old score still counts." : ""}`;
  return el("p", { class: "help earlier" }, news, " Your answer to the old question was ", el("code", {}, texts.join("; ")), ".");
}

function copyButton() {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(location.href);
      control.textContent = "Link copied";
    } catch {
      prompt("This link reopens the same question:", location.href); // Only https pages have a clipboard.
    }
  };
  const control = button("Copy link", copy, "plain");
  return control;
}
