// Finding a student, and their pages, readings and marks.

import { button, crop, el, heading, rendered, showPage } from "./dom.js";
import { sheet, takeOut } from "./pages.js";
import { picker } from "./picker.js";

const OUTCOMES = { right: "✓ correct", follows: "↳ follows", wrong: "✗ wrong", empty: "– empty" };

export function rollView(desk) {
  const withTotals = desk.roll().then((all) =>
    all.map((one) => ({ ...one, remark: one.total ? `${one.total} / ${one.outOf}` : one.state })),
  );
  const students = picker("A name or an id", withTotals, (student) => desk.lookUp(student.id), 5000);
  return {
    element: el("div", { class: "narrow" }, heading("Students"), el("section", { class: "card" }, students.element)),
    keys: [["↑ ↓", "choose"], ["Enter", "open"]],
    ready: students.ready,
    focus: () => students.input.focus(),
    onKey: students.onKey,
  };
}

const points = (result) =>
  el("b", { class: "points" }, result.points ? `${result.points} / ${result.outOf}` : result.state === "void" ? "void" : "pending");

export function studentView(student, desk) {
  const opening = (label, screen) => screen && button(label, () => desk.revisit(screen, student.id), "plain");

  const box = (one) =>
    el(
      "figure",
      { class: `read ${one.outcome} ${one.text ? "" : "prose"}`, onclick: () => showPage(one) },
      crop(one),
      one.text && el("figcaption", {}, el("b", {}, one.text), el("span", {}, OUTCOMES[one.outcome]), el("small", {}, one.state)),
    );

  const part = (one) =>
    el(
      "div",
      { class: "marked-part" },
      el(
        "div",
        { class: "heading" },
        el("h3", {}, one.title),
        opening("Correct the readings", one.correct),
        opening(one.decide.kind === "mark" ? "Mark" : "Score or comment", one.decide),
        points(one),
      ),
      one.why && el("p", { class: "why" }, `Pending: ${one.why}`),
      one.typed && el("pre", { class: "typed" }, one.typed),
      el("div", { class: "pictures" }, one.boxes.map(box)),
      one.reading && el("p", {}, "A person read it as ", el("code", {}, one.reading)),
      one.scored && !one.items.length && el("p", { class: "help" }, "A person gave this score."),
      one.items.map((item) => el("p", { class: item.got ? "got" : "muted" }, item.got ? "✓ " : "✗ ", rendered("span", {}, item.html))),
      one.comment && el("p", { class: "comment" }, one.comment),
    );

  const question = (one) =>
    el(
      "section",
      { class: "card" },
      el("div", { class: "heading" }, el("h2", {}, one.title), points(one)),
      one.why && el("p", { class: "why" }, `Pending: ${one.why}`),
      one.parts.map(part),
    );

  const page = (one) =>
    el("div", {}, sheet(one.id, `Page ${one.number}`), one.id ? takeOut(one, desk) : opening("Settle it", one.settle));

  const paper = (one) =>
    el(
      "section",
      { class: "card" },
      el("div", { class: "heading" }, el("h2", {}, `Paper ${one.label}`), opening("It is someone else's", one.whose)),
      el("div", { class: "sheets small" }, one.pages.map(page)),
    );

  const total = el("b", { class: "points total" }, student.total ? `${student.total} / ${student.outOf}` : student.state);
  return {
    element: el(
      "div",
      { class: "narrow" },
      heading(`${student.name} · ${student.id}`.replace(/^ · /, ""), total),
      student.papers.map(paper),
      student.questions.map(question),
      !student.questions.length && el("p", { class: "muted" }, "There are no responses from this student."),
    ),
    keys: [["/", "another student"], ["F4", "undo"]],
    onKey: (event) => event.key === "/" && (desk.lookUp(), true),
  };
}
