// Draws a block's threads and its arrays.

/** @type {HTMLElement[]} */
let threadElements = [];
/** For each table on show, its cells by their places. @type {Map<Table, Map<number, HTMLElement>>} */
const sheets = new Map();

/** @param {Cell} cell */
const elementOf = ({ table, place }) => sheets.get(table)?.get(place);
/** @param {Act[]} acts */
const elementsOf = (acts) => acts.flatMap(cellsOf).map(elementOf);

/** @param {Block} block */
function drawThreads(block) {
  const count = countOf(block.launch.block);
  const columns = Math.min(count, recording.lanes);
  const size = count <= 16 ? "large" : count <= 96 && columns <= 32 ? "medium" : "small";
  const grid = make("div", `grid threads ${size}`);
  grid.style.setProperty("--columns", `${columns}`);
  threadElements = Array.from({ length: count }, (_, thread) => {
    const label = {
      large: positionName(thread, block.launch.block).replace(/[() ]/g, ""),
      medium: `${thread}`,
      small: "",
    }[size];
    const element = make("i", "thread", label);
    if (thread % columns === 0) grid.append(make("b", "", `warp ${thread / columns}`));
    subjects.set(element, thread);
    return grid.appendChild(element);
  });
  steerByKeys(grid, threadElements, columns, "Threads");
  byId("threads").classList.toggle("tall", count > 256 && columns <= 32);
  byId("threads").replaceChildren(
    make("h2", "", "Threads ", make("small", "", "filled ones act in this step")),
    grid,
  );
}

/** All of a small table. Of a large one, the rows and columns that matter to this block.
 * @param {Block} block @param {Table} table */
function windowOn(block, table) {
  const { pitch, start, end, format } = table;
  const count = Math.ceil((end - start) / format.bytes);
  /** @param {number} length */
  const upTo = (length) => Array.from({ length }, (_, i) => i);
  if (isShared(table.memory) ? count <= 4096 : count <= 1100 && count <= 48 * pitch)
    return [upTo(Math.ceil(count / pitch)), upTo(Math.min(pitch, count))];
  /** @type {Set<number>[]} */
  const [rows, columns] = [new Set(), new Set()];
  const mostCells = 18000;
  /** @param {number} place */
  const include = (place) => {
    const index = Math.floor((place - start) / format.bytes);
    if (index < 0 || index >= count || rows.size * columns.size > mostCells) return;
    rows.add(Math.floor(index / pitch));
    columns.add(index % pitch);
  };
  [...(wrongOutputs.get(table.memory.address)?.offsets.keys() ?? [])].slice(0, 8).forEach(include);
  for (const { finding, acts } of scenes) {
    if (finding.witness?.block !== block.number) continue;
    for (const { move, place } of acts) if (move.memory === table.memory) include(place);
  }
  for (const move of block.moves.filter(({ memory }) => memory === table.memory)) {
    for (const place of move.places)
      for (let i = 0; i < move.bytes; i += format.bytes) include(place + i);
  }
  return [rows, columns].map((set) => [...set].sort((a, b) => a - b));
}

/** @param {Table} table @param {boolean} isWhole */
function headingOf(table, isWhole) {
  const { memory, start, end, format, pitch } = table;
  const count = Math.ceil((end - start) / format.bytes);
  const facts = [
    isShared(memory) ? `${memory.space} shared` : memory.space,
    table.shape === "declared" ? `${count / pitch} × ${pitch}` : `${count} long`,
    isWhole ? "" : "in part",
  ];
  const offset = (start - memory.origin) / format.bytes;
  const suffix = Number.isInteger(offset) ? ` + ${offset}` : ` + ${start} bytes`;
  const heading = make(
    "h2",
    "",
    memory.name + (offset > 0 ? suffix : ""),
    make("small", "", facts.filter(Boolean).join(", ")),
  );
  if (table.shape === "declared" || count < 2) return heading;
  const input = Object.assign(make("input"), { type: "number", min: "1", value: `${pitch}` });
  input.onchange = () => {
    table.pitch = Math.min(Math.max(Math.floor(input.valueAsNumber) || pitch, 1), count);
    const position = [...document.querySelectorAll("#sheets input")].indexOf(input);
    redraw();
    document
      .querySelectorAll("#sheets h2 input")
      .forEach((own, i) => i === position && own instanceof HTMLElement && own.focus());
  };
  heading.append(make("label", "", "pitch ", input));
  return heading;
}

/** In characters: the longest value that the table ever shows.
 * @param {Block} block @param {Table} table @param {number[]} places */
