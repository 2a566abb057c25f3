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
    const [delay, bad] = await page.texts(".tile strong");
    assert.match(printed, new RegExp(`\n> .* ${delay} +${bad} `));
    const code = await page.text("#code");
    assert.ok(code.includes("legato::RenderClock") && printed.includes(code));
    assert.equal(await page.count(".timeline"), 6);
    await page.click("#copy");
    await page.waitForFunction(() => /Copied|Selected/.test(document.getElementById("copy")?.textContent ?? ""));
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

    assert.notEqual(await picture(page, 2), await picture(page, 0));
    await page.clickButton("newest snapshot");
    assert.equal(await picture(page, 2), await picture(page, 0));
    await page.click(".point.fixed circle");
    assert.equal(await page.text("#rows [aria-pressed=true]"), "fixed 100 ms");
    await page.select(".pane:last-child select", "legato, default, Hermite");
    assert.equal(await page.text("#focus-key"), "legato, default, Hermite");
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
  const line = "</script><img src=x onerror=alert(1)>";
  const trace = join(scratch, `${name}.txt`);
  writeFileSync(trace, `Reply from a: time=30ms\n${line}\nReply from a: time=40ms\n`);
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
