// Follows a value back: to the store that wrote it, the loads of that thread, and so on.

/** The cell of each branch of the trace. @type {WeakMap<Element, {cell: Cell, block: Block}>} */
const branches = new WeakMap();

/** @param {Act} act */
function linkTo({ move, thread }) {
  const { launch } = move.block;
  const where = [
    threadName(move.block, thread),
    launch.blocks.length > 1 ? ` of ${blockName(move.block)}` : "",
    launches.length > 1 ? ` in launch ${launch.number}` : "",
    ` at line ${move.line.line}`,
  ];
  return button(where.join(""), () => goTo(move.block, move.step, thread));
}

/** Its body is made when it is first opened.
 * @param {string} title @param {() => (Node | string)[]} body @param {boolean} open */
function branch(title, body, open) {
  const details = make("details", "", make("summary", "", title));
  const fill = () =>
    details.open && details.children.length === 1 && details.append(make("div", "", ...body()));
  details.open = open;
  fill();
  details.ontoggle = () => {
    fill();
    markTrace();
  };
  return details;
}

/** What a thread has read before a move. The loads of the same line come first, if there are any.
 * @param {Move} move @param {number} thread @param {number} depth @returns {(Node | string)[]} */
function feeders(move, thread, depth) {
  const earlier = move.block.moves
    .slice(0, move.index)
    .filter(({ deed }) => deed === "load" || deed === "shuffle");
  const acts = actsBy(earlier, thread);
  if (acts.length === 0) return [", which had read nothing."];
  const onThisLine = acts.filter((act) => act.move.step === move.step);
  const near = onThisLine.length > 0 ? onThisLine : acts.slice(-16);
  const rest = acts.slice(0, acts.length - near.length);
  /** @param {Act[]} some @param {boolean} open */
  const draw = (some, open) => some.flatMap((act) => loadBranches(act, open, depth + 1));
  const more =
    rest.length > 0
      ? branch(`and ${counted(rest.length, "earlier read")}`, () => draw(rest, false), false)
      : "";
  return [", which had read:", ...draw(near, near.length === 1 && depth < 6), more];
}

/** @param {Act | undefined} store @param {Cell} cell @param {boolean} hasValue @param {number} depth
 * @returns {(Node | string)[]} */
function explain(store, cell, hasValue, depth) {
  if (store?.move.deed === "update") {
    return [
      "Updated atomically by ",
      linkTo(store),
      ...feeders(store.move, store.thread, depth),
      "Before that:",
      ...loadBranches(store, false, depth + 1),
    ];
  }
  if (store) return ["Written by ", linkTo(store), ...feeders(store.move, store.thread, depth)];
  if (isShared(cell.table.memory)) return ["No thread had written it by then."];
  if (!isComplete) return ["It comes from the host, or from a block that is left out."];
  return [hasValue ? "It is an input: it comes from the host." : "No thread has written it."];
}

/** @param {Block} block @param {Cell} cell @param {number | string | undefined} value
 * @param {() => Act | undefined} store @param {boolean} open @param {number} depth */
function cellBranch(block, cell, value, store, open, depth) {
  const title =
    value === ""
      ? cellName(cell)
      : `${cellName(cell)} ${value === undefined ? "has" : "="} ${valueText(value)}`;
  const details = branch(title, () => explain(store(), cell, value !== undefined, depth), open);
  branches.set(details, { cell, block });
  return details;
}

/** @param {Act} act @param {boolean} open @param {number} depth @returns {HTMLElement[]} */
function loadBranches(act, open, depth) {
  const { move } = act;
  if (move.deed !== "shuffle") {
    return cellsOf(act).map((cell) =>
      cellBranch(
        move.block,
        cell,
        valueLoaded(act, cell),
        () => storeSeenBy(act, cell),
        open,
        depth,
      ),
    );
  }
  const body = () => [
    "Offered by ",
    linkTo({ ...act, thread: act.place }),
    ...feeders(move, act.place, depth),
  ];
  return [branch(`${valueText(valueShuffled(act))}, by a shuffle`, body, open)];
}

/** The store whose value the cell shows, or else the one that gives an output its value in the end.
 * @param {Block} block @param {number} step @param {Cell} cell */
function storeBehind(block, step, cell) {
  const telling = tellingActs(block, cell.table, step).get(cell.place);
  if (telling && !wrongAt(cell)) return stores(telling.move) ? telling : storeSeenBy(telling, cell);
  return isShared(cell.table.memory) ? undefined : latestOf(storesTo(block, cell));
}

/** @param {Block} block @param {number} step @param {Cell} cell */
function showTrace(block, step, cell) {
  const store = storeBehind(block, step, cell);
  const wrong = wrongAt(cell);
  const value = wrong
    ? wrong.got
    : store
      ? ownValue(store, cell)
      : contentsOf(block, cell.table, step)(cell.place);
  const verdict = wrong
    ? make("p", "costly", `✗ ${cellName(cell)} should be ${valueText(wrong.expected)}.`)
    : "";
  byId("trace").replaceChildren(
    verdict,
    cellBranch(block, cell, value, () => store, true, 0),
  );
}

function markTrace() {
  const shown = [...byId("trace").querySelectorAll("details")].filter(
    (own) => !own.parentElement?.closest("details:not([open])"),
  );
  const elements = shown
    .flatMap((details) => branches.get(details) ?? [])
    .map(({ cell, block }) => {
      const { memory } = cell.table;
      const isHere = isShared(memory)
        ? block === view.block
        : view.block.launch.memories.some(({ address }) => address === memory.address);
      return isHere ? elementOf(cellAt(view.block.launch, memory.address, cell.place)) : undefined;
    });
  mark("traced", elements);
}
