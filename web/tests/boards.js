// A position on its board.

import assert from "node:assert/strict";
import { it } from "node:test";

import {
  button,
  cell,
  cellsOf,
  doubleClick,
  download,
  enter,
  linesOf,
  middle,
  press,
  reaches,
  savedPixels,
  says,
  shownQuery,
} from "./browser.js";

async function drag(page, row, cells) {
  const [{ x, y, height }, { width }] = await Promise.all(
    [page.locator(`[data-row="${row}"]`), page.locator(".poison")].map((part) => part.boundingBox()),
  );
  await page.mouse.move(x + 8, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 8 + cells * width, y + height / 2, { steps: 3 });
  await page.mouse.up();
}

export default function (visit) {
  it("judges every move, bites, and goes back", async (test) => {
    const page = await visit(test, "position=5,4,2");
    await says(page, ".verdict", /wins, in 9 plies.*6x13 table/);
    assert.deepEqual(await cellsOf(page, "winning"), ["2,4", "3,1"]);
    assert.equal(await page.locator(".winning path").count(), 2);
    assert.equal(await page.locator("tbody tr").count(), 10);
    await cell(page, "2,2").hover();
    await says(page, ".caption", /eats 4 cells\. The other player then wins.*leaves 5,1,1/);
    assert.deepEqual(await cellsOf(page, "eaten"), ["2,2", "2,3", "2,4", "3,2"]);
    await cell(page, "1,1").click();
    await cell(page, "2,4").click();
    await reaches(page, { position: "5,3,2" });
    await says(page, ".verdict", "loses, in 8 plies");
    await page.getByRole("link", { name: "(3,2)" }).click();
    await reaches(page, { position: "5,3,1" });
    await page.goBack();
    await reaches(page, { position: "5,3,2" });
    await button(page, "Undo").click();
    await says(page, ".verdict", "wins, in 9 plies");
    assert.ok(await button(page, "Undo").isDisabled());
    const saved = await download(page, "Save CSV");
    assert.equal(saved.name, "chomp-position-5-4-2.csv");
    assert.deepEqual(linesOf(saved).slice(0, 2), ["move,result,outcome,plies,grundy", '2:4,"5,3,2",P,8,']);
    assert.ok((await savedPixels(page, [0x17, 0x8a, 0x55])) > 1000);
  });

  it("takes any notation, and rows that are dragged", async (test) => {
    const page = await visit(test, "");
    await enter(page, "Position", "cols:3,3,3,2,2");
    await says(page, ".verdict", /loses.*5,5,3/);
    await drag(page, 3, 3);
    await reaches(page, { position: "6,6,6" });
    await drag(page, 2, -4);
    await reaches(page, { position: "6,2,2" });
    await drag(page, 4, 0);
    await reaches(page, { position: "6,2,2,1" });
    await page.getByLabel("Position").fill("7,1,1");
    await page.getByLabel("Values").selectOption("grundy");
    await reaches(page, { values: "grundy" });
    await button(page, "Show").click();
    await says(page, ".verdict", /Grundy value 4.*7,1,1/);
  });

  it("makes no move that was not chosen", async (test) => {
    const page = await visit(test, "position=5,4,2");
    await doubleClick(page, await middle(cell(page, "3,1")), { position: "5,4" });
    assert.equal((await shownQuery(page)).position, "5,4");
    await doubleClick(page, await middle(page.getByRole("link", { name: "(2,4)" })), { position: "5,3" });
    assert.equal((await shownQuery(page)).position, "5,3");
    await cell(page, "2,3").click();
    await reaches(page, { position: "5,2" });
    await press(page, "Enter", "Space", "Space");
    assert.equal((await shownQuery(page)).position, "5,2");
    await press(page, "ArrowLeft", "Shift+ArrowUp");
    await reaches(page, { position: "5" });
    await press(page, "Shift+ArrowUp");
    assert.equal((await shownQuery(page)).position, "5");
  });

  it("works by keyboard alone", async (test) => {
    const page = await visit(test, "position=3x5");
    for (let stops = 0; stops < 20 && !(await page.locator(".board:focus").count()); stops++) await press(page, "Tab");
    await press(page, "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight");
    await says(page, ".caption", /\(3,4\) eats 2 cells\. ★/);
    for (const [key, position] of [
      ["Enter", "5,5,3"],
      ["Shift+ArrowLeft", "5,5,2"],
      ["Shift+ArrowDown", "5,5,2,1"],
      ["Shift+ArrowUp", "5,5,2"],
    ]) {
      await press(page, key);
      await reaches(page, { position });
    }
  });

  it("draws huge and infinite rows with breaks, and keeps their numbers exact", async (test) => {
    const page = await visit(test, "position=1e18,999999999999999901");
    assert.deepEqual(await cellsOf(page, "winning"), ["1,999999999999999903"]);
    await page.locator(".break").first().click();
    await cell(page, "2,15").waitFor();
    await cell(page, "1,999999999999999903").click();
    await reaches(page, { position: "999999999999999902,999999999999999901" });
    await enter(page, "Cell", "2, 9007199254740994");
    await reaches(page, { position: "999999999999999902,9007199254740993" });
    await enter(page, "Position", "infx3");
    await says(page, ".verdict", "cols:inf,inf,inf");
    await cell(page, "1,3").hover();
    await says(page, ".caption", /infinitely many cells\. ★/);
    await cell(page, "4,2").click();
    await reaches(page, { position: "cols:inf,3,3" });
  });

  it("gives the values of infinite rows, and says what is not known", async (test) => {
    const page = await visit(test, "position=inf,3,3&values=grundy");
    await says(page, ".verdict", "Grundy value ω+5");
    await page.goto(new URL("?position=inf,inf,inf,2", page.url()).href);
    await says(page, ".verdict", "there may be one more");
  });

  it("draws a box as slices, and bites through them", async (test) => {
    const page = await visit(test, "position=2x2x3");
    assert.equal(await page.locator(".heading").count(), 2);
    assert.deepEqual(await cellsOf(page, "winning"), ["2,2,3"]);
    await cell(page, "1,2,3").hover();
    assert.deepEqual(await cellsOf(page, "eaten"), ["1,2,3", "2,2,3"]);
    await cell(page, "2,2,1").click();
    await reaches(page, { position: "[[3,3],[3,0]]" });
    await drag(page, "2,1", 1);
    await reaches(page, { position: "[[4,3],[4,0]]" });
    await enter(page, "Cell", "2,3");
    assert.match(
      await page.getByLabel("Cell").evaluate((input) => input.validationMessage),
      /3 coordinates, like 1,2,3/,
    );
    await enter(page, "Cell", "2,1,1");
    await says(page, ".verdict", "loses");
    assert.equal(await page.locator(".heading").count(), 1);
    await cell(page, "1,2,2").click();
    await says(page, ".verdict", "1 winning move: (1,1,3)");
  });
}
