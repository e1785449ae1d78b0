// Unpacks the recording into launches, blocks, steps and moves.

/** @type {Recording} */
const recording = JSON.parse(document.getElementById("recording")?.textContent ?? "");

/** @param {Runs} runs */
function numbersIn(runs) {
  const numbers = [];
  let last = 0;
  for (const run of runs === "" ? [] : runs.split(",")) {
    const [distance, count = 1] = run.split("*").map(Number);
    for (let i = 0; i < count; ++i) numbers.push((last += distance));
  }
  return numbers;
}

/** @param {Hex} hex */
function bytesIn(hex) {
  const bytes = new DataView(new ArrayBuffer(hex.length / 2));
  for (let i = 0; i < bytes.byteLength; ++i)
    bytes.setUint8(i, parseInt(hex.slice(2 * i, 2 * i + 2), 16));
  return bytes;
}

/** @param {Line} a @param {Line} b */
const sameLine = (a, b) => a.line === b.line && a.file === b.file;
/** @param {Memory} memory */
const isShared = (memory) => memory.space === "dynamic" || memory.space === "static";
/** @param {Move} move */
const stores = (move) => move.deed === "store" || move.deed === "update";
/** @param {Sides} sides */
const countOf = ([x, y, z]) => x * y * z;

/** @param {Move} a @param {Move} b */
function sameStep(a, b) {
  const accesses = a.memory !== undefined && b.memory !== undefined;
  return (
    accesses && sameLine(a.line, b.line) && a.phase === b.phase && `${a.rounds}` === `${b.rounds}`
  );
}

/** @param {Block} block @param {RawMove} raw */
function addMove(block, raw) {
  const places = numbersIn(raw.places);
  /** @type {Move} */
  const move = {
    ...raw,
    block,
    index: block.moves.length,
    step: 0,
    line: recording.sites[raw.site],
    memory: block.launch.memories.find((memory) => memory.address === raw.memory),
    places,
    threads: numbersIn(raw.threads),
    times: numbersIn(raw.times),
    groups: numbersIn(raw.groups),
    unset: numbersIn(raw.unset),
    values: bytesIn(raw.values),
    low: Math.min(...places),
    high: Math.max(...places) + raw.bytes,
  };
  const last = block.moves.at(-1);
  if (!last || !sameStep(last, move)) block.steps.push([]);
  move.step = block.steps.length - 1;
  block.steps[move.step].push(move);
  block.moves.push(move);
}

const launches = recording.launches.map((raw) => {
  /** @type {Launch} */
  const launch = { ...raw, blocks: [] };
  for (const { number, cutShort, moves } of raw.blocks.sort((a, b) => a.number - b.number)) {
    /** @type {Block} */
    const block = { launch, number, cutShort, moves: [], steps: [[]] };
    for (const move of moves) addMove(block, move);
    launch.blocks.push(block);
  }
  return launch;
});

/** For each memory with wrong outputs, where their values lie in `expected` and `got`. */
const wrongOutputs = new Map(
  recording.wrong.map(({ memory, places, expected, got }) => {
    const numbers = numbersIn(places);
    const bytes = got.length / 2 / numbers.length;
    const offsets = new Map(numbers.map((place, i) => [place, i * bytes]));
    const touched = launches.some((launch) =>
      launch.memories.some(({ address }) => address === memory.address),
    );
    if (!touched) launches.at(-1)?.memories.push(memory);
    return [memory.address, { offsets, expected: bytesIn(expected), got: bytesIn(got) }];
  }),
);

const isComplete =
  launches.length === recording.launchCount &&
  launches.every(
    ({ blocks, grid }) => blocks.length === countOf(grid) && !blocks.some((b) => b.cutShort),
  );

/** @param {Move} move @param {number} entry @returns {Act} */
function actOf(move, entry) {
  return {
    move,
    entry,
    thread: move.threads[entry],
    place: move.places[entry],
    time: move.times[entry],
  };
}

/** @param {Move} move */
const actsOf = (move) => move.threads.map((_, entry) => actOf(move, entry));

/** @param {Move[]} moves @param {number} thread */
function actsBy(moves, thread) {
  return moves
    .map((move) => actOf(move, move.threads.indexOf(thread)))
    .filter((act) => act.entry >= 0);
}

/** @param {Move[]} moves @param {Cell} cell */
function actsOn(moves, { table, place }) {
  const end = place + table.format.bytes;
  /** @type {Act[]} */
  const acts = [];
  for (const move of moves) {
    if (move.memory?.address !== table.memory.address || move.low >= end || move.high <= place)
      continue;
    move.places.forEach((own, entry) => {
      if (own < end && place < own + move.bytes) acts.push(actOf(move, entry));
    });
  }
  return acts;
}
