// One server and one browser serve all the views, since starting them takes longer than most tests.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe } from "node:test";

import boards from "./boards.js";
import { CHOMP, launch, open, reaches, serve } from "./browser.js";
import maps from "./maps.js";
import states from "./states.js";

describe("the page", () => {
  const folder = mkdtempSync(join(tmpdir(), "chomp-"));
  let server, browser;

  before(async () => {
    const table = join(folder, "6x13.chomp");
    execFileSync(CHOMP, ["generate", "6x13", "--values", "depth", "-o", table]);
    [server, browser] = await Promise.all([serve([table, "--time", "86400", "--threads", "1"]), launch()]);
  });

  after(async () => {
    await Promise.all([browser?.close(), server?.stop()]);
    rmSync(folder, { recursive: true });
  });

  async function visit(test, query, { device, url = server.url } = {}) {
    const page = await open(test, browser, `${url}?${query}`, device);
    await reaches(page);
    return page;
  }

  for (const suite of [boards, maps, states]) suite(visit);
});
