// Uses the replay as a learner would.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { checker, folder, open, root } from "./pages.js";

/** @typedef {import("playwright-core").Page} Page */

const program = join(folder, "kernels");
const file = join(folder, "replay.html");
const report = join(folder, "report.json");
checker("kernelcheck-cc", ["tests/page/kernels.cu", "-o", program]);

/** @param {string} name @param {import("playwright-core").BrowserContextOptions} [view] */
function replay(name, view, arch = "sm_90") {
  const options = `--arch ${arch} --replay '${file}' --json '${report}'`;
  for (const old of [file, report]) rmSync(old, { force: true });
  spawnSync(program, [name], { cwd: root, env: { KERNELCHECK_OPTIONS: options } });
  return open(pathToFileURL(file), view);
}

/** Judges a solution with one mistake put in. @param {string} name @param {string} right @param {string} wrong */
function judge(name, right, wrong, status = 3) {
  const solution = readFileSync(join(root, `src/exercises/solutions/${name}.cpp`), "utf8");
  assert.ok(solution.includes(right));
  const answer = join(folder, "my answer.cpp");
  const verdict = join(folder, "verdict.html");
  writeFileSync(answer, `\uFEFF${solution.replace(right, wrong).replaceAll("\n", "\r\n")}`);
  checker(
    "kernelcheck",
    ["-Isrc", "--replay", verdict, `src/exercises/judge/${name}.cpp`, answer],
    status,
  );
  assert.ok(statSync(verdict).size < 3e6);
  return open(pathToFileURL(verdict));
}

/** @param {Page} page @param {string} selector */
const textOf = (page, selector) => page.locator(selector).first().innerText();
/** @param {Page} page @param {string} selector */
const count = (page, selector) => page.locator(selector).count();
/** @param {Page} page @param {string} name */
const sheet = (page, name) =>
  page.locator("#sheets section", { has: page.locator("h2", { hasText: new RegExp(`^${name}`) }) });

test("a race is two arrows to one cell, and the source stays text", async () => {
  const page = await replay("race");
  assert.deepEqual(await page.locator("#arrows text").allTextContents(), [
    "thread (1, 0) reads",
    "thread (0, 1) writes",
  ]);
  assert.equal(await textOf(page, ".party.target"), "tile[1][0]");
  assert.equal(await textOf(page, "#sheets .target"), "104");
  assert.equal(await sheet(page, "tile").locator(".cell").count(), 20);
  assert.match(await textOf(page, "#source .current"), /= tile\[threadIdx.x\]/);
  assert.match(await textOf(page, "#source"), /<\/script><img src=x/);
  assert.equal(await count(page, "img"), 0);
});

test("an access out of bounds lies outside its array", async () => {
  assert.match(
    await textOf(await replay("beyond"), ".outside:has(.target)"),
    /in\[32000\] lies beyond the end/,
  );
  assert.match(
    await textOf(await replay("overrun"), ".outside:has(.target)"),
    /row\[6\] lies beyond the end/,
  );
  assert.match(
    await textOf(await replay("underrun"), ".outside:has(.target)"),
    /in\[-2\] lies before the start/,
  );
});

test("a large run keeps the block of its finding, and says what it left out", async () => {
  const page = await replay("unset");
  assert.equal(await textOf(page, "#block :checked"), "700");
  assert.equal(await sheet(page, "fresh").locator(".target.unset").count(), 1);
  const left = 1000 - (await count(page, "#block option"));
  assert.match(await textOf(page, "#scope"), new RegExp(` ${left} of this launch's 1000 blocks`));
});

test("a block that is too long is cut short", async () => {
  const page = await replay("long");
  assert.ok(statSync(file).size < 3e6);
  assert.match(await textOf(page, "#scope"), /only its start/);
});

test("a copy that is not awaited is on its way", async () => {
  const page = await replay("pending");
  assert.equal(await count(page, "#sheets .pending"), 8);
  assert.match(
    (await page.locator("#arrows").textContent()) ?? "",
    /thread 7 copies: still on its way/,
  );
});

test("the threads that miss a barrier are marked", async () => {
  const page = await replay("barrier");
  assert.deepEqual(await page.locator(".absent").allInnerTexts(), ["6", "7"]);
});

