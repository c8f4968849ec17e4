// What this browser remembers: the student's choices, their scores by topic, and recent work.
// No page keeps a copy. Each change is made to what is stored at that moment, so no tab can undo another.

// Two courses on one host keep their progress apart.
const KEY = `bellmark-practice:${new URL(".", location.href).pathname}`;
const VERSION = 2; // Version 1 differs only in that it has no number, and its work has no fingerprints.
const REMEMBERED_QUESTIONS = 300;
let inMemory = null; // Only while the browser refuses to store anything.

function load() {
  const empty = { version: VERSION, settings: {}, topics: {}, work: {} };
  try {
    return { ...empty, ...(inMemory ?? JSON.parse(localStorage.getItem(KEY))) };
  } catch {
    return empty;
  }
}

function update(change) {
  const state = load();
  change(state);
  try {
    localStorage.setItem(KEY, JSON.stringify(state));
    inMemory = null;
  } catch {
    inMemory = state;
  }
}

/** Calls `listener` whenever another tab may have made a change. A sleeping tab can miss the storage event. */
export function watchProgress(listener) {
  for (const name of ["storage", "pageshow", "visibilitychange"]) addEventListener(name, listener);
}

export const isStored = () => !inMemory;
export const settings = () => load().settings;
export const saveSettings = (changed) => update((state) => Object.assign(state.settings, changed));
export const forget = () => update((state) => Object.assign(state, { topics: {}, work: {} }));
export const opened = () => Object.keys(load().work);

const standingIn = (state, topic) => ({ tried: 0, solved: 0, recent: [], ...state.topics[topic] });

/** `score` is the mean of the topic's recent scores, or null before the first score. */
export function standing(topic) {
  const { tried, solved, recent } = standingIn(load(), topic);
  return { tried, solved, score: recent.length ? recent.reduce((a, b) => a + b) / recent.length : null };
}

/** The stored work on one question. `change` is given the work and its topic's standing, to edit. */
export function savedWork(path, topic, fingerprint) {
  function workIn(state) {
    const work = state.work[path];
    if (work?.fingerprint === fingerprint) return work;
    // After an upgrade or an edit to a template, a link can give other numbers. Work on the old ones is set aside.
    return { boxes: {}, attempts: 0, hints: 0, checked: false, scored: false, solved: false, fingerprint, earlier: work };
  }
  const change = (edit) =>
    update((state) => {
      const work = workIn(state);
      edit(work, (state.topics[topic] = standingIn(state, topic)));
      delete state.work[path]; // so that the keys stay in order of last use
      state.work[path] = work;
      for (const old of Object.keys(state.work).slice(0, -REMEMBERED_QUESTIONS)) delete state.work[old];
    });
  return { read: () => workIn(load()), change };
}
