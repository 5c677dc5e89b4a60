// The maps, and their gestures.

import assert from "node:assert/strict";
import { it } from "node:test";

import {
  button,
  doubleClick,
  download,
  enter,
  linesOf,
  middle,
  press,
  reaches,
  savedLines,
  savedPixels,
  says,
  shownQuery,
} from "./browser.js";

/** The middle of the ring that these keys move the cursor to. */
async function walk(page, keys, caption) {
  await button(page, "Zoom out").focus();
  await press(page, "Shift+Tab", ...keys);
  await says(page, ".caption", caption);
  return middle(page.locator(".map .ring"));
}

const times = (count, key) => Array(count).fill(key);

export default function (visit) {
  it("maps the openings, and opens a board", async (test) => {
    const page = await visit(test, "view=openings&board=8x10");
    assert.deepEqual(await page.locator("td").allInnerTexts(), ["8x10", "(4,9) (5,6)"]);
    const lines = await savedLines(page);
    assert.deepEqual([lines.length, lines[0], lines[80]], [81, "rows,cols,openings", "8,10,4:9 5:6"]);
    assert.ok((await savedPixels(page, [0xcf, 0x54, 0x20])) > 1000);
    const place = await walk(page, [...times(3, "ArrowDown"), ...times(6, "ArrowRight")], /4x7 has 1 .*\(3,4\)/);
    await doubleClick(page, place, { position: "4x7" });
    assert.equal((await shownQuery(page)).position, "4x7");
    await page.goBack();
    await enter(page, "Within the board", "3x30");
    await reaches(page, { board: "3x30" });
    await walk(page, times(4, "ArrowRight"), /3x5 has 1 .*\(3,4\)/);
    await press(page, "Enter");
    await reaches(page, { position: "3x5" });
    await page.goBack();
    await enter(page, "Within the board", "3x3x3");
    await reaches(page, { board: "3x3x3" });
    await walk(page, [...times(8, "ArrowDown"), ...times(2, "ArrowRight")], /3x3x3 has 1 .*\(2,2,2\)/);
  });

  it("pans and zooms a sheet, and slides r", async (test) => {
    const page = await visit(test, "view=sheet&r=119&last=500");
    await page.getByLabel("Slide r").press("ArrowRight");
    await reaches(page, { r: "120" });
    const lines = await savedLines(page);
    assert.deepEqual([lines[0], ...lines.slice(51, 53)], ["p,q,r", "242,170,120", "241,171,120"]);
    const [x, y] = await walk(page, times(50, "ArrowRight"), "242,170,120");
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, -500);
    await page.locator(".zoomed").waitFor();
    await page.mouse.down();
    await page.mouse.move(x - 150, y + 20, { steps: 3 });
    await page.mouse.up();
    await page.mouse.click(x - 150, y + 20);
    await reaches(page, { position: "242,170,120" });
    await says(page, ".verdict", "loses");
    await page.goBack();
    await button(page, "Fit").click();
    await page.locator(".map:not(.zoomed)").waitFor();
  });

  it("zooms where there is something to see, and keeps the zoom", async (test) => {
    const page = await visit(test, "view=sheet&r=6541&last=3");
    const whole = await download(page, "Save CSV");
    for (let clicks = 0; clicks < 5; clicks++) await button(page, "Zoom in").click();
    await button(page, /^Save CSV \([1-9]\d* of/).waitFor();
    const { zoom } = await shownQuery(page);
    await page.locator(".map").click({ position: { x: 5, y: 5 } });
    await press(page, "ArrowRight");
    await says(page, ".caption", "is a P-position");
    assert.equal((await shownQuery(page)).zoom, zoom);

    await button(page, "Period's start").click();
    await says(page, ".caption", /^\d+,9250,6541 is/);
    await reaches(page, await shownQuery(page));
    await page.reload();
    const part = await download(page, /^Save CSV \(/);
    assert.match(part.name, /^chomp-sheet-6541-zoom-.*-of-.*csv$/);
    assert.ok(linesOf(part).length < 100 && linesOf(part).some((line) => line.endsWith(",9250,6541")));
    assert.ok(whole.name === "chomp-sheet-6541.csv" && linesOf(whole).length > 2700);
  });

  it("maps the periods of tails, and opens a position over one", async (test) => {
    const page = await visit(test, "view=tails&board=4x6");
    const lines = await savedLines(page);
    assert.equal(lines.length, 1 + 28);
    assert.ok(lines.includes("3 2,1,7,3") && lines.includes("3 1,0,,"));
    const keys = [...times(3, "ArrowRight"), ...times(2, "ArrowDown")];
    await page.mouse.click(...(await walk(page, keys, "3,2 has period 1 from q = 7")));
    await reaches(page, { position: "10,7,3,2" });
    await says(page, ".verdict", "loses");
    await page.goBack();
    await enter(page, "Rows × third row", "5x3");
    await page.getByLabel("Periods over the tails of 5 rows, to a third row of 3").waitFor();
  });
}
