// The position and the game.

import assert from "node:assert/strict";
import { it } from "node:test";

import { PHONE, button, cell, enter, press, reaches, savedLines, savedPixels, says } from "./browser.js";

const cellsOf = (page, kind) =>
  page.locator(`.tile.${kind}`).evaluateAll((tiles) => tiles.map((t) => t.dataset.cell).sort());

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
    await button(page, "Undo").click();
    await reaches(page, { position: "5,3,2" });
    await page.goBack();
    await says(page, ".verdict", "wins, in 9 plies");
    assert.ok(await button(page, "Undo").isDisabled());
    assert.deepEqual((await savedLines(page)).slice(0, 2), ["move,result,outcome,plies,grundy", '2:4,"5,3,2",P,8,']);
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
    await enter(page, "Position", "7,1,1");
    await page.getByLabel("Values").selectOption("grundy");
    await says(page, ".verdict", "Grundy value 4");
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
    await enter(page, "Cell", "2,1,1");
    await says(page, ".verdict", /loses.*4,3/);
  });

  it("plays perfectly as either side, with no hints until they are asked for", async (test) => {
    const page = await visit(test, "view=play&position=3,3");
    assert.equal(await page.locator(".winning, .tile text").count(), 0);
    await cell(page, "2,3").hover();
    assert.doesNotMatch(await page.locator(".caption").innerText(), /win/);
    await cell(page, "1,3").click();
    await reaches(page, { position: "2,1", last: "2,2" });
    await cell(page, "1,2").click();
    await says(page, ".verdict", "You lose");
    assert.equal(await page.title(), "1 · Play · Chomp");
    await page.goBack();
    await reaches(page, { position: "2,1" });
    await button(page, "Undo").click();
    await reaches(page, { position: "3,3" });
    await page.getByLabel("First move").selectOption("computer");
    await enter(page, "Start from", "2,1");
    await says(page, ".verdict", "Your move");
    await page.getByLabel("Show hints").check();
    await page.locator(".winning").click();
    await says(page, ".verdict", "You win");
  });

  it("fits a phone in every view, and takes a tap", async (test) => {
    const page = await visit(test, "position=6x13", { device: PHONE });
    await cell(page, "2,2").tap();
    await reaches(page, { position: "13,1,1,1,1,1" });
    for (const tab of await page.locator("nav a").all()) {
      await tab.tap();
      await reaches(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    }
  });
}
