// @ts-check
// What the tests do to a page, beyond Puppeteer's own calls.

/** @typedef {ReturnType<typeof withHelpers>} Page */

/** @param {import("puppeteer-core").Page} page */
export function withHelpers(page) {
  /** The visible text of each match. @param {string} selector */
  const texts = (selector) =>
    page.$$eval(selector, (all) => all.map((node) => (node instanceof HTMLElement ? node.innerText : (node.textContent ?? ""))));

  return Object.assign(page, {
    texts,

    /** The visible text of the first match. Throws if there is none. @param {string} selector */
    async text(selector) {
      const [first] = await texts(selector);
      if (first === undefined) throw new Error(`nothing matches ${selector}`);
      return first;
    },

    /** @param {string} selector */
    count: async (selector) => (await texts(selector)).length,

    /** The value of a box, a slider or a menu. @param {string} selector */
    value: (selector) => page.$eval(selector, (node) => /** @type {HTMLInputElement} */ (node).value),

    /** Puts a value in a box or a slider, and confirms it. @type {(selector: string, value: string) => Promise<void>} */
    fill: (selector, value) =>
      page.$eval(selector, (node, text) => {
        /** @type {HTMLInputElement} */ (node).value = text;
        for (const type of ["input", "change"]) node.dispatchEvent(new Event(type, { bubbles: true }));
      }, value),

    /** Clicks the first button whose text holds `label`. @param {string} label */
    async clickButton(label) {
      const place = (await texts("button")).findIndex((text) => text.includes(label));
      if (place < 0) throw new Error(`no button says ${label}`);
      await (await page.$$("button"))[place].click();
    },

    /** What a canvas shows, to compare. @param {string} selector @param {number} place Among the matches. */
    picture: (selector, place = 0) =>
      page.$$eval(selector, (all, i) => /** @type {HTMLCanvasElement} */ (all[i]).toDataURL(), place),

    /** Waits until the page has drawn twice. */
    settle: () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))),

    /** Stops the page's animation frames. The function that it gives runs some, at exactly 60 a second. */
    async takeFrames() {
      const run = await page.evaluateHandle(() => {
        /** @type {Map<number, FrameRequestCallback>} */
        const waiting = new Map();
        let [now, lastId] = [performance.now(), 0];
        performance.now = () => now;
        window.requestAnimationFrame = (callback) => {
          waiting.set(++lastId, callback);
          return lastId;
        };
        window.cancelAnimationFrame = (id) => void waiting.delete(id);
        return (/** @type {number} */ frames) => {
          for (let frame = 0; frame < frames; frame++) {
            const due = [...waiting.values()];
            waiting.clear();
            now += 1000 / 60;
            for (const callback of due) callback(now);
          }
        };
      });
      return (/** @type {number} */ frames) => run.evaluate((runFrames, count) => runFrames(count), frames);
    },
  });
}
