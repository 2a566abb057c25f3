// @ts-check
// Makes a report with the real program, and opens it in a headless browser.
// ctest sets LEGATO. Without it, this takes the release build.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { closeBrowsers, newTab } from "./browser.js";
import { withHelpers } from "./page.js";

const program = process.env.LEGATO ?? fileURLToPath(new URL("../../../build/release/bin/legato", import.meta.url));

/** A folder for inputs and reports, removed at the end. The program runs in it. */
export const scratch = mkdtempSync(join(tmpdir(), "legato-"));

after(async () => {
  await closeBrowsers();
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
 * @param {(page: import("./page.js").Page) => Promise<void>} use
 * @param {import("./browser.js").Preferences & {viewport?: import("puppeteer-core").Viewport}} options
 */
export async function withPage(name, use, { viewport = { width: 1280, height: 800 }, ...preferences } = {}) {
  const url = pathToFileURL(join(scratch, name)).href;
  const page = withHelpers(await newTab(preferences));
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => {
    if (["error", "warn"].includes(message.type())) faults.push(`console: ${message.text()}`);
  });
  page.on("pageerror", (error) => faults.push(`exception: ${String(error)}`));
  page.on("dialog", (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  page.on("request", (request) => {
    // A data URL holds its content. Firefox loads a font of its own controls that way.
    if (request.url().split("#")[0] !== url && !request.url().startsWith("data:")) faults.push(`request: ${request.url()}`);
  });
  try {
    await page.setViewport(viewport);
    await page.goto(url);
    await page.settle();
    assert.deepEqual(faults, []);
    await use(page);
    const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.ok(overflow <= 0, `the page is ${overflow} px wider than the window`);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}
