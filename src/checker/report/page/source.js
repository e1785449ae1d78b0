// Shows the source, with the current line marked.

/** @type {{file?: string, rows: Map<number, HTMLElement>}} */
const listing = { rows: new Map() };

/** A click on a line that has steps goes to the next of them. @param {string} file */
function drawSource(file) {
  listing.file = file;
  listing.rows.clear();
  for (const [line, text] of recording.sources.find((source) => source.file === file)?.lines ??
    []) {
    const follows = listing.rows.size === 0 || listing.rows.has(line - 1);
    const row = make(
      "div",
      follows ? "" : "gap",
      make("b", "", `${line}`),
      make("code", text.trim().startsWith("//") ? "comment" : "", text),
    );
    row.onclick = () => {
      const moves = view.block.moves.filter((move) => sameLine(move.line, { file, line }));
      const next = moves.find((move) => move.step > view.step) ?? moves[0];
      if (next) goTo(view.block, next.step);
    };
    listing.rows.set(line, row);
  }
  byId("file").textContent = file.split("/").slice(-3).join("/");
  byId("source").replaceChildren(
    ...(listing.rows.size > 0 ? listing.rows.values() : ["The file could not be read."]),
  );
}

/** @param {Line} near @param {Line | undefined} current @param {Line[]} faulty */
function showSource(near, current, faulty) {
  if (listing.file !== near.file) drawSource(near.file);
  /** @param {Line | undefined} line */
  const rowOf = (line) => (line?.file === near.file ? listing.rows.get(line.line) : undefined);
  mark("current", [rowOf(current)]);
  mark("faulty", faulty.map(rowOf));
  const row = rowOf(near);
  if (row) reveal(byId("source"), row);
}
