// The maps, and the list of tables.

import assert from "node:assert/strict";
import { it } from "node:test";

import { button, enter, press, reaches, savedLines, savedPixels, says } from "./browser.js";

/** The middle of the ring that these keys move the cursor to. */
async function walk(page, keys, caption) {
  await press(page, "Tab");
  await page.locator(".map").focus();
  await press(page, ...keys);
  await says(page, ".caption", caption);
  return middle(page.locator(".map .ring"));
}

async function middle(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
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
    await page.mouse.click(...place);
    await reaches(page, { position: "4x7" });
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

  it("searches the periods of three rows", async (test) => {
    const page = await visit(test, "view=sheet&last=500");
    const listed = () => page.locator("td:first-child").allInnerTexts();
    assert.deepEqual(await listed(), ["120", "400", "402", "422", "424"]);
    await page.getByLabel("Find r").fill("3");
    await says(page, "tr", "3ends5");
    await page.getByLabel("Find r").fill("400..423");
    await page.getByLabel("Period").selectOption("2");
    assert.deepEqual(await listed(), ["400", "422"]);
    assert.equal((await savedLines(page, "Save table"))[1], "400,2,566,236 234");
    await page.getByRole("link", { name: "sheet" }).first().click();
    await reaches(page, { r: "400" });
    await page.getByRole("link", { name: "400" }).click();
    await reaches(page, { position: "802,566,400" });
  });

  it("maps the periods of tails, and opens a position over one", async (test) => {
    const page = await visit(test, "view=tails&board=4x6");
    const lines = await savedLines(page);
    assert.equal(lines.length, 1 + 28);
    assert.ok(lines.includes("3 2,1,7,3") && lines.includes("3 1,0,,"));
    await page.getByLabel("Find tail").fill("3,2");
    assert.deepEqual(await page.locator("td").allInnerTexts(), ["3,2", "1", "7", "3"]);
    const keys = [...times(3, "ArrowRight"), ...times(2, "ArrowDown")];
    await page.mouse.click(...(await walk(page, keys, "3,2 has period 1 from q = 7")));
    await reaches(page, { position: "10,7,3,2" });
    await says(page, ".verdict", "loses");
  });

  it("lists the open tables", async (test) => {
    const page = await visit(test, "view=tables");
    await says(page, "tr", /6x13.*depth27,132/);
    await page.getByRole("link", { name: "openings", exact: true }).click();
    await says(page, "tr", "6x13(4,12) (5,9)");
  });
}
