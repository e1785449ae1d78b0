// What a cell holds at a step, and which store a load saw.

/** @param {number} bits */
function halfFrom(bits) {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const size =
    exponent === 31
      ? fraction
        ? NaN
        : Infinity
      : (fraction + (exponent ? 1 : 0)) * 2 ** (Math.max(exponent, 1) - 15);
  return bits >> 15 ? -size : size;
}

/** @param {DataView} view @param {number} at @param {Format} format @returns {number | string | undefined} */
function valueIn(view, at, { bytes, kind }) {
  if (at < 0 || at + bytes > view.byteLength) return undefined;
  if (kind === "bfloat" && bytes === 2)
    return new Float32Array(Uint32Array.of(view.getUint16(at, true) << 16).buffer)[0];
  if (kind === "float" && bytes === 2) return halfFrom(view.getUint16(at, true));
  if ((kind === "float" || kind === "unknown") && (bytes === 4 || bytes === 8)) {
    const real = bytes === 4 ? view.getFloat32(at, true) : view.getFloat64(at, true);
    // A small integer's bits make a tiny float, or a NaN.
    if (kind === "float" || (Math.abs(real) > 1e-12 && Math.abs(real) < 1e12)) return real;
  }
  let bits = 0n;
  for (let i = bytes - 1; i >= 0; --i) bits = (bits << 8n) | BigInt(view.getUint8(at + i));
  if (kind === "char" && bits > 32n && bits < 127n) return String.fromCharCode(Number(bits));
  return Number(kind === "unsigned" ? bits : BigInt.asIntN(8 * bytes, bits));
}

/** @param {Act[]} acts @returns {Act | undefined} */
const latestOf = (acts) => acts.sort((a, b) => a.time - b.time).at(-1);

const allStores = launches.flatMap((launch) =>
  launch.blocks.flatMap((block) => block.moves.filter(stores)),
);

/** @param {Block} block @param {Cell} cell */
function storesTo(block, cell) {
  const moves = isShared(cell.table.memory) ? block.moves.filter(stores) : allStores;
  return actsOn(moves, cell).filter((act) => !act.move.stray);
}

/** What an act itself brought to a cell, or found in global memory. @param {Act} act @param {Cell} cell */
function ownValue({ move, entry, place }, cell) {
  const { format } = cell.table;
  if (cell.place < place || cell.place + format.bytes > place + move.bytes) return "?";
  if (move.unset.includes(entry)) return undefined;
  return valueIn(move.values, entry * move.bytes + cell.place - place, format);
}

/** None if the value is not a recorded store's. @param {Act} load @param {Cell} cell */
function storeSeenBy(load, cell) {
  const store = latestOf(storesTo(load.move.block, cell).filter((act) => act.time < load.time));
  const hasOwn = load.move.deed === "load" && !isShared(cell.table.memory);
  return store && hasOwn && !Object.is(ownValue(store, cell), ownValue(load, cell))
    ? undefined
    : store;
}

/** @param {Act} load @param {Cell} cell */
function valueLoaded(load, cell) {
  if (load.move.deed === "load" && !isShared(cell.table.memory)) return ownValue(load, cell);
  const store = storeSeenBy(load, cell);
  return store && ownValue(store, cell);
}

/** A shuffle has no type of its own. It gets that of the thread's last load. @param {Act} act */
function valueShuffled({ move, entry, thread }) {
  const loads = move.block.moves.slice(0, move.index).filter(({ deed }) => deed === "load");
  const last = actsBy(loads, thread).at(-1);
  const { kind } = last
    ? cellsOf(last)[0].table.format
    : { kind: /** @type {const} */ ("unknown") };
  const bytes = move.values.getUint32(8 * entry + 4) === 0 ? 4 : 8;
  return valueIn(move.values, 8 * entry, {
    bytes,
    kind: kind === "float" || kind === "unknown" ? "unknown" : "int",
  });
}

/** For each place of a table, the act that tells its value after a step: the block's latest store
 * so far, or else its first access, if that is a load of global memory.
 * @param {Block} block @param {Table} table @param {number} step */
function tellingActs(block, table, step) {
  /** @type {Map<number, Act>} */
  const telling = new Map();
  const stored = new Set();
  const { bytes } = table.format;
  for (const move of block.moves) {
    if (move.memory !== table.memory || move.values.byteLength === 0) continue;
    move.places.forEach((first, entry) => {
      for (
        let place = first - ((first - table.start) % bytes);
        place < first + move.bytes;
        place += bytes
      ) {
        const known = telling.get(place);
        const tells = stores(move)
          ? move.step <= step && !(known && stores(known.move) && known.time > move.times[entry])
          : !known && !stored.has(place);
        if (tells) telling.set(place, actOf(move, entry));
        if (stores(move)) stored.add(place);
      }
    });
  }
  return telling;
}

/** A function that gives a cell's value: undefined if it has none, and "" if that was not recorded.
 * @param {Block} block @param {Table} table @param {number} step */
function contentsOf(block, table, step) {
  const telling = tellingActs(block, table, step);
  const { before } = table.memory;
  const initial = bytesIn(/^f*$/.test(before) ? "" : before); // Outputs are often filled with NaNs.
  const startsEmpty = isShared(table.memory) || before !== "";
  return (/** @type {number} */ place) => {
    const act = telling.get(place);
    if (act) return ownValue(act, { table, place });
    return valueIn(initial, place, table.format) ?? (startsEmpty ? undefined : "");
  };
}

/** @param {Cell} cell */
function wrongAt({ table, place }) {
  const wrong = wrongOutputs.get(table.memory.address);
  const at = wrong?.offsets.get(place);
  if (!wrong || at === undefined) return undefined;
  const isEmpty = valueIn(wrong.got, at, { ...table.format, kind: "int" }) === -1;
  return {
    expected: valueIn(wrong.expected, at, table.format),
    got: isEmpty ? undefined : valueIn(wrong.got, at, table.format),
  };
}
