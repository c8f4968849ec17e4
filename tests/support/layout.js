// Lists what a reader would lose on the open page, in a frame of each given width.
async (widths) => {
  const SMALLEST = { text: 12, typed: 16, figure: 11 }; // pixels. iOS zooms in on a box with smaller text.
  const SLACK = 1.5;
  const faults = new Set();
  const range = document.createRange();

  for (const width of widths) {
    frameElement.width = width;
    for (let tries = 0; innerWidth !== width && tries < 100; tries++) await new Promise((next) => setTimeout(next, 10));
    if (document.documentElement.offsetWidth !== width) throw new Error(`the frame is not ${width} px wide`);
    await document.fonts.ready;

    const inked = [];
    const note = (fault, node) => {
      const element = node.nodeType === Node.TEXT_NODE ? node.parentElement : node;
      const heading = element.closest("section, article")?.querySelector("h1, h2")?.textContent ?? "";
      const text = node.textContent.replace(/\s+/g, " ").slice(0, 70);
      faults.add(`${fault} at ${width} px: ${heading}: <${element.localName} ${element.getAttribute("class") ?? ""}> ${text}`);
    };
    const within = (box, room, node) => {
      if (box.width && (box.left < room.left - SLACK || box.right > room.right + SLACK)) note("sticks out", node);
    };
    const readable = (size, kind, node) => size < SMALLEST[kind] - 0.05 && note(`${size.toFixed(1)} px ${kind}`, node);
    const screen = { left: 0, right: width };

    // `room` is the box of the nearest block, and `clip` that of the nearest block that hides its overflow.
    const visit = (element, room, clip) => {
      const style = getComputedStyle(element);
      // A stacked table keeps its headings for screen readers only.
      if (style.display === "none" || style.clipPath !== "none") return;
      const box = element.getBoundingClientRect();
      const size = parseFloat(style.fontSize);
      const isPlaced = style.position === "absolute" || parseFloat(style.marginLeft) < 0;
      within(box, isPlaced ? (clip ?? screen) : room, element);
      if (clip && box.height && (box.top < clip.top - SLACK || box.bottom > clip.bottom + SLACK)) note("clipped", element);

      if (element.matches("svg")) {
        const isInWords = element.parentElement.querySelector(".in-words")?.offsetHeight;
        for (const text of element.querySelectorAll("text")) {
          within(text.getBoundingClientRect(), box, text);
          if (!isInWords) readable(parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a, "figure", text);
        }
      } else if (element.matches("input[type=text], input[type=number], input:not([type]), textarea, select")) {
        readable(size, "typed", element);
        if (box.width < 44) note("too small to tap", element);
      } else if (element.matches("math")) {
        readable(size, "text", element);
        // A browser may keep the formula's own box within the line, and let its terms spill out.
        for (const term of element.children) within(term.getBoundingClientRect(), room, element);
      }
      if (element.matches("math, svg, img, input, textarea, select")) return inked.push([box, element]);

      if (style.overflowX !== "visible") {
        if (element.scrollWidth > element.clientWidth + 1) return note("scrolls", element);
        clip = box;
      }
      if (!["inline", "contents"].includes(style.display)) room = box;
      for (const child of element.childNodes) {
        if (element.matches("details:not([open])") && child.localName !== "summary") continue;
        if (child.nodeType === Node.ELEMENT_NODE) visit(child, room, clip);
        else if (child.nodeType === Node.TEXT_NODE && child.data.trim()) {
          readable(size, "text", child);
          range.selectNodeContents(child);
          for (const { left, right, top, bottom, width, height } of range.getClientRects()) {
            if (style.whiteSpace !== "pre-wrap") within({ left, right, width }, room, child); // There, spaces hang.
            // A font's box is taller than its letters, and a mark is meant to sit on its box's corner.
            if (!element.closest(".mark")) inked.push([{ left, right, top: top + height / 4, bottom: bottom - height / 4 }, child]);
          }
          // A narrow cell must not break a word or a number in two.
          for (const word of element.closest("td, th") ? child.data.matchAll(/[\w.]{2,12}/g) : []) {
            range.setStart(child, word.index);
            range.setEnd(child, word.index + word[0].length);
            if (range.getBoundingClientRect().height > 2 * size && child.length < 30) note("broken word", child);
          }
        }
      }
    };
    visit(document.body, screen, null);
    if (document.documentElement.scrollWidth > width) note("scrolls", document.documentElement);

    inked.sort(([a], [b]) => a.top - b.top);
    inked.forEach(([a, node], at) => {
      for (let next = at + 1; next < inked.length && inked[next][0].top < a.bottom - SLACK; next++) {
        const [b] = inked[next];
        if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK) note("overlaps", node);
      }
    });
  }
  return [...faults];
}
