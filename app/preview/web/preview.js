// Shows each view that the server sends. Only the paper and its solutions are HTML; all else is set as text.

const byId = (id) => document.getElementById(id);
const TABS = { paper: "draft.pdf", solutions: "draft-solutions.pdf" };
const sources = new WeakMap(); // an element → what it was made from
let view = { version: "", pages_version: "", questions: [], notes: [], faults: [] };
let tab = "paper";

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

function button(text, action, question) {
  const made = element("button", "", text);
  made.onclick = () => ask(action, question);
  return made;
}

function ask(action, question = "") {
  fetch(`${action}?${new URLSearchParams({ question })}`, { method: "POST" }).catch(showStopped);
}

// Fills `parent` anew only if `source` has changed, so that focus and selected text are kept.
function fill(parent, source, children) {
  const text = JSON.stringify(source);
  if (sources.get(parent) !== text) parent.replaceChildren(...children());
  sources.set(parent, text);
}

function showPage(parent, html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  const blocks = [...template.content.children];
  blocks.forEach((block, at) => {
    const old = parent.children[at];
    sources.set(block, block.outerHTML);
    if (!old) parent.append(block);
    else if (sources.get(old) !== sources.get(block)) {
      const tools = old.querySelector(".tools");
      const focused = tools?.contains(document.activeElement) && document.activeElement;
      if (tools) block.querySelector(":scope.question > header")?.after(tools);
      old.replaceWith(block);
      if (focused) focused.focus({ preventScroll: true });
    }
  });
  while (parent.children.length > blocks.length) parent.lastElementChild.remove();
}

const sections = (name = tab) => [...byId(name).querySelectorAll(":scope > .question")];

function showTools(section, { id, is_vetted, group, others }) {
  section.dataset.question = id;
  let tools = section.querySelector(".tools");
  if (!tools) section.firstElementChild.after((tools = element("div", "tools")));
  tools.classList.toggle("unvetted", !is_vetted);
  fill(tools, [id, group, others], () => [
    button("Another draw", "another", id),
    ...(others.length ? [element("span", "", `Also in ${group}:`)] : []),
    ...others.map((other) => button(other, "pick", other)),
    element("span", "waiting", "Not yet vetted: the numbers may change"),
  ]);
}

function fault({ message, file, line, lines }, heading) {
  const rows = lines.map(([number, text]) =>
    element(number === line ? "mark" : "span", "line", element("i", "", number), element("code", "", text)),
  );
  return element(
    "div",
    "fault",
    element("h2", "", file ? `${heading} in ${file}, line ${line}` : heading),
    ...message.split("\n").map((text) => element("p", "", text)),
    ...(rows.length ? [element("div", "lines", ...rows)] : []),
  );
}

function showStatus() {
  const counted = (count, noun) => (count ? [`${count} ${noun}${count > 1 ? "s" : ""}`] : []);
  const remarks = [...counted(view.faults.length, "fault"), ...counted(view.notes.length, "note")].join(", ");
  const link = element("button", view.faults.length ? "link faulty" : "link", remarks);
  link.onclick = () => scrollTo(0, 0);
  const stale = sections().length ? "Last good paper" : "Waiting for a fix";
  const text = view.doing || (view.error ? stale : "Up to date");
  fill(byId("status"), [text, remarks], () => (remarks ? [element("span", "brief", `${text} · `), link] : [text]));
  document.body.dataset.state = view.doing ? "busy" : view.error ? "error" : "done";
}

// Runs `change`, and then scrolls so that the question at the top of the window is where it was.
function keepingPlace(change) {
  const top = byId("top").getBoundingClientRect().bottom;
  const before = scrollY ? sections() : [];
  const at = before.findIndex((section) => section.getBoundingClientRect().bottom > top);
  const [id, offset, earlierTab] = [before[at]?.dataset.question, before[at]?.getBoundingClientRect().top, tab];
  change();
  const same = sections().find((section) => section.dataset.question === id) ?? sections()[at];
  if (same) scrollBy(0, same.getBoundingClientRect().top - (tab === earlierTab ? offset : Math.max(offset, top)));
}

function show() {
  document.title = `${view.error ? "Error" : "Draft"} · ${view.file}`;
  byId("file").textContent = view.file;
  if (view.pages) byId("paper-css").textContent = view.pages.css;
  for (const name in TABS) {
    if (view.pages) showPage(byId(name), view.pages[name]);
    sections(name).forEach((section, at) => showTools(section, view.questions[at]));
  }
  fill(byId("error"), view.error, () => (view.error ? [fault(view.error, "Error")] : []));
  const notes = element("ul", "", ...view.notes.map((note) => element("li", "", note)));
  fill(byId("remarks"), [view.faults, view.notes], () => [
    ...view.faults.map((one) => fault(one, "Build will refuse the wording")),
    ...(view.notes.length ? [element("div", "notes", element("h2", "", "Notes"), notes)] : []),
  ]);
  for (const one of document.querySelectorAll("#another, .tools button")) one.disabled = Boolean(view.error);
  byId("pdf").hidden = !sections().length;
  showStatus();
}

function showStopped() {
  fill(byId("status"), "stopped", () => ["Stopped. Run bellmark preview again."]);
  document.body.dataset.state = "stopped";
}

for (const chosen of byId("tabs").children) {
  chosen.onclick = () =>
    keepingPlace(() => {
      tab = chosen.dataset.tab;
      for (const one of byId("tabs").children) one.ariaPressed = String(one === chosen);
      for (const name in TABS) byId(name).hidden = name !== tab;
      byId("pdf").href = TABS[tab];
    });
}
byId("another").onclick = () => ask("another");

for (;;) {
  try {
    const reply = await fetch(`view?version=${view.version}&pages=${view.pages_version}`);
    if (reply.status === 204) continue;
    view = await reply.json();
  } catch {
    showStopped();
    view.version = "";
    await new Promise((wake) => setTimeout(wake, 2000));
    continue;
  }
  keepingPlace(show);
}
