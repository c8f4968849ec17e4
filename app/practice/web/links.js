// Opening #/question/COURSE/TOPIC/FORM/NUMBER. Without its last part or two, a link gives a fresh question.

import { currentCourse, currentMix, freshQuestion, pathOf, pickTopic, topicOf } from "./choosing.js";
import { el, heading } from "./dom.js";
import { saveSettings, settings } from "./progress.js";
import { QuestionPage } from "./question.js";

const NO_COURSE = "general";

export function noSuchQuestion(cause, ...offers) {
  const ways = [...offers, el("a", { href: "#/" }, "Choose a topic")];
  return el("div", {}, heading("No such question"), el("p", {}, cause), ways.map((way) => el("p", {}, way)));
}

export async function linkedPage({ catalog, python }, [courseName = "", topicName = "", formName, number]) {
  const topic = topicOf(catalog, topicName);
  if (!topic) return noSuchQuestion(`This quiz has no topic “${topicName}”.`);
  const course = courseOf(catalog, courseName);
  const href = pathOf({ course: (course ?? currentCourse(catalog)).id, topic: topic.id });
  const offer = el("a", { href }, `Practise “${topic.title}”`);
  if (!course) return noSuchQuestion(`This quiz has no course “${courseName}”. It has the topic, but the notation may differ.`, offer);
  const form = topic.forms.find(({ id }) => id === formName);
  if ((formName && !form) || (number && !(/^\d+$/.test(number) && Number(number) < form?.count)))
    return noSuchQuestion("This quiz does not have that question.", offer);

  if (!settings().course && course !== currentCourse(catalog)) saveSettings({ course: course.id });
  const { hash } = location;
  const mix = currentMix(catalog, topic.id);
  const open = async (link) => [link, await python.open(link)];
  const openOffline = (error) => {
    const topics = python.offlineTopics().filter(({ id }) => mix.includes(id));
    if (!topics.length) throw error;
    return open(freshQuestion(course.id, topicOf({ topics }, pickTopic(topics.map(({ id }) => id)))));
  };
  const [link, question] = await (number
    ? open({ course: course.id, topic: topic.id, form: form.id, seed: Number(number) })
    : open(freshQuestion(course.id, topic, form)).catch(openOffline));
  // A reload, the Back button and "Copy link" must all give this same question.
  if (location.hash === hash) history.replaceState(history.state, "", pathOf(link));
  return new QuestionPage(catalog, link, question).element;
}

function courseOf(catalog, name) {
  const named = catalog.courses.find(({ id }) => id.toLowerCase() === name.toLowerCase());
  return named ?? (name === NO_COURSE ? currentCourse(catalog) : null);
}
