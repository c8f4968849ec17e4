// Q-iteration on a reward grid, a sweep at a time.

import { currentCourse } from "./choosing.js";
import { ARROWS, button, dataTable, el, heading, number, plural, slider } from "./dom.js";
import { player, runner } from "./player.js";

const SIZE = 4;
const FIRST_REWARDS = [0, 0, -2, 10, 0, -8, 0, -5, 0, 0, 0, 0, 3, 0, -4, 0];
const LARGEST_REWARD = 99;

const nameOf = (cell) => `${"ABCD"[cell % SIZE]}${Math.floor(cell / SIZE) + 1}`;
const inRows = (cells) => Array.from({ length: SIZE }, (_, row) => cells.slice(row * SIZE, (row + 1) * SIZE));
const randomReward = () => (Math.random() < 0.55 ? 0 : Math.round(20 * Math.random()) - 10);

function shade(value, values) {
  const strength = Math.abs(value) / (Math.max(...values.map(Math.abs)) || 1);
  return `background:color-mix(in srgb, var(--${value < 0 ? "loss" : "gain"}) ${Math.round(100 * strength)}%, var(--card))`;
}

export function iterationPage({ catalog, python }) {
  const { discountSymbol, paidOn } = currentCourse(catalog);
  const gamma = discountSymbol === "beta" ? "β" : "γ";
  let rewards = [...FIRST_REWARDS];
  let selected = 2;
  let run = null;

  const status = el("p", { class: "help status", role: "status" });
  const summary = el("p", { class: "summary", "aria-live": "polite" });
  const [values, working, wholeTable] = [el("div", { class: "board" }), el("div"), el("div")];
  const controls = player("Sweep", draw, String);
  const ask = runner(python, "q-iteration", status, (result, request) => {
    run = { ...result, discount: request.discount_percent / 100 };
    controls.load(run.sweeps.length);
  });
  const solve = () =>
    ask({ rewards: inRows(rewards), discount_percent: discount.input.valueAsNumber, paid_on: paidOn });
  const discount = slider(`Discount ${gamma}`, { min: 0, max: 95, step: 5, value: 80, onchange: solve }, (n) => n / 100);
  const squares = rewards.map((_, cell) => el("button", { type: "button", onclick: () => select(cell) }));
  const rewardName = el("span");
  const reward = el("input", { type: "number", min: -LARGEST_REWARD, max: LARGEST_REWARD, required: true, oninput: edit });
  const editing = el("label", { class: "toggle" }, rewardName, reward);
  const rule = el("p", { class: "help", role: "status" });

  function select(cell) {
    selected = cell;
    reward.value = rewards[cell];
    rule.textContent = "";
    rewardName.textContent = `Reward of ${nameOf(cell)}`;
    drawRewards();
    if (run) draw(controls.frame());
  }

  function edit() {
    const { valid } = reward.validity;
    rule.textContent = valid ? "" : `A reward is a whole number from −${LARGEST_REWARD} to ${LARGEST_REWARD}.`;
    if (!valid) return;
    rewards[selected] = reward.valueAsNumber;
    drawRewards();
    solve();
  }

  function shuffle() {
    rewards = rewards.map(randomReward);
    select(selected);
    solve();
  }

  function drawRewards() {
    squares.forEach((square, cell) => {
      square.style.cssText = shade(rewards[cell], rewards);
      square.setAttribute("aria-pressed", cell === selected);
      square.replaceChildren(el("small", {}, nameOf(cell)), " ", el("b", {}, number(rewards[cell])));
    });
  }

  function sweepAt(count) {
    const zeros = { q: run.moves.map((moves) => moves.map(() => 0)), v: rewards.map(() => 0), best: rewards.map(() => []) };
    return run.sweeps[count - 1] ?? zeros;
  }

  function draw(count) {
    const { q, v, best } = sweepAt(count);
    values.replaceChildren(
      ...v.map((value, cell) =>
        el(
          "div",
          { style: shade(value, v), class: cell === selected && "selected", onclick: () => select(cell) },
          el("small", {}, nameOf(cell)),
          el("b", {}, number(value)),
          policyArrows(best[cell]),
        ),
      ),
    );
    summary.textContent = summaryOf(run, count);
    const entry = (cell, index) => el(best[cell].includes(run.actions[index]) ? "mark" : "span", {}, number(q[cell][index]));
    const rows = run.moves[selected].map(({ to, reward }, index) => [
      run.actions[index],
      nameOf(to),
      count ? `${number(reward)} + ${run.discount} × ${bracketed(sweepAt(count - 1).v[to])}` : "start",
      entry(selected, index),
    ]);
    const head = ["Action", "To", `r + ${gamma} V(s′)`, "Q"];
    working.replaceChildren(el("h2", {}, `Q in ${nameOf(selected)}`), dataTable("The working", head, rows));
    const all = q.map((row, cell) => [nameOf(cell), ...row.map((_, index) => entry(cell, index))]);
    wholeTable.replaceChildren(dataTable("Q table", ["Square", ...run.actions], all));
  }

  select(selected);
  solve();
  return el(
    "div",
    { class: "wide demo" },
    heading("Q-iteration on a reward grid"),
    el(
      "p",
      { class: "lead" },
      `The agent moves up, down, left or right, or stays, and gets the reward of the square that it ${paidOn === "entering" ? "ends up in" : "acts from"}. `,
      `Each sweep sets Q(s, a) to r + ${gamma} V(s′), where V is the largest Q of the sweep before.`,
    ),
    el("div", { class: "toolbar settings" }, discount.element, button("New grid", shuffle)),
    controls.element,
    status,
    el(
      "div",
      { class: "panels three" },
      el("section", { class: "rewards" }, el("h2", {}, "Rewards"), el("div", { class: "board" }, squares), editing, rule),
      el("section", {}, el("h2", {}, "V and the greedy policy"), values, summary),
      el("section", {}, working, el("p", { class: "help" }, "The best is highlighted. Select a square to see its working.")),
    ),
    el("details", {}, el("summary", {}, "The whole Q table"), wholeTable),
  );
}

const bracketed = (value) => (value < 0 ? `(${number(value)})` : number(value));

function policyArrows(actions) {
  const arrows = actions.map((action) => ARROWS.get(action)).join("");
  const kind = actions.length > 2 ? "arrows many" : "arrows";
  return el("span", { class: kind, role: "img", "aria-label": actions.join(" or ") || "no action yet" }, arrows);
}

function summaryOf({ sweeps }, count) {
  if (!count) return "Every Q starts at 0. Step to make the first sweep.";
  const { change, best } = sweeps[count - 1];
  if (count === sweeps.length) return `After ${plural(count, "sweep")}, Q has settled at Q*.`;
  const moved = best.filter((actions, cell) => String(actions) !== String(sweeps[count - 2]?.best[cell])).length;
  const policy = count === 1 ? "" : moved ? ` The policy changed in ${moved} of the squares.` : " The policy stayed the same.";
  return `Largest change in Q: ${number(change, change < 0.01 ? 6 : 3)}.${policy}`;
}
