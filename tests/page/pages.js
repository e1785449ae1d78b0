// Makes replays with the checker, and opens them in Chromium.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "replay "));

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--disable-gpu", "--disable-background-networking", "--disable-component-update"],
});

/** @type {string[]} */
const complaints = [];

afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(complaints, []);
});

/** @param {"kernelcheck" | "kernelcheck-cc"} command @param {string[]} words @param {number} status */
export function checker(command, words, status = 0) {
  const outcome = spawnSync("bash", [`src/checker/driver/${command}`, ...words], { cwd: root });
  assert.equal(outcome.status, status, `${outcome.stdout}${outcome.stderr}`);
}

/** An error in the page, or a request to another host, fails the tests.
 * @param {URL} address @param {import("playwright-core").BrowserContextOptions} options */
export async function open(address, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
  page.on("pageerror", (error) => complaints.push(`${address}: ${error.stack}`));
  page.on(
    "request",
    (request) => new URL(request.url()).host === address.host || complaints.push(request.url()),
  );
  await page.goto(address.href);
  return page;
}
