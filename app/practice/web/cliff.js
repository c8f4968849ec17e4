// Q-learning and SARSA side by side on the cliff.

import { pathMap, rewardChart, visitMap } from "./cliff-pictures.js";
import { button, dataTable, el, heading, number, plural, slider } from "./dom.js";
import { player, runner } from "./player.js";

const RECENT_EPISODES = 50;
const UNTRIED = "Q starts at 0, above every true value, so a useless move that was seldom tried can look best. ";
const UNLUCKY = "SARSA also learns from its own random moves, so bad luck can sink a good move’s Q, the more so with a large α. ";
const WAY_OUT = "While training, the agent soon gets out: each wasted step lowers that move’s Q.";

export function cliffPage({ python }) {
  let run = null;
  let seed = 1;
  const status = el("p", { class: "help status", role: "status" });
  const [panels, tables] = [el("div", { class: "panels" }), el("div", { class: "panels" })];
  const chart = el("section", { class: "curves" });
  const at = (learner, frame) => learner.snapshots[Math.min(frame, learner.snapshots.length - 1)];
  const episodesAt = (frame) => (run ? Math.max(...run.learners.map((learner) => at(learner, frame).episodes)) : 0);
  const controls = player("Episodes trained", draw, episodesAt);
  const ask = runner(python, "cliff", status, (result, request) => {
    run = result;
    const last = Math.max(...run.learners.map(({ snapshots }) => snapshots.length)) - 1;
    controls.load(last, last);
    const short = run.learners.filter(({ rewards }) => rewards.length < request.episodes);
    status.textContent = short
      .map(({ name, rewards }) => `${name} used up its steps after ${plural(rewards.length, "episode")}.`)
      .join(" ");
  });

  function train() {
    alpha.input.disabled = decaying.checked;
    const stepSize = decaying.checked ? "1/(1+n)" : alpha.input.value;
    ask({ epsilon: epsilon.input.value, alpha: stepSize, episodes: episodes.input.valueAsNumber, seed });
  }

  function again() {
    seed += 1;
    train();
  }

  function draw(frame) {
    panels.replaceChildren(...run.learners.map((learner, index) => panel(run, learner, at(learner, frame), index)));
    tables.replaceChildren(...run.learners.map((learner) => qTable(run, learner.name, at(learner, frame))));
    const legend = run.learners.map(({ name }, index) => el("span", { class: `series-${index}` }, name));
    chart.replaceChildren(
      el("div", { class: "section-head" }, el("h2", {}, "Reward per episode"), el("p", { class: "legend" }, legend)),
      rewardChart(run.learners, episodesAt(frame), chart.clientWidth),
    );
  }

  // At the textbook's α = 0.5, SARSA's Q wobbles so much that its greedy path often ends in a loop.
  const epsilon = slider("Exploration ε", { min: 0, max: 1, step: 0.01, value: 0.1, onchange: train });
  const alpha = slider("Learning rate α", { min: 0.05, max: 1, step: 0.05, value: 0.2, onchange: train });
  const episodes = slider("Episodes", { min: 25, max: 1000, step: 25, value: 1000, onchange: train });
  const decaying = el("input", { type: "checkbox", onchange: train });
  train();
  return el(
    "div",
    { class: "wide demo" },
    heading("Q-learning and SARSA on the cliff"),
    el(
      "p",
      { class: "lead" },
      "Walk from S to G. A step costs 1; stepping off the cliff costs 100 and puts you back at S. ",
      "Both agents are ε-greedy, with no discount. Which one dares to walk along the edge, and which earns more while it learns?",
    ),
    el(
      "div",
      { class: "toolbar settings" },
      epsilon.element,
      alpha.element,
      el("label", { class: "toggle" }, decaying, "α = 1/(1+n)"),
      episodes.element,
      button("Train again", again),
    ),
    controls.element,
    status,
    panels,
    chart,
    el("details", {}, el("summary", {}, "The Q tables"), tables),
  );
}

function panel(run, learner, snapshot, index) {
  const recent = learner.rewards.slice(0, snapshot.episodes).slice(-RECENT_EPISODES);
  const mean = recent.reduce((a, b) => a + b, 0) / recent.length;
  const [row, column] = run.places[snapshot.path.at(-1)];
  const path = snapshot.arrives
    ? `The greedy path takes ${plural(snapshot.path.length - 1, "step")}.`
    : `The greedy path does not reach G: at row ${row + 1}, column ${column + 1} it goes round in a loop.`;
  const earned = recent.length ? ` Mean reward of the last ${plural(recent.length, "episode")}: ${number(mean, 1)}.` : "";
  return el(
    "section",
    { class: `learner series-${index}` },
    el("h2", {}, learner.name),
    el("p", { class: "summary" }, path, earned),
    el("p", { class: "help" }, "Greedy path (wide) and last episode (thin)"),
    pathMap(run, snapshot, `${learner.name}’s policy. ${path}`),
    !snapshot.arrives && el("p", { class: "help lost" }, whyLost(learner, snapshot)),
    el("p", { class: "help" }, "Visits to each square"),
    visitMap(run, snapshot, `${learner.name}’s visits to each square, which are also in its Q table`),
  );
}

function whyLost({ name }, { episodes }) {
  if (!episodes) return "Before training, every Q is 0 and all the moves tie.";
  return [UNTRIED, name === "SARSA" && UNLUCKY, WAY_OUT];
}

function qTable({ places, actions }, name, { q, best, visits }) {
  const entries = (state) =>
    q[state].map((value, index) => el(best[state].includes(actions[index]) ? "mark" : "span", {}, number(value, 1)));
  const rows = places.flatMap(([row, column], state) =>
    q[state].length ? [[`${row + 1}, ${column + 1}`, ...entries(state), String(visits[state])]] : [],
  );
  const table = dataTable(`${name}’s Q table`, ["Row, column", ...actions, "Visits"], rows);
  return el("div", {}, el("p", { class: "help" }, `${name}: the highlighted entry of a row is V.`), table);
}
