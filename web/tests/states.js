// What the page does when it has no answer, and behind a proxy.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, get } from "node:http";
import { it } from "node:test";

import { button, cell, enter, isInSight, reaches, says, serve } from "./browser.js";

export default function (visit) {
  it("shows bad input as text, and no verdict with it", async (test) => {
    const page = await visit(test, "position=4x7");
    await enter(page, "Position", "<img src=x>");
    await reaches(page, {}, "input");
    await says(page, "#status code", "<img src=x>");
    assert.doesNotMatch(await page.locator("#status").innerText(), /`/);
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
    const page = await visit(test, "position=4x7", {
      url: server.url,
      device: { viewport: { width: 700, height: 400 } },
    });
    assert.deepEqual(await server.stop(), [130, null]);
    await cell(page, "3,4").click();
    await says(page, "#status", "The server is gone");
    await says(page, ".verdict", /Not judged.*7,7,3,3/);
    await cell(page, "4,3").waitFor();
    await page.evaluate(() => scrollTo(0, 300));
    assert.ok(await isInSight(page.locator("#status")));
    server = await serve([], new URL(server.url).port);
    await says(page, ".verdict", /loses.*7,7,3,3/);
  });

  it("works under a proxy's path, and drops its verdict while no answer comes", async (test) => {
    const server = await serve(["--allow-host", "hub.example"]);
    const prefix = "/user/ada/proxy/8420/";
    let isHanging = false;
    const proxy = createServer((request, response) => {
      if (isHanging) return;
      if (!request.url.startsWith(prefix)) return response.writeHead(404).end();
      const headers = { ...request.headers, host: "hub.example" };
      const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      get(server.url + request.url.slice(prefix.length), { headers }, relay);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    test.after(() => {
      proxy.close().closeAllConnections();
      return server.stop();
    });
    const page = await visit(test, "position=4x7", { url: `http://127.0.0.1:${proxy.address().port}${prefix}` });
    await cell(page, "3,4").click();
    await reaches(page, { position: "7,7,3,3" });
    assert.equal(new URL(page.url()).pathname, prefix);
    isHanging = true;
    await cell(page, "3,1").click();
    await says(page, ".verdict", /Not judged7,7$/);
    await enter(page, "Position", "5x5");
    await says(page, ".verdict", /Not judged$/);
  });
}
