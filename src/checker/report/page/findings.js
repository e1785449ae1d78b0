// Finds each finding's accesses in the recording, and tells the findings and the wrong outputs.

/** @param {Finding} finding @param {Block} block @param {number} thread */
const names = (finding, block, thread) =>
  finding.message.includes(`thread (${coordinatesOf(thread, block.launch.block).join(", ")})`);

/** The other access of a race, or the copy that is not awaited. @param {Finding} finding @param {Act} act */
function rivalOf(finding, act) {
  const { block, phase, memory } = act.move;
  const blocks = memory && isShared(memory) ? [block] : block.launch.blocks;
  const moves = blocks
    .flatMap((own) => own.moves)
    .filter((move) => finding.lines.some((line) => sameLine(line, move.line)));
  const before = cellsOf(act)
    .flatMap((cell) => actsOn(moves, cell))
    .filter((other) => other.time < act.time);
  if (finding.drawing === "copy") return latestOf(before.filter((other) => stores(other.move)));
  const rivals = before.filter(
    ({ move, thread }) =>
      (stores(move) || stores(act.move)) &&
      (move.block !== block || (thread !== act.thread && move.phase === phase)),
  );
  return latestOf(rivals.filter(({ thread }) => names(finding, block, thread))) ?? latestOf(rivals);
}

/** None if its block is not recorded so far. @param {Finding} finding @returns {Scene[]} */
function sceneOf(finding) {
  const { witness, drawing } = finding;
  const block = launches
    .find(({ number }) => number === witness?.launch)
    ?.blocks.find(({ number }) => number === witness?.block);
  if (!witness || !block) return [];
  const own = actsBy(block.moves, witness.thread).filter((act) => act.time <= witness.time);
  const act = own
    .filter(({ time, move }) => time === witness.time && (drawing !== "overrun" || move.stray))
    .at(-1);
  const scene = { finding, block, thread: witness.thread, acts: [] };
  if (drawing === "barrier" && act) return [{ ...scene, step: act.move.step }];
  if (drawing === "thread" || !act?.move.memory) {
    const last =
      own.filter(({ move }) => sameLine(move.line, finding)).at(-1) ??
      own.filter(({ time }) => time < witness.time).at(-1);
    return block.cutShort ? [] : [{ ...scene, step: last?.move.step ?? 0 }];
  }
  const rival = drawing === "race" || drawing === "copy" ? rivalOf(finding, act) : undefined;
  const step = Math.max(act.move.step, rival?.move.block === block ? rival.move.step : 0);
  return [{ ...scene, step, acts: rival ? [rival, act] : [act] }];
}

const scenes = recording.findings.flatMap(sceneOf);

/** The first wrong output, in the last launch that has its array. */
function firstWrongCell() {
  for (const [address, { offsets }] of wrongOutputs) {
    const launch = launches
      .filter(({ memories }) => memories.some((memory) => memory.address === address))
      .at(-1);
    if (launch) return { launch, cell: cellAt(launch, address, [...offsets.keys()][0]) };
  }
  return undefined;
}

/** Both accesses of a race, in the order that this run gave them. @param {Act[]} acts */
function drawRace([first, second]) {
  const sameBlock = first.move.block === second.move.block;
  /** @param {Act} act */
  const party = ({ move, thread }) =>
    make(
      "span",
      "party",
      `${threadName(move.block, thread)}${sameBlock ? "" : ` of ${blockName(move.block)}`} ${verbOfOne(move.deed)} at line ${move.line.line}`,
    );
  const moral = sameBlock ? "No barrier lies between the two" : "Nothing orders two blocks";
  return make(
    "div",
    "race",
    make(
      "p",
      "",
      party(first),
      " ⟶ ",
      make("span", "party target", cellName(cellsOf(second)[0])),
      " ⟵ ",
      party(second),
    ),
    make(
      "p",
      "",
      `${moral}, so either may come first. In this run it was ${threadName(first.move.block, first.thread)}.`,
    ),
  );
}

/** @param {Finding} finding @param {number} number */
function drawFinding(finding, number) {
  const scene = scenes.find((own) => own.finding === finding);
  const details = make(
    "details",
    "finding",
    make("summary", "", `✗ Line ${finding.line}: ${finding.kind}`),
    scene && finding.drawing === "race" && scene.acts.length === 2
      ? drawRace(scene.acts)
      : make("pre", "", finding.message),
    make(
      "p",
      "",
      finding.remedy ? `Remedy: ${finding.remedy}. ` : "",
      scene ? button("Show it", () => showScene(scene)) : "The recording has no step for it.",
    ),
  );
  details.open = number === 0;
  return details;
}

function drawFindings() {
  const wrong = [...wrongOutputs.values()].reduce((sum, { offsets }) => sum + offsets.size, 0);
  const notice = make(
    "p",
    "finding",
    make("strong", "", `✗ ${counted(wrong, "wrong output")}. `),
    "Each is marked, with the value that was expected. Click one to see where it came from. ",
  );
  byId("findings").replaceChildren(...recording.findings.map(drawFinding), wrong > 0 ? notice : "");
}

/** Marks the finding's cells and threads, and gives its arrows. @param {Scene | undefined} scene @returns {Arrow[]} */
function markScene(scene) {
  const { drawing } = scene?.finding ?? {};
  const acts = scene?.acts ?? [];
  const waiting = new Set(scene?.block.steps[scene.step][0]?.threads);
  const target = elementsOf(acts.slice(-1))[0];
  mark("target", [target]);
  mark("garbage", drawing === "unset" ? [target] : []);
  mark("pending", drawing === "copy" && acts.length === 2 ? elementsOf(actsOf(acts[0].move)) : []);
  mark(
    "absent",
    drawing === "barrier" ? threadElements.filter((_, thread) => !waiting.has(thread)) : [],
  );
  // A finding from a run in another order has no thread in this one.
  mark(
    "culprit",
    scene && names(scene.finding, scene.block, scene.thread) ? [threadElements[scene.thread]] : [],
  );
  return acts
    .filter(({ move }) => move.block === scene?.block)
    .map((act) => {
      const isCopy = drawing === "copy" && act !== acts.at(-1);
      const deed = isCopy
        ? "copies: still on its way"
        : verbOfOne(act.move.deed) + (drawing === "unset" ? " what has no value" : "");
      const label = `${threadName(act.move.block, act.thread)} ${deed}`;
      return {
        from: threadElements[act.thread],
        to: target,
        kind: `fault ${isCopy ? "late" : ""}`,
        label,
      };
    });
}
