// What is on show, and the ways to change it.

/** `thread` is the chosen one, and `subject` is what is pointed at.
 * @type {{block: Block, step: number, thread?: number, subject?: Cell | number, scene?: Scene}} */
const view = { block: launches[0]?.blocks[0], step: 0 };

/** @param {Act[]} acts */
function threadsText(acts) {
  const threads = [...new Set(acts.map((act) => act.thread))];
  return threads.length > 3
    ? `${threads.length} threads`
    : threads.map((thread) => threadName(view.block, thread)).join(", ");
}

/** @param {Cell} cell @param {Act[]} acts */
function describeCell(cell, acts) {
  const { table, place } = cell;
  const value = contentsOf(view.block, table, view.step)(place);
  const index = indexOf(cell);
  const wrong = wrongAt(cell);
  const [written, read] = [
    acts.filter((act) => stores(act.move)),
    acts.filter((act) => !stores(act.move)),
  ];
  const facts = [
    cellName(cell) +
      (value === "" ? "" : ` ${value === undefined ? "has" : "="} ${valueText(value)}`),
    table.shape === "flat"
      ? ""
      : `row ${Math.floor(index / table.pitch)}, column ${index % table.pitch}`,
    isShared(table.memory) ? `bank ${bankOf(table.memory, place)}` : "",
    wrong ? `✗ ends with ${valueText(wrong.got)}, but should be ${valueText(wrong.expected)}` : "",
    written.length > 0 ? `written by ${threadsText(written)}` : "",
    read.length > 0 ? `read by ${threadsText(read)}` : "",
    acts.length === 0 ? "this block never touches it" : "",
  ];
  return facts.filter(Boolean).join(" · ");
}

/** @param {number} thread @param {Act[]} now */
function describeThread(thread, now) {
  const deeds = now.slice(0, 6).map((act) => {
    const [cell] = cellsOf(act);
    if (act.move.deed === "shuffle")
      return `takes ${valueText(valueShuffled(act))} from ${threadName(view.block, act.place)}`;
    if (!cell || act.move.stray || act.move.deed === "update")
      return `${verbOfOne(act.move.deed)} ${cell ? cellName(cell) : ""}`;
    return `${verbOfOne(act.move.deed)} ${valueText((stores(act.move) ? ownValue : valueLoaded)(act, cell))} ${stores(act.move) ? "to" : "from"} ${cellName(cell)}`;
  });
  const name = `${capitalised(threadName(view.block, thread))} is lane ${thread % recording.lanes} of warp ${warpOf(thread)}`;
  return `${name}. In this step it ${deeds.join(", ") || "does nothing"}.`;
}

/** An arrow follows the value: from a cell that is read, and to one that is written. @param {Act} act @returns {Arrow} */
function arrowOf(act) {
  const own = threadElements[act.thread];
  const other = act.move.deed === "shuffle" ? threadElements[act.place] : elementsOf([act])[0];
  return stores(act.move)
    ? { from: own, to: other, kind: "out" }
    : { from: other === own ? undefined : other, to: own, kind: "in" };
}

function showPointer() {
  const { block, step, scene } = view;
  const subject = view.subject ?? view.thread;
  const isThread = typeof subject === "number";
  const acts =
    subject === undefined
      ? []
      : isThread
        ? actsBy(block.moves, subject)
        : actsOn(block.moves, subject);
  const now = acts.filter((act) => act.move.step === step);
  mark(
    "pointed",
    subject === undefined ? [] : [isThread ? threadElements[subject] : elementOf(subject)],
  );
  mark("related", isThread ? elementsOf(acts) : acts.map((act) => threadElements[act.thread]));
  byId("pointed").textContent =
    subject === undefined
      ? "Point at a thread to see its cells, or at a cell to see its threads. Click a cell to follow its value back."
      : isThread
        ? describeThread(subject, now)
        : describeCell(subject, acts);
  drawArrows([...markScene(scene), ...now.slice(0, 32).map(arrowOf)]);
}

