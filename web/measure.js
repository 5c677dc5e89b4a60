// Measures the explorer for docs/performance.md, on Linux: CHOMP=target/release/chomp node web/measure.js 10x42.chomp

import { readFileSync } from "node:fs";
import { Agent, get } from "node:http";

import { DESKTOP, cell, launch, reaches, serve } from "./tests/browser.js";

const [ROWS, COLS, CLICKS, CLIENTS] = [10, 42, 100, 64];
const SECONDS = Number(process.env.SECONDS_OF_LOAD ?? 60);

let seed = 1;
const random = (most) => 1 + ((seed = (seed * 48271) % (2 ** 31 - 1)) % most);

function spread(times) {
  const at = (share) => times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1].toFixed(1);
  return `median ${at(0.5)} ms, 95% within ${at(0.95)} ms, worst ${at(1)} ms`;
}

/** Runs in the page: the time from the next click to the end of the frame that shows its answer. */
function timeNextClick() {
  window.timed = new Promise((done) => {
    const clicked = ({ timeStamp }) => {
      const observer = new MutationObserver(() => {
        if (document.body.ariaBusy) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
      });
      observer.observe(document.body, { attributeFilter: ["aria-busy"] });
    };
    addEventListener("click", clicked, { once: true, capture: true });
  });
}

/** Each click is on the whole board, and leaves most of it. */
async function clicks({ url }) {
  const browser = await launch();
  const [page, times] = [await browser.newPage(DESKTOP), []];
  await page.goto(`${url}?position=${ROWS}x${COLS}`);
  while (times.length < CLICKS) {
    await reaches(page, { position: `${ROWS}x${COLS}` });
    const target = cell(page, `${ROWS + 1 - random(ROWS / 2)},${COLS + 1 - random(COLS / 2)}`);
    await target.hover();
    await page.evaluate(timeNextClick);
    await page.waitForTimeout(100 + random(17));
    await page.mouse.down();
    await page.mouse.up();
    times.push(await page.evaluate(() => window.timed));
    await page.waitForURL(/position=\d+,/);
    await page.goBack();
  }
  await browser.close();
  console.log(`${CLICKS} clicks: ${spread(times)}`);
}

async function load({ url, pid }) {
  const [agent, times, memory, end] = [new Agent({ keepAlive: true }), [], [], Date.now() + 1000 * SECONDS];
  const allocated = () => readFileSync(`/proc/${pid}/status`, "utf8").match(/RssAnon:\s*(\d+)/)[1] / 1024;
  const sampler = setInterval(() => memory.push(allocated().toFixed(1)), 5000);
  let errors = 0;
  const client = async () => {
    while (Date.now() < end) {
      const position = Array.from({ length: ROWS }, () => random(COLS)).sort((a, b) => b - a);
      const began = performance.now();
      const status = await new Promise((done) => {
        const read = (response) => response.resume().on("close", () => done(response.complete && response.statusCode));
        get(`${url}api/probe?position=${position}`, { agent }, read).on("error", done);
      });
      times.push(performance.now() - began);
      if (status !== 200) errors++;
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  clearInterval(sampler);
  agent.destroy();
  console.log(
    `${CLIENTS} clients: ${Math.round(times.length / SECONDS)} probes a second, ${errors} errors; ${spread(times)}`,
  );
  console.log(`allocated MiB, every 5 s: ${memory.join(" ")}`);
}

const server = await serve([process.argv[2]]);
try {
  await clicks(server);
  await load(server);
} finally {
  await server.stop();
}
