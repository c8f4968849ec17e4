// Building elements. A string child is always text, never markup.

export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Builds an element from HTML that Bellmark rendered. Never pass text that a person typed. */
export const rendered = (tag, attributes, html) => Object.assign(el(tag, attributes), { innerHTML: html });

export const kbd = (key) => el("kbd", {}, key);

export const button = (content, onclick, kind = "") =>
  el("button", { type: "button", class: `button ${kind}`, onclick }, content);

export const textInput = (attributes) =>
  el("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });

export const field = (name, control) => el("label", { class: "field" }, el("span", {}, name), control);

export const heading = (text, ...beside) => el("div", { class: "heading" }, el("h1", { tabindex: -1 }, text), beside);

export const crop = (box, attributes = {}) =>
  el("img", { src: `crop/${encodeURIComponent(box.crop)}`, alt: "The student's handwriting", ...attributes });

// A page that a person has placed is straightened anew, so its address must not be one that was seen before.
let pictures = 0;
export const pageImage = (id, alt, attributes = {}) =>
  el("img", { src: `page/${encodeURIComponent(id)}?${pictures++}`, alt, ...attributes });

export const count = (number) => number.toLocaleString("en");

export const isTyping = (event) => event.target.matches("input, textarea");

/** Shows a scanned page over everything else. `area` is a box to outline, in shares of the page's size. */
export function showPage({ page, area }) {
  const dialog = document.querySelector("dialog");
  const image = pageImage(page, "The whole page");
  const outline = area && el("span", { class: "outline" });
  if (outline) {
    const [left, top, width, height] = area.map((share) => `${100 * share}%`);
    Object.assign(outline.style, { left, top, width, height });
    image.addEventListener("load", () => outline.scrollIntoView({ block: "center" }));
  }
  const close = button([kbd("Esc"), " Close"], () => dialog.close(), "close");
  dialog.replaceChildren(close, el("div", { class: "sheet" }, image, outline));
  dialog.showModal();
}
