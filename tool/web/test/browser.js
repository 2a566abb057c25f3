// @ts-check
// Starts the installed Chromium or Firefox. LEGATO_BROWSER is its path, or its name on the PATH.
import { existsSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";
import puppeteer from "puppeteer-core";

/** @import { Browser, Page } from "puppeteer-core" */
/** @typedef {{reducedMotion?: "reduce", colorScheme?: "dark"}} Preferences */

const wanted = process.env.LEGATO_BROWSER || "chromium";
const folders = wanted === basename(wanted) ? (process.env.PATH ?? "").split(delimiter) : ["."];
const executablePath = folders.map((folder) => resolve(folder, wanted)).find(existsSync);
if (!executablePath) throw new Error(`there is no browser ${wanted}; install it, or set LEGATO_BROWSER`);

/** Allows for a machine that is busy with a build. In milliseconds. */
const patience = 120_000;

/** @type {Map<string, Promise<Browser>>} */
const running = new Map();

/** @type {(key: string, options: import("puppeteer-core").LaunchOptions) => Promise<Browser>} */
function launchOnce(key, options) {
  const browser = running.get(key) ?? puppeteer.launch({ executablePath, timeout: patience, ...options });
  running.set(key, browser);
  return browser;
}

/** @type {(preferences: Preferences) => Promise<Page>} */
async function chromiumTab({ reducedMotion, colorScheme }) {
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : []; // Chromium has none for root.
  const browser = await launchOnce("", { args: [...sandbox, "--disable-gpu", "--disable-component-update"] });
  const page = await browser.newPage();
  await page.emulateMediaFeatures([
    { name: "prefers-reduced-motion", value: reducedMotion ?? "no-preference" },
    { name: "prefers-color-scheme", value: colorScheme ?? "light" },
  ]);
  return page;
}

/**
 * Firefox takes these preferences only as it starts, so each set of them has its own process.
 * @type {(preferences: Preferences) => Promise<Page>}
 */
async function firefoxTab({ reducedMotion, colorScheme }) {
  const extraPrefsFirefox = {
    "ui.prefersReducedMotion": reducedMotion ? 1 : 0,
    "layout.css.prefers-color-scheme.content-override": colorScheme ? 0 : 1,
  };
  return (await launchOnce(JSON.stringify(extraPrefsFirefox), { browser: "firefox", extraPrefsFirefox })).newPage();
}

/** @param {Preferences} preferences */
export async function newTab(preferences) {
  const page = await (/firefox/i.test(basename(wanted)) ? firefoxTab : chromiumTab)(preferences);
  page.setDefaultTimeout(patience);
  return page;
}

export async function closeBrowsers() {
  for (const browser of running.values()) await (await browser).close();
}
