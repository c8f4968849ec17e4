// Stepping through a run that is already worked out.

import { button, dim, el, failure, slider } from "./dom.js";

const FRAME_MILLISECONDS = 280;

/** `draw(frame)` shows a frame, from 0 to the last, and `describe(frame)` words its number. */
export function player(name, draw, describe) {
  const position = slider(name, { min: 0, max: 0, value: 0, oninput: () => seek(frame()) }, describe);
  const frame = () => position.input.valueAsNumber;
  const last = () => Number(position.input.max);
  let timer = null;

  function show(wanted) {
    position.input.value = wanted;
    position.refresh();
    dim(back, frame() === 0);
    dim(step, frame() === last());
    draw(frame());
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    toggle.textContent = "Play";
  }

  function seek(wanted) {
    pause();
    show(wanted);
  }

  function play() {
    seek(frame() === last() ? 0 : frame());
    toggle.textContent = "Pause";
    timer = setInterval(() => {
      show(frame() + 1);
      if (frame() === last() || !element.isConnected) pause();
    }, FRAME_MILLISECONDS);
  }

  const back = button("Back", () => seek(frame() - 1));
  const step = button("Step", () => seek(frame() + 1), "primary");
  const toggle = button("Play", () => (timer ? pause() : play()), "play");
  const element = el("div", { class: "toolbar player", hidden: true }, back, step, toggle, position.element);
  return {
    element,
    frame,
    /** By default, the player keeps its place. At the end of one run, that is the end of the next. */
    load(lastFrame, shown = frame() && frame() === last() ? lastFrame : frame()) {
      element.hidden = false;
      position.input.max = lastFrame;
      seek(shown);
    },
  };
}

/** A function that runs a demonstration in Python, saying in `status` what it is waiting for. */
export function runner(python, name, status, show) {
  let wanted = null;
  let running = false;
  // While one run is under way, only the newest settings wait their turn.
  return async function run(request) {
    wanted = request;
    if (running) return;
    running = true;
    status.textContent = "Working…";
    try {
      let asked, result;
      while (asked !== wanted) result = await python.demo(name, (asked = wanted), (doing) => (status.textContent = doing));
      status.textContent = "";
      show(result, asked);
    } catch (error) {
      status.replaceChildren(failure(error, () => run(wanted)));
    }
    running = false;
  };
}