function longestValue(block, table, places) {
  const last = contentsOf(block, table, block.steps.length);
  const moves = block.moves.filter(
    (move) => move.memory === table.memory && move.values.byteLength > 0,
  );
  const values = new Set([
    ...places.flatMap((place) => [last(place), wrongAt({ table, place })?.expected]),
    ...moves.flatMap(actsOf).flatMap((act) =>
      cellsOf(act)
        .filter((cell) => cell.table === table)
        .map((cell) => ownValue(act, cell)),
    ),
  ]);
  return [...values].reduce(
    (/** @type {number} */ most, value) => Math.max(most, valueText(value ?? "", 4).length),
    3,
  );
}

/** @param {Block} block @param {Table} table */
function drawSheet(block, table) {
  /** @type {Map<number, HTMLElement>} */
  const cells = new Map();
  /** @param {number} place */
  const cellFor = (place) => {
    const element = make("i", "cell");
    subjects.set(element, { table, place });
    cells.set(place, element);
    return element;
  };
  const [rows, columns] = windowOn(block, table);
  const hasNumbers =
    byId("numbers", HTMLInputElement).checked || (columns.length <= 17 && rows.length <= 34);
  const grid = make(
    "div",
    `grid ${hasNumbers ? "large" : "small"} ${columns.length <= 8 && rows.length <= 8 ? "roomy" : ""}`,
    make("b"),
  );
  /** @param {number} label @param {number} i */
  const labelled = (label, i) => make("b", "", hasNumbers || i % 4 === 0 ? `${label}` : "");
  grid.style.setProperty("--columns", `${Math.max(columns.length, 1)}`);
  grid.append(
    ...columns.map((column, i) => Object.assign(labelled(column, i), { className: "top" })),
  );
  rows.forEach((row, i) => {
    grid.append(labelled(table.shape === "flat" ? row * table.pitch : row, i));
    for (const column of columns) {
      const place = table.start + (row * table.pitch + column) * table.format.bytes;
      if (place >= table.end) break;
      const element = grid.appendChild(cellFor(place));
      const wrong = wrongAt({ table, place });
      if (wrong) element.dataset.expected = valueText(wrong.expected, 4);
      if (isShared(table.memory)) element.dataset.bank = `${bankOf(table.memory, place)}`;
      if (isShared(table.memory))
        element.style.setProperty(
          "--hue",
          `${(bankOf(table.memory, place) * 360 * 7) / recording.banks}`,
        );
    }
  });
  if (hasNumbers)
    grid.style.setProperty(
      "--width",
      `calc(${longestValue(block, table, [...cells.keys()])} * var(--digits) * 0.61 + 12px)`,
    );
  steerByKeys(grid, [...cells.values()], columns.length, table.memory.name);
  const sheet = make(
    "section",
    isShared(table.memory) ? "shared" : "",
    headingOf(table, cells.size * table.format.bytes >= table.end - table.start),
    grid,
  );
  for (const cell of block.moves
    .filter((move) => move.stray)
    .map((move) => cellsOf(actOf(move, 0))[0])) {
    const isBefore = cell.place < table.start;
    if (cell.table !== table || cells.has(cell.place)) continue;
    const outside = make(
      "p",
      "outside large",
      cellFor(cell.place),
      ` ${cellName(cell)} lies ${isBefore ? "before the start" : "beyond the end"}`,
    );
    grid.insertAdjacentElement(isBefore ? "beforebegin" : "afterend", outside);
  }
  sheets.set(table, cells);
  return sheet;
}

/** They stand in the order of their first use, unless large ones would push shared memory away.
 * @param {Block} block */
function drawSheets(block) {
  const isCrowded = tablesOf(block.launch).some(
    ({ memory }) => isShared(memory) && memory.bytes > 1024,
  );
  /** @param {Table} table */
  const firstUse = (table) => block.moves.findIndex((move) => move.memory === table.memory);
  /** @param {Table} table */
  const orderOf = (table) =>
    isCrowded && isShared(table.memory)
      ? -1
      : firstUse(table) >= 0
        ? firstUse(table)
        : block.moves.length;
  const tables = tablesOf(block.launch).filter(
    (table) =>
      firstUse(table) >= 0 || isShared(table.memory) || wrongOutputs.has(table.memory.address),
  );
  sheets.clear();
  byId("sheets").replaceChildren(
    ...tables.sort((a, b) => orderOf(a) - orderOf(b)).map((table) => drawSheet(block, table)),
  );
}

/** @param {Block} block @param {number} step */
function fillSheets(block, step) {
  for (const [table, cells] of sheets) {
    const valueAt = contentsOf(block, table, step);
    for (const [place, element] of cells) {
      const value = valueAt(place);
      const text =
        value !== undefined && element.parentElement?.classList.contains("large")
          ? valueText(value, 4)
          : "";
      if (element.textContent !== text) element.textContent = text;
      element.classList.toggle("unset", value === undefined);
    }
  }
}
