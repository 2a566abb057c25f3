// @ts-check
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { legato, scratch, withPage } from "./harness.js";

/** @import { Page } from "./page.js" */

const printed = legato("lab", "--entities", "10", "--out", "lab.html");
const paused = /** @type {const} */ ({ reducedMotion: "reduce" });

/**
 * What one pane of the replay shows.
 * @param {Page} page
 * @param {number} pane
 */
const picture = (page, pane) => page.picture(".stage", pane);

test("the page shows the figures and the code that were printed, and says that they are synthetic", () =>
  withPage("lab.html", async (page) => {
    assert.match(await page.text("#inputs"), /^6 synthetic networks · runner \(synthetic motion\)/);
    const [lag, glitches, wobble, stray] = await page.texts(".tile strong");
    assert.match(printed, new RegExp(`\n> .* ${lag} +${glitches} +${wobble} +${stray}\n`));
    const code = await page.text("#code");
    assert.ok(code.includes("legato::RenderClock") && printed.includes(code));
    assert.equal(await page.count(".timeline"), 6);
    await page.click("#copy");
    await page.waitForFunction(() => /Copied|Selected/.test(document.getElementById("copy")?.textContent ?? ""));
    await page.waitForFunction(() => document.getElementById("copy")?.textContent === "Copy");
  }, paused));

test("every figure in the table is rounded as the terminal rounds it, and one policy is advised in both", () =>
  withPage("lab.html", async (page) => {
    const lines = printed.split("\n").map((line) => line.replace(/ +/g, " "));
    for (const row of await page.texts("#rows tr")) {
      const [label, ...cells] = row.split(/\s*\t\s*/);
      const start = label.includes("advised") ? `> ${label.replace(/\s*advised/, "")}` : ` ${label.trim()}`;
      for (const part of [cells.slice(0, 4), cells.slice(4, 8)]) {
        assert.ok(lines.some((line) => line.startsWith(`${start} ${part.join(" ")}`)), row);
      }
    }
  }, paused));

test("the replay plays, pauses, seeks and zooms", () =>
  withPage("lab.html", async (page) => {
    const start = await page.value("#seek");
    await page.waitForFunction((value) => document.querySelector("input")?.value !== value, {}, start);
    await page.click("#play");
    const stopped = await picture(page, 2);
    await page.settle();
    assert.equal(await picture(page, 2), stopped);

    await page.fill("#seek", "700");
    const sought = await picture(page, 2);
    assert.notEqual(sought, stopped);
    await page.click("#follow");
    assert.notEqual(await picture(page, 2), sought);
  }));

test("a slower speed plays fewer frames", () =>
  withPage("lab.html", async (page) => {
    const runFrames = await page.takeFrames();
    await page.fill("#seek", "0");
    await page.select("#speed", "0.25");
    await page.click("#play");
    await runFrames(60);
    assert.ok(Math.abs(Number(await page.value("#seek")) - 15) <= 2);
  }, paused));

test("a network and a policy can be picked", () =>
  withPage("lab.html", async (page) => {
    const headline = await page.text("#headline");
    await page.clickButton("synthetic-wired");
    assert.notEqual(await page.text("#headline"), headline);
    assert.deepEqual(await page.texts(".timeline h3"), ["synthetic-wired"]);
    await page.hover(".timeline svg");
    assert.match(await page.text(".timeline output"), /packet .* ms · delay .* ms/);

    assert.equal(await page.text("#table-title"), "Every policy, on synthetic-wired");

    assert.notEqual(await picture(page, 2), await picture(page, 0));
    await page.clickButton("as in Source");
    assert.equal(await picture(page, 2), await picture(page, 0));
    await page.click(".point.newest path");
    assert.equal(await page.text("#rows [aria-pressed=true]"), "newest snapshot");
    await page.select(".pane:last-child select", "legato, default, Hermite");
    assert.equal(await page.text("#focus-key"), "legato, default, Hermite");

    await page.reload();
    assert.deepEqual(await page.texts(".timeline h3"), ["synthetic-wired"]);
    assert.equal(await page.text("#focus-key"), "legato, default, Hermite");
  }, paused));

/**
 * Makes a page of a minute on one network, with an entity that keeps moving.
 * @param {string} name
 * @param {(ms: number) => number} delay Of the probe sent at a time.
 * @param {string[]} flags
 */
function pageOf(name, delay, ...flags) {
  const rows = Array.from({ length: 3001 }, (_, i) => `${20 * i},${delay(20 * i)}`);
  writeFileSync(join(scratch, `${name}.csv`), ["send_ms,delay_ms", ...rows, ""].join("\n"));
  writeFileSync(join(scratch, "line.csv"), "t_ms,x,y\n0,0,0\n100000,400,300\n");
  legato("lab", `${name}.csv`, "--motion", "line.csv", "--entities", "1", "--out", `${name}.html`, ...flags);
  return `${name}.html`;
}

// One stall of 1.5 s, from 0:40.
const stalling = pageOf("stall", (ms) => 20 + (ms >= 40_000 && ms < 41_500 ? 41_500 - ms : 0));

/** @param {Page} page */
const replayedSecond = async (page) => Number((await page.text("#clock")).split(":")[1]);

/**
 * How many pixels of a pane have a colour of the theme.
 * @param {Page} page
 * @param {number} pane
 * @param {string} name
 */
