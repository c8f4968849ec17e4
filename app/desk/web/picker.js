// Choosing one of many students or papers by typing a part of its label.

import { el, field, textInput } from "./dom.js";

const SHOWN = 7;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** `options` is a promise of objects with a `label`, and perhaps an `id` and a `remark`. */
export function picker(name, options, onPick, shown = SHOWN) {
  const input = textInput({ oninput: () => draw(-1) });
  const list = el("div", { class: "options" });
  let [all, matches, at] = [[], [], -1];

  function draw(position) {
    const words = folded(input.value).split(/\s+/).filter(Boolean);
    const exact = all.filter((option) => option.id && folded(option.id) === words.join(" "));
    const fitting = all.filter((option) => words.every((word) => folded(option.label).includes(word)));
    matches = words.length || shown > SHOWN ? [...new Set([...exact, ...fitting])].slice(0, shown) : [];
    // Enter takes only what is the one match, or was moved to.
    const isSure = words.length && (exact.length === 1 || fitting.length === 1);
    at = position < 0 ? (isSure ? 0 : -1) : Math.min(position, matches.length - 1);
    const row = (option, number) =>
      el(
        "button",
        { type: "button", class: "item", tabindex: -1, "aria-pressed": String(number === at), onclick: (event) => onPick(option, event) },
        el("span", {}, option.label),
        el("small", {}, option.remark),
      );
    list.replaceChildren(...matches.map(row));
    list.children[at]?.scrollIntoView({ block: "nearest" });
  }

  return {
    element: el("div", { class: "picker" }, field(name, input), list),
    input,
    ready: options.then((loaded) => ((all = loaded), draw(-1))),
    hasMatches: () => matches.length > 0,
    onKey(event) {
      if (event.target !== input) return false;
      if (event.key === "ArrowDown") draw(at + 1);
      else if (event.key === "ArrowUp") draw(Math.max(at - 1, 0));
      else if (event.key === "Enter" && matches[at]) onPick(matches[at], event);
      else return false;
      return true;
    },
  };
}
