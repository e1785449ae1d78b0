// Unfolds what one warp does in a move: its passes, its sectors, or its shuffle.

/** @template Item @param {Item[]} items @param {(item: Item) => number} keyOf */
function grouped(items, keyOf) {
  /** @type {Map<number, Item[]>} */
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups].sort((a, b) => a[0] - b[0]).map(([, group]) => group);
}

/** @param {number} thread */
const warpOf = (thread) => Math.floor(thread / recording.lanes);

/** Within a group of lanes, each bank serves one word in a pass. @param {Act[]} acts @param {Memory} memory */
function passesOf(acts, memory) {
  const groups = grouped(acts, ({ move, entry }) => move.groups[entry] ?? 0);
  /** @param {Act} act */
  const wordOf = (act) => Math.floor(act.place / 4);
  const pieces = groups.flatMap((group) => {
    const banks = grouped(group, (act) => bankOf(memory, act.place)).map((bank) =>
      grouped(bank, wordOf),
    );
    const length = Math.max(...banks.map((words) => words.length));
    return Array.from({ length }, (_, pass) => banks.flatMap((words) => words[pass] ?? []));
  });
  return { pieces, best: groups.length };
}

/** @param {Act[]} acts @param {Memory} memory */
function sectorsOf(acts, memory) {
  const useful = new Set(acts.map((act) => act.place)).size * acts[0].move.bytes;
  const pieces = grouped(acts, (act) =>
    Math.floor((memory.address + act.place) / recording.lineBytes),
  );
  return { pieces, best: Math.ceil(useful / recording.lineBytes) };
}

/** @param {Act[]} acts @param {Memory} memory */
const costOf = (acts, memory) => (isShared(memory) ? passesOf : sectorsOf)(acts, memory);

/** The cost for each warp that takes part. @param {Move} move @param {Memory} memory */
function costsOf(move, memory) {
  return grouped(actsOf(move), (act) => warpOf(act.thread)).map((acts) => ({
    warp: warpOf(acts[0].thread),
    ...costOf(acts, memory),
  }));
}

/** @param {Move} move @param {number} warp */
const actsOfWarp = (move, warp) => actsOf(move).filter((act) => warpOf(act.thread) === warp);

/** A pass or a sector, with each lane in the slot that it uses.
 * @param {Act[]} acts @param {number} count @param {(act: Act) => number} slotOf @param {number} width */
function drawPiece(acts, count, slotOf, width) {
  const slots = Array.from({ length: count }, () => make("i"));
  for (const act of acts) {
    for (const slot of slots.slice(slotOf(act), slotOf(act) + width)) {
      slot.textContent = slot.className ? "+" : `${act.thread % recording.lanes}`;
      slot.className = "used";
      subjects.set(slot, act.thread);
    }
  }
  return make("div", "piece", ...slots);
}

/** @param {Act[][]} passes @param {Move} move @param {Memory} memory */
function drawPasses(passes, move, memory) {
  const banks = Array.from({ length: recording.banks }, (_, bank) => make("b", "", `${bank}`));
  const rows = passes.map((acts) =>
    drawPiece(acts, recording.banks, (act) => bankOf(memory, act.place), Math.ceil(move.bytes / 4)),
  );
  return [
    make(
      "p",
      "hint",
      "A bank serves one word at a time. Each row is a pass, and each column a bank. A number is a lane, and + is several.",
    ),
    make("div", "passes", make("div", "piece", ...banks), ...rows),
  ];
}

/** @param {Act[][]} sectors @param {Move} move @param {Memory} memory */
function drawSectors(sectors, move, memory) {
  const { lineBytes, lineNoun } = recording;
  const slotBytes = Math.max(move.bytes, 4);
  /** @param {Act} act */
  const slotOf = (act) => Math.floor(((memory.address + act.place) % lineBytes) / slotBytes);
  return [
    make(
      "p",
      "hint",
      `Memory moves in ${lineNoun}s of ${lineBytes} bytes. The numbers are lanes, and an empty slot is moved for nothing.`,
    ),
    make(
      "div",
      "sectors",
      ...sectors.map((acts) => drawPiece(acts, Math.floor(lineBytes / slotBytes), slotOf, 1)),
    ),
  ];
}

