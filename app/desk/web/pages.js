// Decisions that are made by looking at whole pages, or that take a word, a code or a student.

import { button, el, field, heading, isTyping, kbd, pageImage, showPage, textInput } from "./dom.js";
import { picker } from "./picker.js";
import { call } from "./server.js";

export const sheet = (id, caption, attributes = {}) =>
  el(
    "figure",
    { class: "page" },
    el("figcaption", {}, caption),
    id ? pageImage(id, caption, { onclick: () => showPage({ page: id }), ...attributes }) : el("div", { class: "absent" }, "Missing"),
  );

const choice = (key, label, onclick) =>
  el("button", { type: "button", class: "item", onclick }, key && kbd(key), el("span", {}, label));

const layout = (screen, shown, ...controls) =>
  el(
    "div",
    { class: "fills" },
    heading(screen.title),
    el(
      "div",
      { class: "columns" },
      el("section", { class: "card work", tabindex: 0, "aria-label": "What is known" }, shown),
      el("section", { class: "card controls" }, controls),
    ),
  );

export function caseView(screen, desk) {
  const task = screen.tasks[0];
  const save = (event, reading) => desk.submit(event, "save", { entries: [{ ...task, reading }] });
  const choose = (event, { confirm, reading }) => (confirm ? desk.submit(event, "confirm", { id: confirm }) : save(event, reading));

  async function assign(student, event) {
    if (await save(event, student.id)) student.remark = "has a paper";
  }

  const students = screen.takes === "student" ? picker("The student's name or id", desk.roll(), assign) : null;
  const input = students?.input ?? (screen.takes ? textInput() : null);
  const pages = screen.pages.map((page) => sheet(page.id, `Page ${page.number}`));
  const first = screen.pages.find((page) => page.id);
  const label = (one) => (input && one.reading ? `${one.label} (or type “${one.reading}”)` : one.label);
  return {
    element: layout(
      screen,
      [
        screen.why && el("p", {}, screen.why),
        screen.typed && el("pre", { class: "typed" }, screen.typed),
        pages.length > 0 && el("div", { class: `sheets ${students ? "large" : ""}` }, pages),
      ],
      students ? students.element : input && field("The code that is on the paper", input),
      screen.choices.map((one, at) => choice(!input && at + 1, label(one), (event) => choose(event, one))),
    ),
    keys: [
      input ? ["Enter", "save"] : ["1–9", "choose"],
      ...(students ? [["↑ ↓", "another match"]] : []),
      ...(first ? [["F2", "whole page"]] : []),
      ["F4", "undo"],
    ],
    ready: students?.ready,
    focus: () => input?.focus(),
    picture: () => first && { page: first.id },
    onKey(event) {
      if (students?.onKey(event)) return true;
      if (event.key === "Enter" && input?.value.trim() && !students?.hasMatches()) save(event, input.value);
      else if (!input && screen.choices[event.key - 1]) choose(event, screen.choices[event.key - 1]);
      else if (!input && event.key === "z") desk.undo(event);
      else return false;
      return true;
    },
  };
}

export function strayView(screen, desk) {
  const place = (event, { paper = "", page = 0, copy = 0 }) =>
    desk.submit(event, "place", { placing: { ...screen.tasks[0], paper, page, copy } });
  const number = textInput({ value: screen.page, inputmode: "numeric" });
  const papers = picker("Or any other paper: a name, id or code", call("papers"), (paper, event) =>
    /^\d{1,3}$/.test(number.value.trim()) ? place(event, { ...paper, page: Number(number.value) }) : desk.say("Type the page's number."),
  );
  const beside = screen.places.map((one, at) => one.beside && sheet(one.beside, `${at + 1}: already in that paper`));
  const isDoubled = screen.places[0]?.label.startsWith("Use it instead");
  const element = layout(
    screen,
    [el("p", {}, screen.why), el("div", { class: "sheets pair" }, sheet(screen.picture, "This scan"), beside)],
    screen.places.map((one, at) => choice(at + 1, one.label, (event) => place(event, one))),
    choice("d", isDoubled ? "Discard it, and keep the earlier scan" : "Discard it", (event) => place(event, {})),
    papers.element,
    field("Its page number", number),
  );
  return {
    element,
    keys: [["1–9", "place it"], ["d", "discard"], ["/", "find another paper"], ["Space F2", "enlarge"], ["z F4", "undo"]],
    ready: papers.ready,
    picture: () => ({ page: screen.picture }),
    onKey(event) {
      const { key } = event;
      if (papers.onKey(event)) return true;
      if (key === "Escape" && isTyping(event)) element.querySelector("h1").focus();
      else if (key === "Enter" && event.target === number) papers.input.focus();
      else if (isTyping(event)) return false;
      else if (screen.places[key - 1]) place(event, screen.places[key - 1]);
      else if (key === "d") place(event, {});
      else if (key === "/") papers.input.focus();
      else if (key === "z") desk.undo(event);
      else if (key === " ") showPage({ page: screen.picture });
      else return false;
      return true;
    },
  };
}

export const takeOut = (page, desk) =>
  button("Take it out", (event) => desk.submit(event, "place", { placing: { id: page.id, seen: page.seen, take_out: true } }), "plain");
