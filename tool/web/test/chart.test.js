// @ts-check
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { legato, scratch, withPage } from "./harness.js";

/** @import { Page } from "./page.js" */

/** @param {string} name A synthetic input of the fuzzers. */
const seed = (name) => fileURLToPath(new URL(`../../../tests/fuzz/seeds/${name}`, import.meta.url));

/** @type {(page: Page, time: number) => Promise<void>} */
const seek = (page, time) => page.fill("#time", String(time));

/** @param {Page} page */
const timeOf = async (page) => Number(await page.value("#scrub"));

/**
 * The table's row for an object, if it has one.
 * @param {Page} page
 * @param {number} index
 */
async function rowOf(page, index) {
  const rows = await page.$$eval("#nearest tr", (all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));
  const cells = rows.find((row) => row[0] === String(index));
  return cells && { position: Number(cells[4]), length: Number(cells[5]) };
}

for (const mode of ["mania", "taiko"]) {
  test(`${mode}: each algorithm and time range shows the library's positions`, async () => {
    // Few enough objects for the table to hold all that are in sight. Each meets a change of speed.
    const timing = readFileSync(seed(`osu/${mode}.osu`), "utf8").split("[HitObjects]")[0];
    writeFileSync(join(scratch, "few.osu"), `${timing}[HitObjects]\n0,0,3250,128,0,5100:0\n0,0,4250,1,0\n0,0,5400,1,0\n`);
    legato("chart", "few.osu", "--time-range", "4000");
    await withPage("legato-chart.html", async (page) => {
      assert.equal(await page.value("#algorithm"), mode === "mania" ? "sequential" : "overlapping");
      for (const [algorithm, range] of [["constant", "4000"], ["sequential", "4000"], ["overlapping", "2500"]]) {
        await page.select("#algorithm", algorithm);
        await page.fill("#range", range);
        const csv = legato("chart", "few.osu", "--csv", "--algorithm", algorithm, "--time-range", range);
        for (const line of csv.trim().split("\n").slice(1)) {
          const [index, , , start, , displayStart, length, position] = line.split(",").map(Number);
          await seek(page, start - 500);
          const row = await rowOf(page, index);
          assert.ok(row && Math.abs(row.position - position) < 0.06 && Math.abs(row.length - length) < 0.06, line);
          if (displayStart < 1) continue;
          await seek(page, displayStart - 0.01);
          assert.equal(await rowOf(page, index), undefined, line);
          await seek(page, displayStart + 0.01);
          assert.equal((await rowOf(page, index))?.position, 1040, line);
        }
      }
    });
  });
}

test("a note is drawn at its position", async () => {
  writeFileSync(join(scratch, "one.osu"), "[General]\nMode:3\n[Difficulty]\nCircleSize:1\n[TimingPoints]\n0,9000\n[HitObjects]\n0,0,3000,1,0\n");
  legato("chart", "one.osu");
  await withPage("legato-chart.html", async (page) => {
    await seek(page, 2250);
    const height = await page.$eval("canvas#field", (canvas) => {
      const strip = canvas.getContext("2d")?.getImageData(canvas.width / 2, 0, 1, canvas.height).data ?? [];
      const blue = [...Array(canvas.height).keys()].filter((y) => strip[4 * y + 2] > strip[4 * y] + 100);
      return 1 - (blue[0] + blue.length / 2) / canvas.height;
    });
    assert.ok(Math.abs(height - (500 + 120) / (1000 + 120)) < 0.003, `at ${height} of the field's height`);
  });
});

