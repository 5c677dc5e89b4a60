// What the page does when it has no answer, and its two themes.

import assert from "node:assert/strict";
import { it } from "node:test";

import { DESKTOP, button, cell, enter, reaches, says, serve } from "./browser.js";

export default function (visit) {
  it("shows bad input as text, and no verdict with it", async (test) => {
    const page = await visit(test, "position=4x7");
    await enter(page, "Position", "<img src=x>");
    await reaches(page, {}, "input");
    await says(page, "#status", "<img src=x>");
    assert.equal(await page.locator("main img, #status img, .tile, tbody tr").count(), 0);
  });

  it("draws a position that is not covered, and lets it be bitten", async (test) => {
    const page = await visit(test, "position=4x7");
    await enter(page, "Position", "40x41");
    await reaches(page, {}, "uncovered");
    await says(page, ".verdict", "Not judged");
    assert.equal(await page.locator(".winning, tbody tr").count(), 0);
    await cell(page, "3,1").click();
    await reaches(page, { position: "41,41" });
  });

  it("shows that it is working, and stops", async (test) => {
    const page = await visit(test, "position=4x7");
    await enter(page, "Position", "3x5000000");
    await says(page, ".verdict", /Not judged.*5000000/);
    await says(page, "#status", "Working");
    await button(page, "Stop").click();
    await reaches(page, {}, "stopped");
  });

  it("says that the server is gone, and goes on when it is back", async (test) => {
    let server = await serve();
    test.after(() => server.stop());
    const page = await visit(test, "position=4x7", { url: server.url });
    assert.deepEqual(await server.stop(), [130, null]);
    await cell(page, "3,4").click();
    await says(page, "#status", "The server is gone");
    server = await serve([], new URL(server.url).port);
    await says(page, ".verdict", /loses.*7,7,3,3/);
  });

  it("follows the system's theme until the user chooses", async (test) => {
    const page = await visit(test, "view=openings&board=4x7", { device: { ...DESKTOP, colorScheme: "dark" } });
    const red = () => page.locator("canvas").evaluate((map) => map.getContext("2d").getImageData(0, 0, 1, 1).data[0]);
    assert.ok((await red()) < 50);
    await button(page, "Switch between light and dark").click();
    assert.equal(await red(), 255);
    await page.reload();
    await reaches(page);
    assert.equal(await red(), 255);
  });
}
