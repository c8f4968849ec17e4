// The first page: choose topics, and see how each is going.

import { chosenTopics, currentCourse, leansToWeak, pickTopic, practise } from "./choosing.js";
import { button, dim, el, heading, plural } from "./dom.js";
import { forget, saveSettings, standing } from "./progress.js";
import { RECENT_SCORES } from "./scoring.js";

export function standingBar(topic) {
  const { tried, solved, score } = standing(topic);
  const percent = Math.round(100 * score);
  const fill = el("span", { class: percent >= 75 ? "strong" : "weak", style: `width:${percent}%` });
  const text = tried ? `${solved} of ${tried} solved · ${percent}% lately` : "Not tried yet";
  return el("div", { class: "standing" }, el("span", { class: "bar" }, fill), el("span", {}, text));
}

export function topicsPage({ catalog }) {
  const lists = el("div", { onchange: () => choose(ticked()) });
  const start = button("", () => ticked().length && begin(catalog, ticked()), "primary large");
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
    picker.value = course.id;
    lean.checked = leansToWeak();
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

  const lean = el("input", { type: "checkbox", onchange: () => saveSettings({ lean: lean.checked }) });
  const picker = coursePicker(catalog, list);
  list();
  return el(
    "div",
    { class: "wide", oncatchup: list },
    heading("MDPs and reinforcement learning"),
    el("p", { class: "lead" }, "New numbers every time, marked at once, with hints when you are stuck."),
    el(
      "div",
      { class: "toolbar start" },
      start,
      el("label", { class: "toggle" }, lean, "Lean toward what I get wrong"),
      catalog.courses.length > 1 && el("label", { class: "toggle course" }, "Course", picker),
    ),
    lists,
    el(
      "p",
      { class: "help" },
      `“Lately” is the mean score of your first checks on a topic’s last ${RECENT_SCORES} questions. `,
      "A question is solved once you get it all right, on any attempt, before the answer is shown.",
    ),
    el("p", { class: "help" }, "Your progress stays in this browser. ", button("Erase it", reset, "plain")),
  );
}

const begin = (catalog, mix) => practise({ course: currentCourse(catalog).id, topic: pickTopic(mix) }, mix);

function coursePicker(catalog, changed) {
  const options = catalog.courses.map(({ id, title }) => el("option", { value: id }, title || "Any course"));
  const onchange = ({ target }) => {
    saveSettings({ course: target.value, topics: null });
    changed();
  };
  return el("select", { onchange }, options);
}

function card(catalog, topic, checked) {
  const go = button("Start", () => begin(catalog, [topic.id]));
  go.setAttribute("aria-label", `Start ${topic.title}`);
  return el(
    "li",
    { "data-topic": topic.id },
    el("label", { class: "toggle" }, el("input", { type: "checkbox", value: topic.id, checked }), topic.title),
    el("p", {}, topic.summary),
    el("div", { class: "card-foot" }, standingBar(topic.id), go),
  );
}
