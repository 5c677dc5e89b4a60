// A phone and a dark system, which Playwright can emulate in Chromium alone.

import assert from "node:assert/strict";
import { it } from "node:test";

import {
  DESKTOP,
  PHONE,
  button,
  cell,
  enter,
  eventually,
  isInSight,
  middle,
  reaches,
  says,
  shownQuery,
} from "./browser.js";

/** Moves each finger from its first place to its second. */
async function swipe(page, ...fingers) {
  const device = await page.context().newCDPSession(page);
  const touch = (type, touchPoints) => device.send("Input.dispatchTouchEvent", { type, touchPoints });
  const places = (share) =>
    fingers.map(([[x, y], [toX, toY]], id) => ({ id, x: x + share * (toX - x), y: y + share * (toY - y) }));
  await touch("touchStart", places(0));
  for (const share of [0.25, 0.5, 0.75, 1]) await touch("touchMove", places(share));
  await touch("touchEnd", []);
}

export default function (visit) {
  it("fits a phone in every view, and takes a tap and a pinch", async (test) => {
    const page = await visit(test, "position=6x13", { device: PHONE });
    await cell(page, "2,2").tap();
    await reaches(page, { position: "13,1,1,1,1,1" });
    for (const tab of await page.locator("nav a").all()) {
      await tab.tap();
      await reaches(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    }
    await page.getByRole("link", { name: "Tails" }).tap();
    await reaches(page, { view: "tails" });
    const [x, y] = await middle(page.locator(".map"));
    await swipe(
      page,
      [
        [x - 20, y],
        [x - 90, y],
      ],
      [
        [x + 20, y],
        [x + 90, y],
      ],
    );
    await page.locator(".zoomed").waitFor();
  });

  it("scrolls under a finger, and changes only a row that was tapped", async (test) => {
    const page = await visit(test, "position=5,4,2", { device: PHONE });
    const handle = (row) => page.locator(`[data-row="${row}"]`);
    await handle(3).tap();
    const [left, top] = await middle(handle(3));
    const { width } = await cell(page, "1,1").boundingBox();
    await swipe(page, [
      [left, top],
      [left + width, top],
    ]);
    await reaches(page, { position: "5,4,3" });
    await handle(4).tap();
    await reaches(page, { position: "5,4,3,1" });
    for (const row of [2, 5]) {
      const before = await page.evaluate(() => scrollY);
      const [x, y] = await middle(handle(row));
      await swipe(page, [
        [x, y],
        [x - 50, y - 100],
      ]);
      await eventually(() => page.evaluate((before) => scrollY > before, before));
      assert.equal((await shownQuery(page)).position, "5,4,3,1");
    }
  });

  it("keeps the answer in sight on a phone", async (test) => {
    const page = await visit(test, "position=2x42", { device: PHONE });
    assert.ok(await isInSight(page.locator(".winning")));
    await enter(page, "Position", "1e18,999999999999999900,120");
    await says(page, ".verdict", "999999999999999900,120");
    await reaches(page);
    assert.ok(await page.locator(".verdict p").evaluate((text) => text.scrollHeight <= text.clientHeight));
    await enter(page, "Position", "4x3x3");
    await cell(page, "4,3,3").tap();
    await says(page, ".verdict", "[3,3,2]]");
    assert.ok(await page.evaluate(() => scrollY > 300));
    assert.ok(await isInSight(page.locator(".verdict h2")));
    const isWhole = (cells) =>
      cells.every((text) => text.scrollWidth <= text.clientWidth && /]]$/.test(text.innerText));
    assert.ok(await page.locator("td:last-child").evaluateAll(isWhole));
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
