// @ts-check
// Makes a report with the real program, and opens it in headless Chromium.
// ctest sets LEGATO and CHROMIUM. Without them, this takes the release build and the `chromium` on the PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const program = process.env.LEGATO ?? fileURLToPath(new URL("../../../build/release/bin/legato", import.meta.url));
const executablePath =
  process.env.CHROMIUM ?? process.env.PATH?.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath });

/** A folder for inputs and reports, removed at the end. The program runs in it. */
export const scratch = mkdtempSync(join(tmpdir(), "legato-"));

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/**
 * Runs the program, and gives its standard output. Throws if it fails.
 * @param {string[]} args
 */
export function legato(...args) {
  return execFileSync(program, args, { cwd: scratch, encoding: "utf8", stdio: "pipe" });
}

/**
 * Opens a report and hands it to `use`. Fails if the page logs an error, throws, opens a dialog, asks for anything
 * beyond its own file, or ends up wider than the window.
 * @param {string} name A file in `scratch`.
 * @param {(page: import("playwright-core").Page) => Promise<void>} use
 * @param {import("playwright-core").BrowserContextOptions} options Such as `viewport` and `colorScheme`.
 */
export async function withPage(name, use, options = {}) {
  const url = pathToFileURL(join(scratch, name)).href;
  const page = await browser.newPage({ offline: true, ...options });
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) faults.push(`console: ${message.text()}`);
  });
  page.on("pageerror", (error) => faults.push(`exception: ${error.message}`));
  page.on("dialog", (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  page.on("request", (request) => {
    if (request.url() !== url) faults.push(`request: ${request.url()}`);
  });
  try {
    await page.goto(url);
    assert.deepEqual(faults, []);
    await use(page);
    const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.ok(overflow <= 0, `the page is ${overflow} px wider than the window`);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}
