// Games against the computer, and Undo.

import assert from "node:assert/strict";
import { it } from "node:test";

import { button, cell, download, reaches, says, shownQuery } from "./browser.js";

export default function (visit) {
  it("plays perfectly as either side, with no hints until they are asked for", async (test) => {
    const page = await visit(test, "view=play&position=3,3");
    assert.equal(await page.locator(".winning, .tile text").count(), 0);
    await cell(page, "2,3").hover();
    assert.doesNotMatch(await page.locator(".caption").innerText(), /win/);
    await cell(page, "1,3").click();
    await reaches(page, { position: "2,1", last: "2,2" });
    await cell(page, "1,2").click();
    await says(page, ".verdict", "You lose");
    await says(page, ".caption", "The game is over");
    await reaches(page, { position: "1" });
    assert.equal(await page.title(), "1 · Play · Chomp");
    await page.goBack();
    await reaches(page, { position: "2,1" });
    await page.getByLabel("Start from").fill("2,1");
    await page.getByLabel("First move").selectOption("computer");
    await page.getByLabel("Show hints").check();
    await button(page, "Undo").click();
    await reaches(page, { position: "3,3", hints: "on" });
    await button(page, "New game").click();
    await reaches(page, { start: "2,1", turn: null });
    assert.ok(await button(page, "Undo").isDisabled());
    await page.locator(".winning").click();
    await says(page, ".verdict", "You win");
  });

  it("keeps a game through a reload and an analysis", async (test) => {
    const page = await visit(test, "view=play&position=5,5,3&turn=computer");
    await reaches(page, { turn: null, first: "computer" });
    const { position } = await shownQuery(page);
    // Within one turn of the page's loop, so that the computer cannot have replied.
    const refusal = await page.getByLabel("Cell").evaluate((input) => {
      for (const text of ["1,5", "1,2"]) {
        input.value = text;
        input.form.requestSubmit();
      }
      return input.validationMessage;
    });
    assert.match(refusal, /Wait/);
    await reaches(page, { turn: "computer" });
    await reaches(page, { turn: null });
    await button(page, "Bite").click();
    await says(page, ".verdict", "You lose");
    await reaches(page, { position: "1" });
    await page.reload();
    await says(page, ".verdict", "You lose");
    assert.equal(await page.getByLabel("First move").inputValue(), "computer");
    for (const [name, view] of [
      ["Analyse", null],
      ["Play", "play"],
    ]) {
      await page.getByRole("link", { name, exact: true }).click();
      await button(page, "Undo").click();
      await button(page, "Undo").click();
      await reaches(page, { view, position });
    }
  });

  it("plays a box down to its first slice", async (test) => {
    const page = await visit(test, "view=play&position=2x2x3&hints=on");
    await cell(page, "2,1,1").click();
    await says(page, ".verdict", "The computer bit (1,2,3)");
    assert.equal((await download(page, "Save picture")).name, "chomp-play-[[3-2]-[0-0]]-hints.png");
    await cell(page, "1,2,1").click();
    await says(page, ".verdict", /You lose.*The computer bit \(1,1,2\)/);
  });

  it("refuses at the start a game that it could not finish", async (test) => {
    const page = await visit(test, "view=play&position=30x30", { state: "uncovered" });
    await says(page, "#status", "could not answer a bite at (30,30)");
    await cell(page, "2,2").click();
    assert.equal((await shownQuery(page)).position, "30x30");
  });

  it("undoes more moves than a browser's history holds, however fast they come", async (test) => {
    const page = await visit(test, "position=2x1");
    await page.evaluate(async () => {
      const input = document.querySelector("input.wide");
      for (let length = 2; length <= 250; length++) {
        input.value = `${length},1`;
        input.form.requestSubmit();
      }
    });
    await reaches(page, { position: "250,1" });
    await button(page, "Undo").evaluate((undo) => {
      for (let steps = 0; steps < 248; steps++) undo.click();
    });
    await reaches(page, { position: "2,1" });
  });
}
