// Names things, and tells a step in a sentence.

/** @param {number} count @param {string} one */
const counted = (count, one, ending = "s") => `${count} ${one}${count === 1 ? "" : ending}`;

/** @param {number} number @param {Sides} sides */
const coordinatesOf = (number, [x, y]) => [
  number % x,
  Math.floor(number / x) % y,
  Math.floor(number / x / y),
];

/** @param {Sides} sides */
const axesOf = (sides) => (sides[2] > 1 ? 3 : sides[1] > 1 ? 2 : 1);

/** @param {number} number @param {Sides} sides */
function positionName(number, sides) {
  return axesOf(sides) === 1
    ? `${number}`
    : `(${coordinatesOf(number, sides).slice(0, axesOf(sides)).join(", ")})`;
}

/** @param {Sides} sides */
const sidesName = (sides) => sides.slice(0, axesOf(sides)).join(" × ");
/** @param {Block} block @param {number} thread */
const threadName = (block, thread) => `thread ${positionName(thread, block.launch.block)}`;
/** @param {Block} block */
const blockName = (block) => `block ${positionName(block.number, block.launch.grid)}`;
/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Cell} cell */
function cellName(cell) {
  const { memory, pitch, shape, format } = cell.table;
  const index = Math.floor((cell.place - memory.origin) / format.bytes);
  const hasRows = shape === "declared" && memory.space !== "global" && cell.place < memory.bytes;
  return (
    memory.name + (hasRows ? `[${Math.floor(index / pitch)}][${index % pitch}]` : `[${index}]`)
  );
}

/** @param {number | string | undefined} value */
function valueText(value, digits = 7) {
  if (typeof value !== "number") return value ?? "no value";
  if (!Number.isFinite(value)) return `${value}`.replace("Infinity", "inf");
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 10 ** (digits + 2)) return `${value}`;
  if (size >= 1e-2 && size < 1e6) return `${Number(value.toPrecision(digits))}`;
  return value.toExponential(digits - 3).replace("+", "");
}

/** @type {Record<Deed, string>} */
const verbs = {
  load: "read",
  store: "write",
  update: "atomically update",
  shuffle: "take a value from another lane",
  meeting: "meet the other lanes of the warp",
  barrier: "wait at the barrier",
};

/** @param {Deed} deed */
const verbOfOne = (deed) => verbs[deed].replace(/^(atomically )?\w+/, "$&s");

/** @param {Block} block @param {number} step */
function storyOf(block, step) {
  const moves = block.steps[step];
  const all = countOf(block.launch.block);
  if (moves.length === 0)
    return `${capitalised(blockName(block))} starts, with ${counted(all, "thread")}. Press Play, or step with the arrow keys.`;
  const threads = [...new Set(moves.flatMap((move) => move.threads))];
  const alone = threads.length === 1;
  const who = alone
    ? threadName(block, threads[0])
    : threads.length === all
      ? `all ${all} threads`
      : `${threads.length} of ${all} threads`;
  const deeds = new Set(
    moves.map(({ deed, memory }) =>
      `${alone ? verbOfOne(deed) : verbs[deed]} ${memory?.name ?? ""}`.trim(),
    ),
  );
  const { line, rounds, deed, phase } = moves[0];
  const opens = block.moves[block.moves.length - 1].phase > phase;
  const ending = moves.some((move) => move.stray)
    ? " The checker stops the launch here."
    : deed === "barrier" && opens
      ? " None goes on until all have come."
      : "";
  return `Line ${line.line}${rounds.length > 0 ? `, round ${rounds.join(".")}` : ""}: ${who} ${new Intl.ListFormat("en-GB").format(deeds)}.${ending}`;
}

/** What is shown, and what is left out. @param {Block} block */
function scopeOf({ launch, cutShort }) {
  const blocks = countOf(launch.grid);
  return [
    `${sidesName(launch.grid)} block${blocks > 1 ? "s" : ""} of ${sidesName(launch.block)} threads, run as ${recording.arch}.`,
    launches.length < recording.launchCount
      ? `Left out: ${recording.launchCount - launches.length} of ${recording.launchCount} launches.`
      : "",
    launch.blocks.length < blocks
      ? `Left out or not run: ${blocks - launch.blocks.length} of this launch's ${blocks} blocks.`
      : "",
    cutShort ? "This block is too long: only its start is recorded." : "",
  ].join(" ");
}
