// Moves from screen to screen: shows one, has the next ready, saves, and undoes.
//
// A view has an `element`, its `keys`, and `onKey`, which says whether it used the key. It may also have
// `ready`, `focus`, `picture`, `isEdited`, `showErrors` and `setRubric`.

import { answerView, markView } from "./answers.js";
import { boxesView } from "./boxes.js";
import { button, count, el, isTyping, kbd, showPage } from "./dom.js";
import { overviewView } from "./overview.js";
import { caseView, strayView } from "./pages.js";
import { call } from "./server.js";
import { rollView, studentView } from "./students.js";

const VIEWS = { boxes: boxesView, answer: answerView, mark: markView, case: caseView, stray: strayView };
const LOOK_MS = 300; // A key that comes sooner after a screen appears was meant for the screen before.
const DRAW_MS = 80; // Loading the next screen at once would slow the drawing of this one.
const HOLD_MS = 20_000;
const IDLE_MS = 2_000;
const MOST_UNDOS = 100;
const [nav, main, footer, dialog, status, alert] = ["nav", "main", "footer", "dialog", "#status", "#alert"].map((name) =>
  document.querySelector(name),
);

let current = null;
let next = null; // a promise of the view after this one, whose pictures are already loading
let nextIds = [];
let queues = [];
let roll = null;
let isBusy = false;
let holdTimer;
const done = [];
const skipped = new Set();

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const idsOf = (view) => view?.screen?.tasks.map((task) => task.id) ?? [];

function say(text, stays = false) {
  const dismiss = button("Dismiss", () => ((alert.hidden = true), current.focus?.()), "plain");
  alert.replaceChildren(el("span", {}, text), dismiss);
  alert.hidden = false;
  alert.classList.toggle("stays", stays);
}

function drawNav() {
  const tab = (label, name, onclick, open) =>
    el("button", { type: "button", onclick, "aria-current": current?.tab === name && "page" }, label, open !== undefined && el("span", { class: open ? "badge" : "badge none" }, open ? count(open) : "✓"));
  nav.replaceChildren(
    tab("Overview", "overview", () => busy(showOverview)),
    ...queues.map((queue) => tab(queue.label, queue.name, () => desk.open(queue.name), queue.needed ? queue.open : undefined)),
    tab("Students", "students", () => desk.lookUp()),
  );
}

/** Runs one step at a time. Keys are ignored meanwhile, since the screen that they would act on is not there yet. */
async function busy(step) {
  if (isBusy) return false;
  isBusy = true;
  main.setAttribute("aria-busy", "true");
  try {
    return await step();
  } catch (error) {
    status.textContent = "";
    say(error.message);
    return false;
  } finally {
    isBusy = false;
    main.removeAttribute("aria-busy");
  }
}

function viewOf(screen, where) {
  const view = { ...VIEWS[screen.kind](screen, desk), screen, ...where };
  const pictures = [...view.element.querySelectorAll("img")].map((image) => image.decode());
  view.loaded = Promise.all([view.ready, ...pictures]).then(() => true, () => false);
  return view;
}

async function show(view) {
  current = view;
  view.shownAt = Infinity;
  main.removeAttribute("data-ready");
  main.dataset.kind = view.screen?.kind ?? view.tab;
  main.replaceChildren(view.element);
  main.scrollTop = 0;
  const leaving = view.tab === "overview" ? [] : [["Esc", view.student && view.screen ? "back" : "overview"]];
  const keys = [...view.keys, ...(view.queue ? [["PgDn", "skip"]] : []), ...leaving];
  footer.replaceChildren(...keys.map(([names, use]) => el("span", {}, names.split(" ").map(kbd), ` ${use}`)));
  drawNav();
  view.element.querySelector("h1").focus();
  view.focus?.();
  holdSoon(IDLE_MS);
  if ((await view.loaded) === false) return say("A picture did not load, so this cannot be confirmed. Reload the page.");
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  view.shownAt = performance.now();
  setTimeout(() => current === view && main.setAttribute("data-ready", ""), LOOK_MS);
}

async function take(queue, holding) {
  const reply = await call("take", { queue, holding, skipped: [...skipped] });
  queues = reply.queues;
  drawNav();
  return reply.screen && viewOf(reply.screen, { queue, tab: queue });
}

function showWork(view, following) {
  show(view);
  nextIds = idsOf(following);
  // Where a stray page may go depends on where the one before it went.
  const preloads = !following && view.queue && view.screen.kind !== "stray";
  const loading = preloads ? pause(DRAW_MS).then(() => take(view.queue, idsOf(view))) : (following ?? null);
  const promise = (next = Promise.resolve(loading).catch(() => null));
  promise.then((loaded) => next === promise && (nextIds = idsOf(loaded)));
}

/** Shows the first screen of this queue or, if it has none, of any other that a score waits for. */
async function start(queue, goesOn) {
  await next; // a late reply must not claim work after this one
  let view = await take(queue, []);
  for (const other of goesOn ? queues : []) {
    if (!view && other.needed && other.open && other.name !== queue) view = await take(other.name, []);
  }
  return view ? showWork(view) : showOverview(true);
}

async function advance() {
  const { queue, student, screen } = current;
  if (student) return showStudent(student);
  let view = await next;
  if (screen.kind === "stray") view = await take(queue, idsOf(current));
  // After the last stray page, the papers are worked out again before anyone is asked about them.
  if (view && (screen.kind !== "stray" || view.screen.kind === "stray")) return showWork(view);
  return start(queue, queues.find((one) => one.name === queue)?.needed ?? true);
}