test("it plays, reverses, steps and scrubs", async () => {
  legato("chart", seed("osu/mania.osu"));
  await withPage("legato-chart.html", async (page) => {
    /** @param {number} time */
    const reaches = (time) =>
      page.waitForFunction((t) => /** @type {HTMLInputElement} */ (document.getElementById("scrub")).valueAsNumber >= t, {}, time);
    await seek(page, 4000);
    const before = await page.picture("#field");
    await page.click("#play");
    await reaches(4100);
    await page.click("#play");
    const paused = await timeOf(page);
    await page.settle();
    assert.equal(await timeOf(page), paused);
    assert.notEqual(await page.picture("#field"), before);

    await page.select("#rate", "4");
    await page.click("#reverse");
    await page.waitForSelector("#reverse[aria-pressed=false]");
    assert.equal(await page.text("#clock"), "-0:01.000", "it stops at the beginning");
    await seek(page, 4000);
    assert.equal(await page.picture("#field"), before);

    await page.click("h1");
    await page.keyboard.down("Shift");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.up("Shift");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await page.text("#clock"), "0:04.983");
    assert.equal(await page.text("#multiplier"), "0.25×");
    await page.keyboard.press(" ");
    await reaches(5100);
    await page.keyboard.press(" ");

    await page.fill("#scrub", "9000");
    assert.equal(await page.text("#tempo"), "150");
    await page.click("#timeline", { offset: { x: 100, y: 50 } });
    assert.ok((await timeOf(page)) < 1000);
    for (const change of [() => page.select("#span", "5000"), () => page.click("#theme")]) {
      const plot = await page.picture("#timeline");
      await change();
      assert.notEqual(await page.picture("#timeline"), plot);
    }
  });
});

test("a replay's keys go down and are undone", async () => {
  legato("chart", seed("osu/mania.osu"), "--replay", seed("osr/mania.osr"));
  await withPage("legato-chart.html", async (page) => {
    assert.match((await page.$$eval(".warning", (all) => all.map((node) => node.textContent))).join(), /replay is of another map/);
    const counts = () => page.texts(".key span");
    await seek(page, 0);
    assert.deepEqual(await counts(), ["1", "0", "1", "0"]);
    assert.equal(await page.count(".key.held"), 0);
    await seek(page, -60);
    assert.ok((await page.count(".key.held")) > 0);
    await seek(page, -101);
    assert.deepEqual(await counts(), ["0", "0", "0", "0"]);
  });
});

/**
 * Types over a box's text, key by key.
 * @type {(page: Page, box: string, text: string) => Promise<void>}
 */
async function typeOver(page, box, text) {
  await page.click(box, { count: 3 });
  await page.keyboard.type(text);
}

/** A map of four minutes, with a note at 90.5 s. */
function longChart() {
  writeFileSync(join(scratch, "long.osu"), "[General]\nMode:3\n[TimingPoints]\n0,500\n[HitObjects]\n0,0,90500,1,0\n0,0,240000,1,0\n");
  legato("chart", "long.osu");
  return "legato-chart.html";
}

test("as many steps back as on return to the same instant", async () => {
  // The least bit before 400 ms the tempo differs, and the least bit after it the first note has left the table.
  const timing = "[TimingPoints]\n0,500\n400,250\n";
  writeFileSync(join(scratch, "step.osu"), `[General]\nMode:1\n${timing}[HitObjects]\n0,0,400,1,0\n0,0,9000,1,0\n`);
  legato("chart", "step.osu");
  await withPage("legato-chart.html", async (page) => {
    await seek(page, 400);
    const before = await page.text(".player");
    for (const key of /** @type {const} */ (["ArrowRight", "ArrowLeft"])) {
      for (let press = 0; press < 10; press++) await page.keyboard.press(key);
      assert.equal((await page.text(".player")) === before, key === "ArrowLeft");
    }
  });
});

test("a drag past the edge of a zoomed plot stops at that edge", () =>
  withPage(longChart(), async (page) => {
    await seek(page, 90_000);
    await page.select("#span", "5000");
    const plot = await page.$eval("#timeline", (node) => node.getBoundingClientRect().toJSON());
    await page.mouse.move(plot.left + 300, plot.top + 50);
    await page.mouse.down();
    for (const [x, time] of [[plot.right + 20, 92_500], [plot.left - 20, 87_500]]) {
      for (let wiggle = 0; wiggle < 5; wiggle++) await page.mouse.move(x + wiggle, plot.top + 50);
      assert.equal(await timeOf(page), time);
    }
    await page.mouse.up();
  }));