const pixelsOf = (page, pane, name) =>
  page.$$eval(".stage", (all, place, colour) => {
    const canvas = /** @type {HTMLCanvasElement} */ (all[place]);
    canvas.style.color = `var(--${colour})`;
    const wanted = (getComputedStyle(canvas).color.match(/\d+/g) ?? []).map(Number);
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy?.drawImage(canvas, 0, 0);
    const data = copy?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    let count = 0;
    for (let i = 0; i < data.length; i += 4) count += Number(wanted.every((part, k) => data[i + k] === part));
    return count;
  }, pane, name);

test("the worst stall is marked with its height and replayed, and the entity stays in sight, in red", () =>
  withPage(stalling, async (page) => {
    assert.deepEqual((await page.texts(".peak")).slice(0, 1), ["1500 ms"]);
    assert.ok(Math.abs((await replayedSecond(page)) - 39) < 0.3);
    await page.select(".pane:last-child select", "legato, smoothness 13 (default)");
    assert.equal(await pixelsOf(page, 2, "red"), 0);
    await page.fill("#seek", String(Number(await page.value("#seek")) + 140));
    for (const pane of [0, 2]) assert.ok((await pixelsOf(page, pane, "red")) > 100);
  }, paused));

test("a click on the timeline plays that moment, and so does the keyboard", () =>
  withPage(stalling, async (page) => {
    await page.takeFrames();
    await page.click(".timeline svg");
    assert.equal(await page.text("#play"), "Pause");
    assert.ok(Math.abs((await replayedSecond(page)) - 28) < 2);

    await page.focus("#copy");
    await page.keyboard.press("Tab");
    for (const key of /** @type {const} */ (["Home", "PageUp", "PageUp", "PageUp", "PageUp", "ArrowRight"])) {
      await page.keyboard.press(key);
    }
    assert.match(await page.text(".timeline output"), /^0:10.2 · packet 0.0 ms · delay/);
    await page.keyboard.press("Enter");
    assert.equal(await page.text("#clock"), "0:09.2");
  }, paused));

test("on a phone, a tap gives the timeline's values, and the scrubber and each menu fit with a pane", () =>
  withPage(stalling, async (page) => {
    await page.tap(".timeline svg");
    assert.match(await page.text(".timeline output"), /packet .* ms · delay .* ms/);
    await page.clickButton("Watch");
    const fits = await page.evaluate(() => {
      document.querySelector(".pane")?.scrollIntoView({ block: "end" });
      const boxes = ["#seek", ".stage"].map((part) => document.querySelector(part)?.getBoundingClientRect());
      const pen = document.createElement("canvas").getContext("2d");
      const menu = /** @type {HTMLSelectElement} */ (document.querySelector(".pane select"));
      if (pen) pen.font = `600 14px ${getComputedStyle(menu).fontFamily}`;
      const widest = Math.max(...[...menu.options].map(({ text }) => pen?.measureText(text).width ?? Infinity));
      return [boxes.every((box) => box && box.top >= 0 && box.bottom <= innerHeight), widest + 30 <= menu.clientWidth];
    });
    assert.deepEqual(fits, [true, true]);
  }, { ...paused, viewport: { width: 360, height: 568, hasTouch: true } }));

test("a calm network claims no stall, and a pane counts every frame", () =>
  withPage(pageOf("calm", () => 20, "--fps", "240"), async (page) => {
    assert.match(await page.text("#replay-about"), /never stalls/);
    assert.match(await page.text(".pane p"), /0 of 28\d\d frames glitch/);
  }, paused));

test("being later does not look like being sooner", () =>
  withPage("lab.html", async (page) => {
    const colours = await page.$eval("#headline em", (node) =>
      ["sooner", "later"].map((when) => getComputedStyle(Object.assign(node, { className: when })).color));
    assert.notEqual(colours[0], colours[1]);
  }, paused));

test("it follows the theme, and fits a phone", () =>
  withPage("lab.html", async (page) => {
    const dark = await picture(page, 1);
    await page.click("#theme");
    assert.notEqual(await picture(page, 1), dark);
    await page.setViewport({ width: 340, height: 700 });
    await page.waitForFunction(() => Number(document.querySelector("#tradeoff svg")?.getAttribute("width")) < 340);
  }, { ...paused, colorScheme: "dark" }));

test("names and the contents of files stay text, and no path is given away", () => {
  const name = `=<!--<script>"'<img src=x onerror=alert(1)>`;
  // The reader warns of the first, and takes the second, with its "error", for a lost probe.
  const line = "</script><img src=x onload=alert(1)>";
  const loss = "</script><img src=x onerror=alert(1)>";
  const trace = join(scratch, `${name}.txt`);
  writeFileSync(trace, `Reply from a: time=30ms\n${line}\n${loss}\nReply from a: time=40ms\n`);
  writeFileSync(join(scratch, `${name}.csv`), "t_ms,x,y\n0,0,0\n1000,0,0\n");
  legato("lab", trace, "--motion", `${name}.csv`, "--entities", "1", "--out", "odd.html");
  assert.ok(!readFileSync(join(scratch, "odd.html"), "utf8").includes(scratch));

  return withPage("odd.html", async (page) => {
    assert.equal(await page.title(), `${name} · legato lab`);
    assert.ok((await page.text("#inputs")).startsWith(`${name} · ${name} · `));
    assert.ok((await page.text("#warnings")).includes(line));
    assert.equal(await page.count("img"), 0);
  }, { viewport: { width: 340, height: 700 } });
});
