// Wires the buttons, the keys and the pointer, and chooses where to start.

let player = 0;

/** @param {boolean} on */
function play(on) {
  clearInterval(player);
  const last = () => view.block.steps.length - 1;
  const advance = () => {
    goTo(view.block, view.step + 1);
    if (view.step === last() || view.scene) play(false);
  };
  if (on && view.step === last()) goTo(view.block, 0);
  player = on ? window.setInterval(advance, last() > 60 ? 250 : 900) : 0;
  byId("play").textContent = on ? "Pause" : "Play";
}

/** @param {1 | -1} direction @param {boolean} toBarrier */
function stepBy(direction, toBarrier) {
  const { steps } = view.block;
  let step = view.step + direction;
  while (toBarrier && steps[step] && steps[step][0]?.deed !== "barrier") step += direction;
  play(false);
  goTo(view.block, step);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, key } = event;
  const takesKeys =
    target instanceof HTMLSelectElement ||
    (target instanceof HTMLInputElement && target.type === "number");
  if (takesKeys || event.altKey || event.ctrlKey || event.metaKey) return;
  if (key === "ArrowLeft" || key === "ArrowRight")
    stepBy(key === "ArrowLeft" ? -1 : 1, event.shiftKey);
  else if (key === " " && !(target instanceof Element && target.matches("button, summary, input")))
    play(player === 0);
  else return;
  event.preventDefault();
}

/** @param {Event} event */
function onClick({ target }) {
  const subject = target ? subjects.get(target) : undefined;
  if (typeof subject === "object") chooseCell(view.block, view.step, subject);
  if (typeof subject !== "number") return;
  view.thread = subject === view.thread ? undefined : subject;
  showStep();
}

function wire() {
  const launch = byId("launch", HTMLSelectElement);
  const block = byId("block", HTMLSelectElement);
  const step = byId("step", HTMLInputElement);
  const banks = byId("banks", HTMLInputElement);
  launch.replaceChildren(
    ...launches.map(({ number, kernel }) => new Option(`${number}: ${kernel}`)),
  );
  launch.parentElement?.toggleAttribute("hidden", launches.length < 2);
  launch.onchange = () => goTo(launches[launch.selectedIndex].blocks[0], 0);
  block.onchange = () => goTo(view.block.launch.blocks[block.selectedIndex], view.step);
  step.oninput = () => goTo(view.block, step.valueAsNumber);
  banks.onchange = () => {
    unfolded = document.body.classList.toggle("banks", banks.checked);
    showStep();
  };
  byId("numbers").onchange = redraw;
  byId("play").onclick = () => play(player === 0);
  byId("line-back").onclick = () => stepBy(-1, false);
  byId("line-on").onclick = () => stepBy(1, false);
  byId("barrier-back").onclick = () => stepBy(-1, true);
  byId("barrier-on").onclick = () => stepBy(1, true);
  byId("trace").append(
    make("p", "hint", "Click a cell, and see the store that wrote it, and the loads before that."),
  );
  addEventListener("keydown", onKey);
  addEventListener("click", onClick);
  addEventListener("pointerover", ({ target }) =>
    pointAt(target ? subjects.get(target) : undefined),
  );
  byId("stage").addEventListener("scroll", showPointer, true);
}

/** An address may end in #step=3&thread=5&banks. Else it starts at what is wrong or costly. */
function start() {
  const wishes = new URLSearchParams(location.hash.slice(1));
  const wrong = firstWrongCell();
  unfolded = byId("banks", HTMLInputElement).checked = document.body.classList.toggle(
    "banks",
    wishes.has("banks"),
  );
  unfolded ||= wishes.has("unfold");
  if (wishes.has("step")) {
    const thread = parseInt(wishes.get("thread") ?? "");
    goTo(
      view.block,
      parseInt(wishes.get("step") ?? "") || 0,
      thread >= 0 && thread < countOf(view.block.launch.block) ? thread : undefined,
    );
  } else if (scenes.length > 0) {
    showScene(scenes[0]);
  } else if (wrong) {
    const store = latestOf(storesTo(wrong.launch.blocks[0], wrong.cell))?.move;
    const block = store?.block ?? wrong.launch.blocks[0];
    chooseCell(block, store?.step ?? block.steps.length - 1, wrong.cell);
  } else {
    const wasteful = wastefulStep(view.block);
    unfolded ||= wasteful !== undefined;
    goTo(view.block, wasteful ?? 0);
  }
}

drawFindings();
if (launches.length > 0) {
  wire();
  start();
} else {
  document.body.className = "empty";
  byId("scope").textContent =
    `${recording.title} There is nothing to play: no recorded kernel touched shared or global memory.`;
}
