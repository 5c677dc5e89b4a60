// The lists of moves, periods and tables, and the files that hold them.

import assert from "node:assert/strict";
import { it } from "node:test";

import { button, download, enter, isInSight, linesOf, reaches, savedLines, says } from "./browser.js";

const listed = (page) => page.locator("td:first-child").allInnerTexts();

export default function (visit) {
  it("saves every move, or says how many", async (test) => {
    const page = await visit(test, "position=3x1000");
    await says(page, ".side h2", "2,500 of 2,999");
    const lines = await savedLines(page);
    assert.equal(new Set(lines).size, 1 + 2999);
    assert.ok(lines.includes('1:2,"1,1,1",N,,'));
    await says(page, ".side h2", "2,999, best first");
    await enter(page, "Position", "400x2");
    await button(page, "List all").click();
    await says(page, ".side h2", "799, best first");
    assert.ok((await savedLines(page)).includes('100:2,"2^99,1^301",N,,'));
    await enter(page, "Position", "inf,5");
    await says(page, ".side h2", "2,500 of infinitely many");
    const { name } = await download(page, "Save CSV (only 2,500 moves)");
    assert.equal(name, "chomp-position-inf-5-only-2-500-moves.csv");
  });

  it("searches the periods of three rows", async (test) => {
    const page = await visit(test, "view=sheet&last=1500");
    assert.deepEqual((await listed(page)).slice(0, 5), ["120", "400", "402", "422", "424"]);
    for (const text of ["1,234", "r=1234", " r = 1 234"]) {
      await page.getByLabel("Find r").fill(text);
      await reaches(page, { find: text });
      assert.deepEqual(await listed(page), ["1234"]);
    }
    await page.getByLabel("Find r").fill("6541");
    await says(page, ".list", "past this board, whose third rows go up to 1,500");
    await page.getByLabel("Find r").fill("400..423");
    await page.getByLabel("Period", { exact: true }).selectOption("2");
    await page.getByRole("link", { name: "sheet" }).first().click();
    await reaches(page, { r: "400", period: "2" });
    await page.reload();
    await reaches(page);
    assert.deepEqual(await listed(page), ["400", "422"]);
    const saved = await download(page, "Save table");
    assert.equal(saved.name, "chomp-periods-3x1500-period-2-find-400-to-423.csv");
    assert.equal(linesOf(saved)[1], "400,2,566,236 234");
    await page.getByRole("link", { name: "400" }).click();
    await reaches(page, { position: "802,566,400" });
  });

  it("lists every row of a long table when any period is chosen", async (test) => {
    const page = await visit(test, "view=sheet&last=100001");
    await says(page, ".side h2", /Periods \d,\d{3} of 100,002/);
    await page.getByLabel("Period", { exact: true }).selectOption("any");
    await says(page, ".side h2", "100,002 of 100,002");
  });

  it("searches tails, and shows each new list from its start", async (test) => {
    const page = await visit(test, "view=tails&board=4x12&period=any");
    await page.locator(".list").evaluate(async (list) => {
      list.scrollTop = 300;
      await new Promise((done) => list.addEventListener("scroll", done));
    });
    await page.getByLabel("Period", { exact: true }).selectOption("0");
    await reaches(page, { period: "0" });
    assert.ok(await isInSight(page.locator("td").first()));
    await page.getByLabel("Find tail").fill("(3, 2)");
    await says(page, ".list", "Nothing of this period matches");
    await page.getByLabel("Period", { exact: true }).selectOption("any");
    await reaches(page, { period: "any" });
    assert.deepEqual(await page.locator("td").allInnerTexts(), ["3,2", "1", "7", "3"]);
    await page.getByLabel("Find tail").fill("44,28");
    await says(page, ".list", "past this board");
  });

  it("lists the open tables", async (test) => {
    const page = await visit(test, "view=tables");
    await says(page, "tr", /6x13.*depth27,132/);
    await page.getByRole("link", { name: "openings", exact: true }).click();
    await says(page, "tr", "6x13(4,12) (5,9)");
  });
}
