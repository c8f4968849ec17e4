// Which question comes next, and the address that names it.

import { opened, settings, standing } from "./progress.js";

const MASTERED_WEIGHT = 0.2; // A topic that is always wrong weighs 1 more: six times as much.
const UNTRIED_SCORE = 0.5;

export const pathOf = ({ course, topic, form, seed }) =>
  `#/question/${[course, topic, form, seed].filter((part) => part !== undefined).map(encodeURIComponent).join("/")}`;

export const topicOf = (catalog, name) => catalog.topics.find(({ id }) => id === name);

export const currentCourse = (catalog) =>
  catalog.courses.find(({ id }) => id === settings().course) ?? catalog.courses[0];

export const chosenTopics = (catalog) =>
  (settings().topics ?? currentCourse(catalog).topics).filter((name) => topicOf(catalog, name));

export const leansToWeak = () => settings().lean ?? true;

const randomBelow = (count) => Math.floor(Math.random() * count);

export function pickTopic(topics) {
  const weights = topics.map((topic) =>
    leansToWeak() ? MASTERED_WEIGHT + 1 - (standing(topic).score ?? UNTRIED_SCORE) : 1,
  );
  let left = Math.random() * weights.reduce((a, b) => a + b);
  return topics.find((_, index) => (left -= weights[index]) < 0) ?? topics.at(-1);
}

/** Picks a question that was not opened lately, of `form` if it has one left. Else picks the one seen longest ago. */
export function freshQuestion(course, { id: topic, forms }, form = pickForm(forms, topic)) {
  const recent = opened();
  const links = [...new Set([form, ...forms])].flatMap(({ id, count }) => {
    const first = randomBelow(count);
    const length = Math.min(count, recent.length + 1);
    return Array.from({ length }, (_, step) => ({ course, topic, form: id, seed: (first + step) % count }));
  });
  const lastOpened = links.map((link) => recent.indexOf(pathOf(link))); // -1 for never
  return links[lastOpened.indexOf(Math.min(...lastOpened))];
}

/** A topic begins with its usual form. */
const pickForm = (forms, topic) => forms[standing(topic).tried ? randomBelow(forms.length) : 0];

/** Goes to a fresh question. The `mix`, from which "Next question" picks its topic, is kept in this tab's history. */
export function practise(link, mix) {
  location.hash = pathOf(link);
  history.replaceState({ mix }, "");
}

/** A link from outside brings no mix, so "Next question" stays with its topic. */
export const currentMix = (catalog, topic) => (history.state?.mix ?? [topic]).filter((name) => topicOf(catalog, name));
