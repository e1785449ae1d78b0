// Reads the book that `make book` has built.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { open, root } from "./pages.js";

const book = join(root, "build-make/book");

// A browser lets the search load its index only from a server.
const server = createServer((request, response) => {
  const file = join(book, new URL(request.url ?? "", "http://book").pathname);
  response.writeHead(
    existsSync(file) ? 200 : 404,
    file.endsWith(".js") ? { "Content-Type": "text/javascript" } : {},
  );
  response.end(existsSync(file) ? readFileSync(file) : "");
})
  .listen(0, "127.0.0.1")
  .unref();
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
const site = `http://127.0.0.1:${port}/`;

test("the book has highlighted code, a next page, and a search", async () => {
  const page = await open(new URL("tutorial.html", site));
  assert.ok((await page.locator(".highlight .k").count()) > 20);
  await page.locator(".md-footer__link--next").click();
  assert.match(await page.locator("h1").innerText(), /Part two/);
  await page.waitForLoadState("networkidle");
  await page.locator(".md-search__input").pressSequentially("roofline");
  await page
    .locator(".md-search-result__item", { hasText: "Several results for each thread" })
    .waitFor();
});

/** What each replay's first step must tell, for its caption to be true. */
const stories = {
  naive: /read in and write out/,
  race: /read tile and write out/,
  barrier: /wait at the barrier/,
  tile: /read tile and write out/,
  unpadded: /reads tile in 32 passes/,
  padded: /reads tile in 1 pass/,
  swizzled: /reads tile in 1 pass/,
  multiply: /read tiles/,
  tree: /8 of 16 threads read partial/,
  shuffles: /take a value from another lane/,
  scan: /7 of 8 threads read sums/,
  two_buffers: /write buffers/,
  bitonic: /read held/,
};

test("each embedded replay opens at the step that its caption speaks of", async () => {
  const seen = new Set();
  for (const name of readdirSync(book).filter((own) => own.endsWith(".html"))) {
    const text = readFileSync(join(book, name), "utf8");
    if (!text.includes("<iframe")) continue;
    const page = await open(new URL(name, site));
    for (const details of await page.locator("details.replay").all()) {
      if ((await details.getAttribute("open")) === null) await details.locator("summary").click();
      const frame = details.locator("iframe");
      await frame.scrollIntoViewIfNeeded();
      const title = (await frame.getAttribute("title"))?.replace("Replay: ", "");
      const story = Object.entries(stories).find(([own]) => own === title)?.[1];
      await frame.contentFrame().locator("#story small").waitFor();
      const told = await frame.contentFrame().locator("#story, #costs").allInnerTexts();
      assert.ok(story, `${title} has no story here`);
      assert.match(told.join(), story);
      seen.add(title);
    }
  }
  assert.equal(seen.size, Object.keys(stories).length);
});
