// Starts the server and a headless browser. $CHOMP, $CHROMIUM and $FIREFOX name the programs.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { chromium, firefox } from "playwright-core";

export const CHOMP = process.env.CHOMP ?? fileURLToPath(new URL("../../target/debug/chomp", import.meta.url));
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const PATIENCE_MS = 20_000;
/** The folder where each Firefox saves files. */
const folders = new WeakMap();

export async function serve(args = [], port = 0) {
  const server = spawn(CHOMP, ["serve", "--quiet", "--port", port, ...args], { stdio: "pipe" });
  let said = "";
  server.stderr.on("data", (text) => (said += text));
  const ended = once(server, "exit");
  const failed = ended.then(() => assert.fail(`the server has ended: ${said}`));
  const [url] = await Promise.race([once(createInterface(server.stdout), "line"), failed]);
  return { url, pid: server.pid, stop: () => (server.kill("SIGINT"), ended) };
}

/** Firefox would otherwise look for updates, block lists and a captive portal. */
const OFFLINE = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "extensions.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

function find(program) {
  return execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
}

export async function launch(name = "chromium", downloadsPath = undefined) {
  if (name === "chromium") {
    const executablePath = process.env.CHROMIUM ?? find("chromium");
    return chromium.launch({ executablePath, args: ["--disable-background-networking"] });
  }
  // This channel speaks WebDriver BiDi to a stock Firefox, where the default needs a patched one.
  // Playwright 1.66 sends it a command that Firefox 153 lacks, hence the version in package.json.
  const executablePath = process.env.FIREFOX ?? find("firefox-esr");
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath,
    downloadsPath,
    // The panel of downloads would take the focus from the page.
    firefoxUserPrefs: { ...OFFLINE, "browser.download.alwaysOpenPanel": false },
  });
  folders.set(browser, downloadsPath);
  return browser;
}

/** Opens `url`, and fails the test on any script error, breach of the policy, or request to another host. */
export async function open(test, page, url) {
  const faults = [];
  const listeners = Object.entries({
    pageerror: (error) => faults.push(error),
    console: (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
    request: (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
  });
  // The last test's page must not be heard from, nor its pointer rest on this one.
  await page.goto("about:blank");
  await page.mouse.move(0, 0);
  page.setDefaultTimeout(PATIENCE_MS);
  for (const [event, listener] of listeners) page.on(event, listener);
  test.after(() => {
    for (const [event, listener] of listeners) page.off(event, listener);
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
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

export function cellsOf(page, kind) {
  return page.locator(`.tile.${kind}`).evaluateAll((tiles) => tiles.map((tile) => tile.dataset.cell).sort());
}

export async function middle(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Whether the middle of an element is in the window, with nothing over it. */
export function isInSight(locator) {
  return locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

/** The second click may come before or after the page has shown what the first led to, so this gives both. */
export async function doubleClick(page, place, first) {
  await page.mouse.dblclick(...place);
  await reaches(page, first);
  await page.evaluate((place) => {
    const click = new MouseEvent("click", { detail: 2, bubbles: true, cancelable: true });
    document.elementFromPoint(...place).dispatchEvent(click);
  }, place);
}

/** The page's own idea of its address, which the browser's follows a moment later. */
export async function shownQuery(page) {
  return Object.fromEntries(new URLSearchParams(await page.locator("nav [aria-current]").getAttribute("href")));
}

export async function enter(page, label, text) {
  const input = page.getByLabel(label, { exact: true });
  await input.fill(text);
  await input.press("Enter");
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Waits until `find` gives something. */
export async function eventually(find) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const found = await find();
    if (found) return found;
    assert.ok(Date.now() < deadline, `never true: ${find}`);
    await sleep(20);
  }
}

/** The name and the bytes of the file that the button of this name saves. */
export async function download(page, name) {
  const folder = folders.get(page.context().browser());
  if (!folder) {
    const [saved] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
    return { name: saved.suggestedFilename(), bytes: await readFile(await saved.path()) };
  }
  // Playwright hears of no download in Firefox, which leaves the file empty until it is whole.
  await button(page, name).click();
  const file = await eventually(async () => {
    const [file, partial] = await readdir(folder);
    return file && !partial && !file.endsWith(".part") && (await stat(join(folder, file))).size > 0 && file;
  });
  const bytes = await readFile(join(folder, file));
  await rm(join(folder, file));
  return { name: file, bytes };
}

export function linesOf({ bytes }) {
  return String(bytes).trimEnd().split("\n");
}

export async function savedLines(page, name = "Save CSV") {
  return linesOf(await download(page, name));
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
  return page.evaluate(count, [(await download(page, "Save picture")).bytes.toString("base64"), colour]);
}
