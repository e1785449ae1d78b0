// Gives each memory its shape: as it is declared, or else as the kernel is seen to use it.

/** @param {string} type @returns {Format["kind"]} */
function kindNamed(type) {
  if (/bfloat/.test(type)) return "bfloat";
  if (/\b(float\d?|double\d?|_*half2?)\b/.test(type)) return "float";
  if (/\b(unsigned|uint|size_t)/.test(type)) return "unsigned";
  return /^char\b/.test(type) ? "char" : /\b(int|long|short)/.test(type) ? "int" : "unknown";
}

/** Of the global array that a store to shared memory copies, if it does. @param {Move} move
 * @returns {Format | undefined} */
function formatCopied({ block, index, step, bytes, deed, memory }) {
  const load = block.moves[index - 1];
  if (deed !== "store" || !memory || !isShared(memory) || load?.memory?.space !== "global")
    return undefined;
  const isCopy = load.deed === "load" && load.step === step && load.bytes === bytes;
  return isCopy ? tablesIn(block.launch, load.memory)[0].format : undefined;
}

/** The narrowest access of a known type tells the elements, or else what is copied there.
 * @param {Move[]} moves @returns {Format} */
function formatSeen(moves) {
  const typed = moves.filter((move) => move.type !== "untyped" && move.bytes <= 8);
  const store = typed.length === 0 ? moves.find(stores) : undefined;
  const copied = store && formatCopied(store);
  if (copied) return copied;
  const bytes = Math.min(
    typed.length > 0 ? 8 : 4,
    ...new Set((typed.length > 0 ? typed : moves).map((m) => m.bytes)),
  );
  const type = typed.find((move) => move.bytes === bytes)?.type;
  return { bytes, kind: type === "real" ? "float" : type ? "int" : "unknown" };
}

/** The distance between the elements of two rows of threads, or else of two neighbours.
 * @param {Move[]} moves @param {number} width @param {number} bytes */
function pitchSeen(moves, width, bytes) {
  for (const size of [width, 1]) {
    for (const move of moves.slice(0, 64)) {
      const [first, second] = [0, 1].map((row) =>
        Math.min(...move.places.filter((_, i) => Math.floor(move.threads[i] / size) === row)),
      );
      const pitch = Math.abs(second - first) / bytes;
      const isVector = pitch * bytes === move.bytes;
      if (Number.isInteger(pitch) && pitch > (size === 1 ? 7 : 1) && !isVector) return pitch;
    }
  }
  return undefined;
}

/** Instructions whose ranges overlap work on one part. @param {Move[]} moves */
function carve(moves) {
  /** @type {Map<number, {low: number, high: number, moves: Move[]}>} */
  const sites = new Map();
  for (const move of moves) {
    const site = sites.get(move.site) ?? { low: Infinity, high: 0, moves: [] };
    site.moves.push(move);
    sites.set(move.site, {
      ...site,
      low: Math.min(site.low, move.low),
      high: Math.max(site.high, move.high),
    });
  }
  /** @type {{low: number, high: number, moves: Move[]}[]} */
  const parts = [];
  for (const site of [...sites.values()].sort((a, b) => a.low - b.low)) {
    const last = parts.at(-1);
    if (last && site.low < last.high) {
      last.high = Math.max(last.high, site.high);
      last.moves = last.moves.concat(site.moves);
    } else {
      parts.push(site);
    }
  }
  return parts;
}

/** @param {Launch} launch @param {Memory} memory @returns {Table[]} */
function tablesIn(launch, memory) {
  const all = launch.blocks
    .flatMap((block) => block.moves)
    .filter((move) => move.memory === memory);
  const moves = all.filter((move) => !move.stray);
  const sides = [...memory.type.matchAll(/\[(\d+)\]/g)].map((match) => Number(match[1]));
  const declared = kindNamed(memory.type);
  const threads = countOf(launch.block);

  /** @param {number} start @param {number} end @param {Format} format @param {number} [pitch] @returns {Table} */
  const table = (start, end, format, pitch) => {
    const count = Math.ceil((end - start) / format.bytes);
    const fold = threads > 2 && threads <= 16 && count <= 256 ? threads : count <= 256 ? 16 : 32;
    if (pitch && pitch < count) return { memory, start, end, format, pitch, shape: "inferred" };
    return {
      memory,
      start,
      end,
      format,
      pitch: Math.max(1, count <= 16 && count % fold ? count : Math.min(fold, count)),
      shape: "flat",
    };
  };

  const seen = formatSeen(moves.length > 0 ? moves : all);
  const elementBytes = memory.bytes / sides.reduce((a, b) => a * b, 1);
  const isRawBytes =
    elementBytes === 1 && seen.bytes > 1 && moves.some((move) => move.type !== "untyped");
  if (memory.space !== "dynamic" && sides.length > 0 && !isRawBytes) {
    const isScalar =
      declared !== "unknown" && elementBytes <= 8 && !/^\w+[234]\[/.test(memory.type);
    const bytes = isScalar || elementBytes % seen.bytes !== 0 ? elementBytes : seen.bytes;
    const whole = table(0, memory.bytes, {
      bytes,
      kind: declared === "unknown" ? seen.kind : declared,
    });
    const pitch = (sides[sides.length - 1] * elementBytes) / bytes;
    return [pitch * bytes < memory.bytes ? { ...whole, pitch, shape: "declared" } : whole];
  }

  const carved = isShared(memory) ? carve(moves) : [];
  const parts = carved.length > 1 && carved.length <= 12 ? carved : [{ low: 0, moves }];
  return parts.map((part, i) => {
    const format = parts.length > 1 ? formatSeen(part.moves) : seen;
    const isNamed =
      format.bytes === 2 ? declared === "float" || declared === "bfloat" : declared === "unsigned";
    if (isNamed && format.kind !== "float") format.kind = declared;
    const start =
      i > 0 ? part.low : moves.some(({ low }) => low < memory.origin) ? 0 : memory.origin;
    return table(
      start,
      parts[i + 1]?.low ?? memory.bytes,
      format,
      pitchSeen(part.moves, launch.block[0], format.bytes),
    );
  });
}

/** @param {Launch} launch */
const tablesOf = (launch) =>
  (launch.tables ??= launch.memories.flatMap((memory) => tablesIn(launch, memory)));

/** A place outside the memory belongs to the nearest table.
 * @param {Launch} launch @param {number} memory @param {number} place @returns {Cell} */
function cellAt(launch, memory, place) {
  const tables = tablesOf(launch).filter((table) => table.memory.address === memory);
  const table = tables.find(({ end }) => place < end) ?? tables[tables.length - 1];
  const { bytes } = table.format;
  return { table, place: table.start + Math.floor((place - table.start) / bytes) * bytes };
}

/** @param {Act} act */
function cellsOf({ move, place }) {
  const cells = [];
  for (let at = place; move.memory && at < place + move.bytes;) {
    const cell = cellAt(move.block.launch, move.memory.address, at);
    cells.push(cell);
    at = cell.place + cell.table.format.bytes;
  }
  return cells;
}

/** @param {Cell} cell */
const indexOf = ({ table, place }) => (place - table.start) / table.format.bytes;
/** @param {Memory} memory @param {number} place */
const bankOf = (memory, place) => Math.floor((memory.address + place) / 4) % recording.banks;
