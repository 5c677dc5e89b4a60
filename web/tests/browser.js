// Starts the server and headless Chromium. $CHOMP and $CHROMIUM name the programs.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const CHOMP = process.env.CHOMP ?? fileURLToPath(new URL("../../target/debug/chomp", import.meta.url));
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export async function serve(args = [], port = 0) {
  const server = spawn(CHOMP, ["serve", "--quiet", "--port", port, ...args], { stdio: "pipe" });
  let said = "";
  server.stderr.on("data", (text) => (said += text));
  const ended = once(server, "exit");
  const failed = ended.then(() => assert.fail(`the server has ended: ${said}`));
  const [url] = await Promise.race([once(createInterface(server.stdout), "line"), failed]);
  return { url, pid: server.pid, stop: () => (server.kill("SIGINT"), ended) };
}

export function launch() {
  const found = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? found() });
}

/** A tab that fails its test on any script error, breach of the policy, or request to another host. */
export async function open(test, browser, url, device = DESKTOP) {
  const page = await browser.newPage(device);
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Waits until the address has these values, and the page has shown them. */
export async function reaches(page, query = {}, state = "ready") {
  await page.waitForURL((url) => Object.entries(query).every(([name, value]) => url.searchParams.get(name) === value));
  await page.waitForSelector(`body[data-state=${state}]:not([aria-busy])`);
}

export function says(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

export function cell(page, coordinates) {
  return page.locator(`[data-cell="${coordinates}"]`);
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

export async function enter(page, label, text) {
  const input = page.getByLabel(label, { exact: true });
  await input.fill(text);
  await input.press("Enter");
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export async function download(page, name) {
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFile(await saved.path());
}

export async function savedLines(page, name = "Save CSV") {
  return String(await download(page, name))
    .trimEnd()
    .split("\n");
}

/** How many pixels of the saved picture have this colour. */
export async function savedPixels(page, colour) {
  const count = async ([bytes, colour]) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const pixels = new Uint32Array(pen.getImageData(0, 0, image.width, image.height).data.buffer);
    const [wanted] = new Uint32Array(Uint8Array.of(...colour, 255).buffer);
    return pixels.filter((pixel) => pixel === wanted).length;
  };
  return page.evaluate(count, [(await download(page, "Save picture")).toString("base64"), colour]);
}