for (const arch of ["sm_90", "gfx942"]) {
  test(`passes and sectors are those that the checker counts for ${arch}`, async () => {
    const page = await replay("costs", {}, arch);
    /** @type {{line: number, space: string, access: string, cost: number}[]} */
    const counts = JSON.parse(readFileSync(report, "utf8")).counts;
    const drawn = [];
    for (const step of ["1", "2", "4", "5"]) {
      await page.fill("#step", step);
      const line = await textOf(page, "#source .current b");
      for (const cost of await page.locator("#costs details").all()) {
        const space = (await cost.locator(".passes").count()) > 0 ? "shared" : "global";
        const access = /reads/.test(await cost.locator("summary").innerText()) ? "load" : "store";
        drawn.push(`${line} ${space} ${access} ${await cost.locator(".piece:has(.used)").count()}`);
      }
    }
    assert.equal(counts.length, 7);
    assert.deepEqual(
      drawn.sort(),
      counts.map((c) => `${c.line} ${c.space} ${c.access} ${c.cost}`).sort(),
    );
  });
}

test("dynamic shared memory is shown in its parts, at a pitch that can be changed", async () => {
  const page = await replay("carved");
  await page.getByLabel("On to a barrier").click();
  const [halves, counts] = await sheet(page, "memory").all();
  assert.equal(
    (await halves.locator(".cell").allInnerTexts()).join(),
    "50,50.5,51,51.5,,,52,52.5,53,53.5,,",
  );
  assert.equal((await counts.locator(".cell").allInnerTexts()).join(), "-1,-2,-3,-4,-1,-2,-3,-4");
  assert.equal(await halves.getByLabel("pitch").inputValue(), "6");
  await halves.getByLabel("pitch").fill("3");
  await page.keyboard.press("Enter");
  assert.equal(await halves.locator(".top").count(), 3);
});

test("a value is followed through shuffles, blocks and launches", async () => {
  const page = await replay("launches");
  await page.selectOption("#launch", { index: 1 });
  await sheet(page, "out").locator(".cell").first().click();
  assert.deepEqual(await page.locator("#trace summary").allInnerTexts(), [
    "out[32] = 132",
    "in[31] = 133",
    "132, by a shuffle",
  ]);
  await page.locator("#trace summary", { hasText: "132, by a shuffle" }).click();
  await page.locator("#trace summary", { hasText: "in[30] = 132" }).waitFor();
  await page.getByRole("button", { name: /thread 1 of block 1 in launch 1/ }).click();
  assert.equal(await textOf(page, "#launch :checked"), "1: swap_pairs");
});

test("the first scene of the most merit is shown", async () => {
  assert.equal(await textOf(await replay("scenes"), "#title small"), "<b>scene 2");
});

test("a run with no launch says so", async () => {
  assert.match(await textOf(await replay("nothing"), "#scope"), /nothing to play/);
});

test("it works by keyboard alone, in the dark, at a tablet's width", async () => {
  const page = await replay("carved", {
    viewport: { width: 768, height: 1024 },
    colorScheme: "dark",
  });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.equal(
    await page.evaluate(() => getComputedStyle(document.body).backgroundColor),
    "rgb(20, 24, 29)",
  );
  await page.keyboard.press("Shift+ArrowRight");
  assert.match(await textOf(page, "#story"), /all 8 threads wait at the barrier/);
  await page.keyboard.press("ArrowLeft");
  assert.match(await textOf(page, "#source .current"), /counts\[/);
  while ((await count(page, ".shared .grid:focus")) === 0) await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  assert.match(
    await textOf(page, "#pointed"),
    /^memory\[1\] = 50.5 .*bank 2.*written by thread \(1, 0\).*read by 8 threads/,
  );
  await page.keyboard.press("Enter");
  assert.match(await textOf(page, "#trace"), /in\[1\] = 101\s+It is an input/);
  await page.keyboard.press("Space");
  await page.locator("#story", { hasText: "Step 4 of 4" }).waitFor();
});

test("a wrong answer opens at its first wrong output, with the way back", async () => {
  const page = await judge("05_tiled_transpose", "tile[x * side + y]", "tile[y * side + x]");
  const output = /^✗ out\[(\d+)\] should be ([\d.]+)\.$/.exec(await textOf(page, "#trace p"));
  assert.ok(output);
  assert.equal(
    await sheet(page, "out").locator(".traced").getAttribute("data-expected"),
    output[2],
  );
  assert.equal(await count(page, "#sheets .traced"), 3);
  assert.equal(
    await sheet(page, "in").locator(".traced").innerText(),
    await sheet(page, "out").locator(".traced").innerText(),
  );
  assert.doesNotMatch(await textOf(page, "#source"), /[\r\uFEFF]/);
});

test("an answer over budget shows that input, though it is the course's longest", async () => {
  const page = await judge("20_attention", "pitch(depth | 1)", "pitch(depth)");
  assert.match(await textOf(page, "#title"), /depth = 64, side = 32/);
  assert.doesNotMatch(await textOf(page, "#scope"), /only its start/);
  assert.match(await textOf(page, "#costs .costly"), /32 passes, where 1 could do/);
});
