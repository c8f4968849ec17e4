// One student's answer to one part: marking it by a rubric, or saying how it reads.

import { button, crop, el, field, heading, isTyping, kbd, rendered, showPage, textInput } from "./dom.js";
import { call } from "./server.js";

/** The question as this student had it, and their answer. */
function work(screen) {
  const pictures = screen.boxes.map((box) =>
    el("figure", { onclick: () => showPage(box) }, crop(box), box.text && el("figcaption", {}, box.text)),
  );
  const nothing = el("p", { class: "muted" }, "There is no text here. If the answer is on paper, mark it from there.");
  return el(
    "section",
    { class: "card work", tabindex: 0, "aria-label": "The answer" },
    el("h2", {}, screen.who ? `The answer of ${screen.who}` : "The student's answer"),
    pictures.length > 0 && el("div", { class: `pictures of-${screen.kind}` }, pictures),
    screen.typed ? el("pre", { class: "typed" }, screen.typed) : !pictures.length && nothing,
    screen.wording && [el("h2", {}, "The question"), rendered("div", { class: "wording" }, screen.wording)],
  );
}

function commentBox(screen) {
  return Object.assign(el("textarea", { rows: 3, maxlength: 4000 }), { value: screen.comment });
}

const layout = (screen, ...controls) =>
  el(
    "div",
    { class: "fills" },
    heading(screen.title, screen.why && el("p", { class: "why" }, screen.why)),
    el("div", { class: "columns" }, work(screen), el("section", { class: "card controls" }, controls)),
  );

export function answerView(screen, desk) {
  const reading = textInput({ value: screen.reading });
  const score = textInput({ value: screen.score, inputmode: "decimal" });
  const comment = commentBox(screen);
  const cells = screen.cells.length > 1 ? ` In order: ${screen.cells.join("; ")}.` : "";

  function save(event) {
    const entry = { ...screen.tasks[0], reading: reading.value, score: score.value, comment: comment.value };
    if (desk.isLookingUp() || (entry.reading + entry.score).trim()) desk.submit(event, "save", { entries: [entry] });
    else desk.say("Type a reading or a score.");
  }

  return {
    element: layout(
      screen,
      field("What the student meant", reading),
      el("p", { class: "help" }, `It is then marked as usual. Type - for a blank.${cells}`),
      field(`Or a score, out of ${screen.outOf}`, score),
      field("Comment for the student", comment),
      button("Save", save, "primary"),
    ),
    keys: [["Enter", "save"], ["Tab", "next field"], ...(screen.boxes.length ? [["F2", "whole page"]] : []), ["F4", "undo"]],
    focus: () => reading.focus(),
    picture: () => screen.boxes[0],
    isEdited: () => reading.value !== screen.reading || score.value !== screen.score || comment.value !== screen.comment,
    onKey(event) {
      if (event.key !== "Enter" || event.shiftKey) return false;
      save(event);
      return true;
    },
  };
}