/** @param {Move} move @param {number} warp */
function drawShuffle(move, warp) {
  const acts = actsOfWarp(move, warp);
  const lanes = Math.min(recording.lanes, countOf(move.block.launch.block));
  const picture = shape("svg", {
    class: "shuffle",
    width: Math.max(lanes, 32) * 13,
    viewBox: `0 0 ${Math.max(lanes, 32) * 16} 124`,
  });
  /** @param {number} thread */
  const xOf = (thread) => (thread % recording.lanes) * 16 + 8;
  for (let lane = 0; lane < lanes; ++lane)
    picture.append(shape("text", { x: xOf(lane), y: 10 }, `${lane}`));
  for (const act of acts) {
    const line = shape("path", {
      d: `M${xOf(act.place)} 14L${xOf(act.thread)} 78`,
      class: act.thread === view.thread ? "own" : "",
    });
    const value = shape(
      "text",
      { class: "value", transform: `translate(${xOf(act.thread) - 3} 82) rotate(90)` },
      valueText(valueShuffled(act), 4),
    );
    subjects.set(value, act.thread);
    picture.append(line, value);
  }
  return make(
    "div",
    "",
    make(
      "p",
      "",
      `Each line leads from a lane of warp ${warp} down to the lane that takes its value.`,
    ),
    picture,
  );
}

let unfolded = false;

/** The chosen thread's warp, or else the costliest. @param {Move} move @param {number | undefined} thread */
function warpToShow(move, thread) {
  const own = move.threads
    .map(warpOf)
    .find((warp) => thread !== undefined && warp === warpOf(thread));
  const costs = own === undefined && move.memory ? costsOf(move, move.memory) : [];
  return (
    own ??
    costs.sort((a, b) => b.pieces.length - a.pieces.length)[0]?.warp ??
    warpOf(move.threads[0])
  );
}

/** @param {Move} move @param {number} warp */
function drawWarp(move, warp) {
  const { memory } = move;
  if (move.deed === "shuffle") return drawShuffle(move, warp);
  if (!memory || memory.space === "constant" || move.stray) return "";
  const { pieces, best } = costOf(actsOfWarp(move, warp), memory);
  const cost = isShared(memory)
    ? counted(pieces.length, "pass", "es")
    : counted(pieces.length, recording.lineNoun);
  const isCostly = pieces.length > best;
  const verdict = isCostly
    ? `, where ${best} could do${isShared(memory) ? ": a bank conflict" : ""}`
    : ", the fewest possible";
  const summary = make(
    "summary",
    isCostly ? "costly" : "",
    `Warp ${warp} ${verbOfOne(move.deed)} ${memory.name} in ${cost}${verdict}`,
  );
  const details = make(
    "details",
    "",
    summary,
    ...(isShared(memory) ? drawPasses : drawSectors)(pieces, move, memory),
  );
  details.open = unfolded && (isCostly || isShared(memory));
  summary.onclick = () => (unfolded = !details.open);
  return details;
}

/** @param {Move[]} moves @param {number | undefined} thread */
function showWarp(moves, thread) {
  const shown = moves.slice(0, 8).map((move) => ({ move, warp: warpToShow(move, thread) }));
  const parts = shown.map(({ move, warp }) => drawWarp(move, warp));
  mark("of-warp", elementsOf(shown.flatMap(({ move, warp }) => actsOfWarp(move, warp))));
  byId("warp").hidden = !parts.some(Boolean);
  byId("costs").replaceChildren(
    ...parts,
    moves.length > 8 ? `And ${moves.length - 8} more accesses.` : "",
  );
}

/** The first step in which a warp pays four times what it must, if there is one. @param {Block} block */
function wastefulStep(block) {
  const isWasteful = (/** @type {Move} */ move) => {
    if (!move.memory || move.memory.space === "constant") return false;
    const { pieces, best } = costOf(actsOfWarp(move, warpOf(move.threads[0])), move.memory);
    return pieces.length >= 4 * best;
  };
  return block.moves.slice(0, 200).find(isWasteful)?.step;
}