async function leaveWork() {
  await next;
  [next, nextIds, roll] = [null, [], null];
}

async function showOverview(isAllTaken = false) {
  await leaveWork();
  const draw = (overview) => {
    queues = overview.queues;
    document.title = `${overview.title} · marking desk`;
    show({ ...overviewView({ ...overview, isAllTaken }, desk), tab: "overview" });
    return overview;
  };
  const overview = draw(await call("overview"));
  if (!overview.checked && !queues.some((queue) => queue.needed && queue.open)) draw(await call("check"));
}

async function showStudent(id) {
  await leaveWork();
  const scrolled = current.scrolled ?? 0;
  show({ ...studentView(await call("student", { id }), desk), student: id, tab: "students" });
  main.scrollTop = scrolled;
}

/** Whether a key or a click may decide the screen: all of it must have been in sight for a moment. */
function wasSeen(event) {
  if (event.repeat || event.timeStamp < current.shownAt + LOOK_MS) return false;
  const last = main.querySelector(".crop-card:last-child");
  if (!last || last.getBoundingClientRect().bottom <= main.getBoundingClientRect().bottom + 1) return true;
  main.scrollBy(0, 0.8 * main.clientHeight);
  current.shownAt = performance.now();
  return false;
}

function holdSoon(delay) {
  clearTimeout(holdTimer);
  holdTimer = setTimeout(async () => {
    holdSoon(HOLD_MS);
    await next;
    await call("hold", { holding: [...idsOf(current), ...nextIds] }).catch(() => {});
  }, delay);
}

const desk = {
  say,
  isLookingUp: () => Boolean(current.student),
  open: (queue) => busy(() => (skipped.clear(), start(queue, false))),

  roll: () =>
    (roll ??= call("students").then((all) =>
      all.map((one) => ({ ...one, label: `${one.name} ${one.id}`.trim(), remark: one.papers.length ? "has a paper" : "" })),
    )),

  lookUp: (id) =>
    busy(async () => {
      if (id) return showStudent(id);
      await leaveWork();
      const view = { ...rollView(desk), tab: "students" };
      await view.ready;
      show(view);
    }),

  revisit: (screen, student) => showWork(viewOf(screen, { student, tab: "students", scrolled: main.scrollTop })),

  /** Sends a decision, and moves on once the server has it on disk. */
  submit: (event, name, details) =>
    wasSeen(event) &&
    busy(async () => {
      status.textContent = "Saving…";
      const { errors, clashes } = await call(name, details);
      if (Object.keys(errors).length) {
        current.showErrors?.(errors);
        throw new Error(`Not saved: ${Object.values(errors)[0]}.`);
      }
      status.textContent = "✓ Saved";
      if (!alert.classList.contains("stays")) alert.hidden = true;
      if (clashes.length) say(`${clashes.join(" ")} Both are kept, and it comes up again to be settled.`, true);
      if (done.push(current) > MOST_UNDOS) done.shift();
      await advance();
      return true;
    }),

  /** Sends a change of the rubric. The screen that was ready has the old rubric, so it is fetched again. */
  change: (name, details) =>
    busy(async () => {
      const reply = await call(name, details);
      status.textContent = "✓ Saved";
      alert.hidden = true;
      await next;
      next = current.queue && take(current.queue, idsOf(current)).catch(() => null);
      return reply;
    }).then((reply) => reply || null),

  undo: (event) =>
    event.repeat ||
    busy(async () => {
      if (!done.length) return say("There is nothing to undo.");
      const view = done.pop();
      await next;
      await call("undo");
      status.textContent = "↶ Undone";
      if (!view.screen) return showStudent(view.student);
      const isSameWork = view.queue && current.queue === view.queue && current.screen.kind !== "stray";
      showWork(view, isSameWork ? current : undefined);
      holdSoon(0);
      if (view.screen.kind === "mark") view.setRubric(await call("rubric", { id: idsOf(view)[0] }));
    }),
};

function onKey(event) {
  const { key } = event;
  if (event.isComposing || event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph"))) return false;
  if (dialog.open) return [" ", "F2", "Enter"].includes(key) && (event.repeat || dialog.close(), true);
  if (isBusy || !current) return !/^F(5|11|12)$/.test(key);
  if (event.target.matches("button") && (key === "Enter" || key === " ")) return event.repeat;
  if (event.repeat && (key === "Enter" || (!isTyping(event) && key.length === 1))) return true;
  if (current.onKey(event)) return true;
  if (key === "F2" && current.picture?.()) showPage(current.picture());
  else if (key === "F4") desk.undo(event);
  else if (key === "PageDown" && current.queue) busy(() => (idsOf(current).forEach((id) => skipped.add(id)), advance()));
  else if (key === "Escape" && current.isEdited?.()) say("This screen has changes that are not saved. Enter saves them.");
  else if (key === "Escape") busy(() => (current.student && current.screen ? showStudent(current.student) : showOverview()));
  else return false;
  return true;
}

addEventListener("keydown", (event) => onKey(event) && event.preventDefault());
addEventListener("pagehide", () => call("hold", {}, { keepalive: true }).catch(() => {}));
busy(showOverview);
