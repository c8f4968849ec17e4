// Building elements. A string child is always text, never markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

export const el = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Builds an element from HTML that Bellmark rendered. Never pass text that a student typed. */
export function rendered(tag, attributes, html) {
  const element = el(tag, attributes);
  element.innerHTML = html;
  return element;
}

export const button = (text, onclick, kind = "") =>
  el("button", { type: "button", class: `button ${kind}`, onclick }, text);

/** Marks a control as unavailable. Unlike `disabled`, this keeps the keyboard's focus. */
export const dim = (control, dimmed) => control.setAttribute("aria-disabled", dimmed);

/** What went wrong, with a button that tries again. */
export const failure = (error, retry) =>
  el("span", { class: "failure" }, el("span", {}, error.message), " ", button("Try again", retry));

export const heading = (text) => el("h1", { tabindex: -1 }, text);

/** A labelled slider that shows its value. */
export function slider(name, attributes, shown = String) {
  const input = el("input", { type: "range", ...attributes });
  const value = el("b", { "aria-hidden": "true" });
  const refresh = () => {
    value.textContent = shown(input.valueAsNumber);
    input.setAttribute("aria-valuetext", value.textContent);
  };
  input.addEventListener("input", refresh);
  refresh();
  return { input, refresh, element: el("label", { class: "slider" }, el("span", {}, name, " ", value), input) };
}

export function dataTable(name, head, rows) {
  const row = ([first, ...rest]) =>
    el("tr", {}, el("th", { scope: "row" }, first), rest.map((cell) => el("td", {}, cell)));
  const top = el("tr", {}, head.map((cell) => el("th", { scope: "col" }, cell)));
  const table = el("table", { class: "data" }, el("thead", {}, top), el("tbody", {}, rows.map(row)));
  return el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": name }, table);
}

export const ARROWS = new Map([["up", "↑"], ["down", "↓"], ["left", "←"], ["right", "→"], ["stay", "•"]]);

export const number = (value, places = 2) => String(Number(value.toFixed(places))).replace("-", "−");

export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Wraps an async function so that a result is dropped, as undefined, once a later call has begun. */
export function latestOnly(call) {
  let calls = 0;
  return async (...args) => {
    const mine = ++calls;
    const result = await call(...args);
    return mine === calls ? result : undefined;
  };
}
