// For each browser, one server and a few tabs serve all the views, since starting them takes longer than most tests.
// $BROWSERS may name just one of them.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe } from "node:test";

import boards from "./boards.js";
import { CHOMP, DESKTOP, launch, open, reaches, serve } from "./browser.js";
import emulated from "./emulated.js";
import games from "./games.js";
import lists from "./lists.js";
import maps from "./maps.js";
import states from "./states.js";

function describeIn(name) {
  const folder = mkdtempSync(join(tmpdir(), "chomp-"));
  let server;
  let browser;
  const tabs = new Map();

  before(async () => {
    const table = join(folder, "6x13.chomp");
    const downloads = join(folder, "downloads");
    mkdirSync(downloads);
    execFileSync(CHOMP, ["generate", "6x13", "--values", "depth", "-o", table]);
    server = await serve([table, "--time", "86400", "--threads", "1"]);
    browser = await launch(name, downloads);
  });

  after(async () => {
    await Promise.all([browser?.close(), server?.stop()]);
    rmSync(folder, { recursive: true });
  });

  async function visit(test, query, { device = DESKTOP, url = server.url, state } = {}) {
    if (!tabs.has(device)) tabs.set(device, await browser.newPage(device));
    const page = tabs.get(device);
    await open(test, page, `${url}?${query}`);
    await reaches(page, {}, state);
    return page;
  }

  for (const suite of [boards, games, maps, lists, states]) suite(visit);
  if (name === "chromium") emulated(visit);
}

describe("the page", { concurrency: true }, () => {
  for (const name of (process.env.BROWSERS ?? "chromium firefox").split(" ")) {
    describe(`in ${name}`, { concurrency: false }, () => describeIn(name));
  }
});
