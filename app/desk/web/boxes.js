// A screen of crops with their readings. A letter picks a box, and typing replaces its reading.

import { button, crop, el, heading, kbd, showPage, textInput } from "./dom.js";

const LETTERS = "abcdefghijklmnopqrstuvwx";
const QUESTION = "Does each reading say what the student wrote?";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function boxesView(screen, desk) {
  const hint = el("p", { class: "legend" });
  const cards = screen.tasks.map(card);
  const grid = el("div", { class: `crops of-${screen.size}` }, cards.map((one) => one.element));
  const isFormulas = cards.every((one) => one.isFree);
  let current = cards[0];

  function card(task, at) {
    const input = textInput({ value: task.text, placeholder: "type it", "aria-label": `Reading of box ${at + 1}` });
    const remark = el("span", { class: "remark", title: task.doubt }, task.doubt);
    const isFree = task.holds === "expression";
    const legend = task.options.map((option, number) => el("span", {}, kbd(number + 1), ` ${option}`));
    const element = el(
      "figure",
      { class: `crop-card${task.doubt.length > 20 ? " wordy" : ""}`, onclick: () => input.focus() },
      el("figcaption", {}, !isFree && LETTERS[at] && kbd(LETTERS[at]), el("span", { class: "label" }, task.label), remark),
      crop(task),
      input,
    );
    const one = { task, input, remark, element, isFree, picked: new Set() };
    input.addEventListener("focus", () => {
      current = one;
      hint.replaceChildren(...(legend.length ? legend : [QUESTION]));
      one.picked.clear();
      input.select();
    });
    input.addEventListener("dblclick", () => (one.isFree = true));
    input.addEventListener("input", () => changed(one));
    return one;
  }

  function changed({ task, input, element, remark }) {
    element.classList.toggle("corrected", input.value !== task.text);
    element.classList.remove("refused");
    remark.textContent = task.doubt;
  }

  function pick(one) {
    one?.input.blur(); // so that picking the same box again starts its text afresh
    one?.input.focus();
  }

  /** A number key stands for a circle or a square. Only squares allow several. */
  function toggle(one, number) {
    const { options, holds } = one.task;
    if (number > options.length) return;
    if (holds === "circle") one.picked = new Set([number]);
    else if (!one.picked.delete(number)) one.picked.add(number);
    one.input.value = options.filter((_, at) => one.picked.has(at + 1)).join(", ") || "-";
    one.input.select();
    changed(one);
  }

  const firstEmpty = () => cards.find((one) => !one.input.value.trim());

  function confirm(event) {
    if (firstEmpty()) return pick(firstEmpty());
    const entries = cards.map(({ task, input }) => ({ id: task.id, seen: task.seen, reading: input.value }));
    desk.submit(event, "save", { entries });
  }

  function onKey(event) {
    const { key } = event;
    const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
    const [across, down] = ARROWS[key] ?? [];
    if (key === "Enter") confirm(event);
    else if (down || (across && !current.isFree)) pick(cards[cards.indexOf(current) + across + down * columns]);
    else if (current.isFree) return false;
    else if (key === " ") showPage(current.task);
    else if (key === "z") desk.undo(event);
    else if (key === "=") current.isFree = true;
    else if (/^[a-z]$/i.test(key)) pick(cards[LETTERS.indexOf(key.toLowerCase())]);
    else if (current.task.options.length && /^[1-9]$/.test(key)) toggle(current, Number(key));
    else return false;
    return true;
  }

  function showErrors(errors) {
    const refused = cards.filter((one) => one.task.id in errors);
    for (const one of refused) {
      one.element.classList.add("refused");
      one.remark.textContent = "not readable";
    }
    pick(refused[0]);
  }

  return {
    element: el("div", { class: "fills" }, heading(screen.title, hint, button("Confirm all", confirm, "primary")), grid),
    keys: [
      ["Enter", isFormulas ? "next box, then confirm" : "confirm the screen"],
      isFormulas ? ["Tab", "another box"] : ["a–x", "pick a box, then type"],
      ["-", "blank"],
      ["?", "illegible"],
      ...(isFormulas ? [] : [["=", "type letters"]]),
      [isFormulas ? "F2" : "Space F2", "whole page"],
      [isFormulas ? "F4" : "z F4", "undo"],
    ],
    focus: () => pick(firstEmpty() ?? cards[0]),
    picture: () => current.task,
    isEdited: () => cards.some((one) => one.input.value !== one.task.text),
    onKey,
    showErrors,
  };
}