test("a box applies whole values, says what is wrong, and shows what is in use", () =>
  withPage(longChart(), async (page) => {
    await typeOver(page, "#time", "1:30\n");
    assert.equal(await page.text("#clock"), "1:30.000");
    await typeOver(page, "#range", "2500");
    assert.equal((await rowOf(page, 0))?.position, 333.3, "nothing applies on the way");
    await page.keyboard.press("Enter");
    assert.equal((await rowOf(page, 0))?.position, 200);

    for (const [box, text, notice, kept] of /** @type {const} */ ([
      ["#range", "2000000\n", /from 1 to 1000000 ms, so it is still 2500/, "2500"],
      ["#time", "1:75\n", /"1:75" is not a time/, "90000"],
      ["#time", "9:00\n", /runs from 0:00.000 to 4:02.000/, "242000"],
      ["#time", "1:30.001\n", /^$/, "90001"],
    ])) {
      await typeOver(page, box, text);
      assert.match(await page.text("#notice"), notice);
      assert.equal(await page.value(box), kept);
    }
    await typeOver(page, "#range", "7");
    await page.keyboard.press("Escape");
    assert.equal(await page.value("#range"), "2500");
  }));

test("after Back, the controls agree with the field", () =>
  withPage(longChart(), async (page) => {
    await typeOver(page, "#range", "2500\n");
    await page.select("#span", "5000");
    await page.goto("about:blank");
    await page.evaluate(() => history.back());
    await page.waitForSelector("#nearest td");
    await page.settle();
    const plot = await page.picture("#timeline");
    await page.select("#span", await page.value("#span"));
    assert.equal(await page.picture("#timeline"), plot);
    await seek(page, 90_000);
    assert.equal(Math.round((await rowOf(page, 0))?.position ?? 0), Math.round(500_000 / Number(await page.value("#range"))));
  }));

test("the shortcuts work after a menu, a box or a button", () =>
  withPage(longChart(), async (page) => {
    for (const use of [() => page.focus("#algorithm"), () => typeOver(page, "#range", "900\n"), () => page.click("#theme")]) {
      await seek(page, 1000);
      await use();
      await page.keyboard.press("ArrowLeft");
      assert.equal(await page.text("#clock"), "0:00.983");
      await use();
      await page.keyboard.press(" ");
      assert.equal(await page.text("#play"), "Pause");
      await page.keyboard.press(" ");
      assert.equal(await page.value("#algorithm"), "sequential");
    }
  }));

test("taiko's key counters are above the fold, and a phone can step a frame", async () => {
  legato("chart", seed("osu/taiko.osu"), "--replay", seed("osr/taiko_lazer.osr"));
  for (const viewport of [{ width: 1280, height: 800 }, { width: 390, height: 720 }]) {
    await withPage("legato-chart.html", async (page) => {
      assert.ok((await page.$eval("#keys", (keys) => keys.getBoundingClientRect().bottom)) <= viewport.height);
      await seek(page, 1000);
      for (const button of ["#step-on", "#step-on", "#step-back"]) await page.click(button);
      assert.equal(await page.text("#clock"), "0:01.017");
    }, { viewport });
  }
});

test("users' text stays text", async () => {
  const text = `=</script><script>alert("a")</script><img src=x onerror=alert('b')>{0}`;
  const file = `="'<img src=x>.osu`;
  const metadata = ["Title", "Artist", "Creator", "Version"].map((key) => `${key}:${text}\n`).join("");
  writeFileSync(join(scratch, file), `[General]\nMode:1\n[Metadata]\n${metadata}[HitObjects]\n<img src=x>\n`);
  legato("chart", file);
  await withPage("legato-chart.html", async (page) => {
    assert.equal(await page.text("h1"), `${text} - ${text} [${text}]`);
    assert.equal(await page.title(), await page.text("h1"));
    assert.deepEqual((await page.texts(".facts dd")).slice(0, 2), [file, text]);
    assert.equal(await page.count("img"), 0);
  });
});

test("odd maps and replays of either mode fit a phone", async () => {
  for (const [map, replay] of [["extremes", "taiko_lazer"], ["taiko", "taiko_lazer"], ["taiko", "mania"]]) {
    legato("chart", seed(`osu/${map}.osu`), "--replay", seed(`osr/${replay}.osr`));
    const check = async (/** @type {Page} */ page) => {
      await seek(page, 0);
      assert.equal(await page.text("#clock"), "0:00.000");
      assert.doesNotMatch(await page.text(".player"), /NaN|undefined/);
    };
    await withPage("legato-chart.html", check, { viewport: { width: 360, height: 740 } });
  }
});