/** @param {Cell | number | undefined} subject */
function pointAt(subject) {
  if (subject === view.subject) return;
  view.subject = subject;
  showPointer();
}

function showStep() {
  const { block, step } = view;
  const moves = block.steps[step];
  const here = scenes.filter((scene) => scene.block === block && scene.step === step);
  const scene = (view.scene = here.find((own) => own === view.scene) ?? here[0]);
  const faulty = scene ? [scene.finding, ...scene.acts.map((act) => act.move.line)] : [];
  byId("step", HTMLInputElement).value = `${step}`;
  byId("story").replaceChildren(
    make("small", "", `Step ${step} of ${block.steps.length - 1} `),
    storyOf(block, step),
  );
  showSource(moves[0]?.line ?? scene?.finding ?? block.moves[0].line, moves[0]?.line, faulty);
  fillSheets(block, step);
  mark("reads", elementsOf(moves.filter((move) => move.deed !== "store").flatMap(actsOf)));
  mark("writes", elementsOf(moves.filter(stores).flatMap(actsOf)));
  mark(
    "acts",
    moves.flatMap((move) => move.threads.map((thread) => threadElements[thread])),
  );
  mark("waits", moves[0]?.deed === "barrier" ? [byId("threads")] : []);
  showWarp(moves, view.thread);
  markTrace();
  showPointer();
}

/** @param {Block} block */
function drawTicks(block) {
  const last = block.steps.length - 1;
  /** @param {number} step @param {string} className */
  const tick = (step, className) => {
    const element = make("i", className, className === "fault" ? "✗" : "");
    element.style.left = `${(100 * step) / last}%`;
    return element;
  };
  const barriers = block.moves.filter((move) => move.deed === "barrier").slice(0, 200);
  const faults = scenes.filter((scene) => scene.block === block);
  byId("ticks").replaceChildren(
    ...barriers.map(({ step }) => tick(step, "barrier")),
    ...faults.map(({ step }) => tick(step, "fault")),
  );
  byId("step", HTMLInputElement).max = `${last}`;
}

// An array is laid out only when it comes into sight, and the arrows must then follow.
const layoutWatcher = new ResizeObserver(showPointer);

function redraw() {
  const { block } = view;
  const { launch } = block;
  byId("title").replaceChildren(launch.kernel, " ", make("small", "", recording.title));
  document.title = `Replay of ${launch.kernel}`;
  byId("scope").textContent = scopeOf(block);
  byId("launch", HTMLSelectElement).selectedIndex = launches.indexOf(launch);
  byId("block").replaceChildren(
    ...launch.blocks.map(
      (own) => new Option(positionName(own.number, launch.grid), "", false, own === block),
    ),
  );
  view.subject = undefined;
  drawTicks(block);
  drawThreads(block);
  drawSheets(block);
  layoutWatcher.disconnect();
  for (const part of [byId("stage"), ...byId("sheets").children]) layoutWatcher.observe(part);
  showStep();
}

/** @param {Block} block @param {number} step @param {number} [thread] */
function goTo(block, step, thread) {
  const isNew = block !== view.block || threadElements.length === 0;
  view.thread = thread ?? (isNew ? undefined : view.thread);
  view.block = block;
  view.step = Math.min(Math.max(step, 0), block.steps.length - 1);
  (isNew ? redraw : showStep)();
}

/** @param {Scene} scene */
function showScene(scene) {
  view.scene = scene;
  view.thread = undefined;
  goTo(scene.block, scene.step);
  const [target] = elementsOf(scene.acts.slice(-1));
  if (target?.parentElement) reveal(target.parentElement, target);
}

/** An output that this block has not written yet is shown as it is written.
 * @param {Block} block @param {number} step @param {Cell} cell */
function chooseCell(block, step, cell) {
  const store = storeBehind(block, step, cell);
  const isElsewhere =
    store?.move.block.launch === block.launch &&
    (store.move.block !== block || store.move.step > step);
  showTrace(block, step, cell);
  if (isElsewhere) goTo(store.move.block, store.move.step, store.thread);
  else goTo(block, step, store?.move.block === block ? store.thread : undefined);
}
