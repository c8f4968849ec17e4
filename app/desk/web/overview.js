// The first and the last screen: what is left to do, and then how to get the scores.

import { button, count, el, heading, kbd } from "./dom.js";

const ABOUT = {
  pages: "Stray, doubled and missing pages, and papers with no name",
  boxes: "Readings that are unsure, or would lose marks",
  answers: "Answers that cannot be read, and unclear ids or codes",
  skim: "Boxes that were accepted unaided. Looking at them is optional.",
  discarded: "Pages that were put aside, which can still be placed",
};

export function overviewView(overview, desk) {
  const { queues, states, notes } = overview;
  const waiting = queues.filter((queue) => queue.needed && queue.open);

  function row(queue, at) {
    const all = queue.open + queue.done;
    return el(
      "button",
      { type: "button", class: "item queue", onclick: () => desk.open(queue.name) },
      at < 9 && kbd(at + 1),
      el("span", {}, el("b", {}, queue.label), el("small", {}, ABOUT[queue.name] ?? "Marked by a person, with names hidden")),
      queue.needed && el("progress", { max: all, value: queue.done, "aria-label": `${queue.label}: done` }),
      el("span", { class: "left" }, queue.open ? `${count(queue.open)} ${queue.needed ? "left" : ""}` : "✓ done"),
    );
  }

  const next = waiting.length
    ? [
        el("h2", {}, "There is work for a person"),
        overview.isAllTaken && el("p", {}, "What is left is with other markers, or was skipped. It comes back here if they leave."),
        button([kbd("Enter"), ` Start with ${waiting[0].label}`], () => desk.open(waiting[0].name), "primary"),
      ]
    : overview.checked
      ? [
          el("h2", {}, states.pending ? "Nothing is left for the desk, but some totals are pending" : "Everything is settled"),
          el("p", {}, states.pending ? "This command says why, and writes the other scores:" : "To write the scores, the feedback and the report, run:"),
          el("pre", { class: "command" }, overview.command),
        ]
      : el("h2", {}, "Checking the scores…");
  const tally = Object.entries(states).map(([state, number]) => `${count(number)} ${state}`).join(", ");
  return {
    element: el(
      "div",
      { class: "narrow" },
      heading(overview.title, el("p", {}, `Students: ${tally}`)),
      overview.mock && el("p", { class: "why" }, "This is a rehearsal with mock responses. No real score is changed."),
      el("section", { class: `card next ${!waiting.length && overview.checked ? "finished" : ""}` }, next),
      queues.length > 0 && el("section", { class: "card" }, queues.map(row)),
      notes.length > 0 && el("section", { class: "card" }, el("h2", {}, "Notes"), notes.map((note) => el("p", { class: "note" }, note))),
    ),
    keys: [["Enter", "start"], ["1–9", "open a kind of work"], ["/", "look up a student"], ["z F4", "undo"]],
    onKey(event) {
      const queue = event.key === "Enter" ? waiting[0] : queues[event.key - 1];
      if (queue) desk.open(queue.name);
      else if (event.key === "/") desk.lookUp();
      else if (event.key === "z") desk.undo(event);
      else return false;
      return true;
    },
  };
}