export function markView(screen, desk) {
  const task = screen.tasks[0];
  const chosen = new Set((screen.items.match(/\d+/g) ?? []).map(Number));
  let { rubric } = screen;
  let isMarked = Boolean(screen.items);
  let editing = null; // the number of the item that is being edited, or 0 for a new one
  let isChoosingItem = false;
  const list = el("div", { class: "items" });
  const total = el("output", { class: "total" });
  const score = textInput({ value: screen.score, inputmode: "decimal", oninput: draw });
  const comment = commentBox(screen);
  const text = textInput({ placeholder: "What earns the points", "aria-label": "The item's text" });
  const points = textInput({ placeholder: "Points", "aria-label": "The item's points" });
  const form = el("div", { class: "item-form" }, text, points, button("Keep", keepItem, "primary"));
  const focus = () => element.querySelector("h1").focus();

  function toggle(number) {
    if (number && !rubric.some((item) => item.number === number)) return;
    if (!number) chosen.clear();
    else if (!chosen.delete(number)) chosen.add(number);
    isMarked = !number || chosen.size > 0;
    score.value = "";
    draw();
    focus();
  }

  function row(number, content, beside, isOn, edit) {
    const attributes = { type: "button", class: "item", "aria-pressed": String(isOn), onclick: () => toggle(number) };
    const toggler = el("button", attributes, number < 10 && kbd(number), content, el("b", {}, beside));
    return el("div", { class: "item-row" }, toggler, edit && button("Edit", edit, "plain"));
  }

  function draw() {
    const items = rubric.map(({ number, html, points: worth }) =>
      editing === number ? form : row(number, rendered("span", {}, html), worth, chosen.has(number), () => edit(number)),
    );
    const none = rubric.length
      ? row(0, el("span", {}, "None of these"), "0", isMarked && !chosen.size)
      : el("p", { class: "help" }, "There is no rubric yet. Add items, or type a score.");
    if (editing === null || !form.isConnected) {
      list.replaceChildren(...items, none, editing === 0 ? form : button("Add an item", () => edit(0), "plain"));
    }
    const sum = rubric.reduce((all, item) => all + (chosen.has(item.number) ? Number(item.points) : 0), 0);
    const earned = Number(Math.min(Math.max(sum, 0), Number(screen.outOf)).toFixed(3));
    total.textContent = `${score.value.trim() || (isMarked ? earned : "–")} / ${screen.outOf}`;
  }

  function edit(number) {
    const item = rubric.find((one) => one.number === number);
    if (number && !item) return;
    form.remove();
    [editing, text.value, points.value] = [number, item?.text ?? "", item?.points ?? ""];
    draw();
    (number === null ? focus : () => text.focus())();
  }

  async function keepItem() {
    const item = rubric.find((one) => one.number === editing);
    if (!item && text.value.trim() && !points.value.trim()) return points.focus();
    // The points are shown rounded, so they are sent only if they were changed.
    const change = { text: text.value, points: points.value === item?.points ? "" : points.value, seen: item?.seen };
    const changed = await desk.change("item", { id: task.id, number: editing, ...change });
    rubric = changed ?? (await call("rubric", { id: task.id }));
    if (changed) edit(null);
  }

  function save(event) {
    const items = isMarked ? [...chosen].sort((a, b) => a - b).join(" ") || "none" : "";
    const entry = { ...task, items: score.value.trim() ? "" : items, score: score.value, comment: comment.value };
    if (entry.items || entry.score.trim() || desk.isLookingUp()) desk.submit(event, "save", { entries: [entry] });
    else desk.say(rubric.length ? "Choose the items that it gets, or press 0 for none." : "Type a score.");
  }

  function onKey(event) {
    const { key } = event;
    const wasChoosing = isChoosingItem;
    isChoosingItem = false;
    if (key === "Enter" && !event.shiftKey) editing === null ? save(event) : keepItem();
    else if (key === "Escape" && editing !== null) edit(null);
    else if (key === "Escape" && isTyping(event)) focus();
    else if (isTyping(event) && !(event.target === score && /^[cnz]$/.test(key))) return false;
    else if (/^\d$/.test(key) && wasChoosing) edit(Number(key));
    else if (/^\d$/.test(key) && rubric.length) toggle(Number(key));
    else if (/^[\d.]$/.test(key)) return score.focus(), score.select(), false;
    else if (key === "s") score.focus(), score.select();
    else if (key === "c") comment.focus();
    else if (key === "n") edit(0);
    else if (key === "e") (isChoosingItem = true), desk.say("Press the number of the item to edit.");
    else if (key === "z") desk.undo(event);
    else if (key === " " && screen.boxes.length) showPage(screen.boxes[0]);
    else return false;
    return true;
  }

  const element = layout(
    screen,
    el("div", { class: "heading" }, el("h2", {}, "Rubric"), total),
    list,
    screen.guide && [el("h2", {}, "Guide for markers"), rendered("div", { class: "wording" }, screen.guide)],
    field("A score in place of the items", score),
    field("Comment for the student", comment),
    button("Save", save, "primary"),
  );
  draw();
  return {
    element,
    keys: [
      ["1–9", "give an item"], ["0", "none"], ["Enter", "save"], ["c", "comment"], ["s", "score"],
      ["n", "new item"], ["e", "edit an item"], ...(screen.boxes.length ? [["Space F2", "whole page"]] : []), ["z F4", "undo"],
    ],
    focus,
    setRubric: (items) => ((rubric = items), draw()),
    picture: () => screen.boxes[0],
    isEdited: () => isMarked !== Boolean(screen.items) || score.value !== screen.score || comment.value !== screen.comment,
    onKey,
  };
}
