// The first page: choose topics, and see how each is going.

import { chosenTopics, currentCourse, leansToWeak, nextQuestion } from "./choosing.js";
import { button, dim, el, heading, plural } from "./dom.js";
import { forget, saveSettings, standing } from "./progress.js";

export function standingBar(topic) {
  const { tried, solved, score } = standing(topic);
  const percent = Math.round(100 * score);
  const fill = el("span", { class: percent >= 75 ? "strong" : "weak", style: `width:${percent}%` });
  const text = tried ? `${solved} of ${tried} solved · ${percent}% lately` : "Not tried yet";
  return el("div", { class: "standing" }, el("span", { class: "bar" }, fill), el("span", {}, text));
}

export function topicsPage({ catalog }) {
  const lists = el("div", { onchange: () => choose(ticked()) });
  const start = button("", () => ticked().length && begin(catalog, null), "primary large");
  const ticked = () => [...lists.querySelectorAll("input:checked")].map((box) => box.value);

  function refreshStart() {
    const count = ticked().length;
    start.textContent = count ? `Start with ${plural(count, "topic")}` : "Tick a topic to begin";
    dim(start, !count);
  }

  function choose(topics) {
    saveSettings({ topics });
    for (const box of lists.querySelectorAll("input")) box.checked = topics.includes(box.value);
    refreshStart();
  }

  function list() {
    const course = currentCourse(catalog);
    const chosen = chosenTopics(catalog);
    const cards = (topics) =>
      el("ul", { class: "topics" }, topics.map((topic) => card(catalog, topic, chosen.includes(topic.id))));
    const own = course.topics.map((name) => catalog.topics.find(({ id }) => id === name));
    const others = catalog.topics.filter((topic) => !own.includes(topic));
    const picks = [button("Tick all", () => choose(course.topics), "plain"), button("Untick all", () => choose([]), "plain")];
    lists.replaceChildren(
      el("div", { class: "section-head" }, el("h2", {}, course.title ? `${course.title} topics` : "Topics"), el("div", {}, picks)),
      cards(own),
      ...(others.length ? [el("h2", {}, "Beyond this course"), cards(others)] : []),
    );
    refreshStart();
  }

  function reset() {
    if (!confirm("Erase your progress on every topic?")) return;
    forget();
    list();
  }

  const lean = el("input", { type: "checkbox", checked: leansToWeak(), onchange: () => saveSettings({ lean: lean.checked }) });
  list();
  return el(
    "div",
    { class: "wide" },
    heading("MDPs and reinforcement learning"),
    el("p", { class: "lead" }, "New numbers every time, marked at once, with hints when you are stuck."),
    el(
      "div",
      { class: "toolbar start" },
      start,
      el("label", { class: "toggle" }, lean, "Lean toward what I get wrong"),
      catalog.courses.length > 1 && coursePicker(catalog, list),
    ),
    lists,
    el("p", { class: "help" }, "Your progress stays in this browser. ", button("Erase it", reset, "plain")),
  );
}

/** With `only`, "Next question" keeps to that topic; with null, it mixes the ticked ones. */
function begin(catalog, only) {
  saveSettings({ only });
  location.hash = nextQuestion(catalog);
}

function coursePicker(catalog, changed) {
  const options = catalog.courses.map((course) =>
    el("option", { value: course.id, selected: course === currentCourse(catalog) }, course.title || "Any course"),
  );
  const onchange = ({ target }) => {
    saveSettings({ course: target.value, topics: null });
    changed();
  };
  return el("label", { class: "toggle course" }, "Course", el("select", { onchange }, options));
}

function card(catalog, topic, checked) {
  const go = button("Start", () => begin(catalog, topic.id));
  go.setAttribute("aria-label", `Start ${topic.title}`);
  return el(
    "li",
    { "data-topic": topic.id },
    el("label", { class: "toggle" }, el("input", { type: "checkbox", value: topic.id, checked }), topic.title),
    el("p", {}, topic.summary),
    el("div", { class: "card-foot" }, standingBar(topic.id), go),
  );
}
