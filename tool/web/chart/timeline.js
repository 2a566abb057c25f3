// @ts-check
// The plot over time: scroll speed on a log scale, the density of objects, and a row for each key of the replay.
import { byId, html } from "../base.js";
import { freshPen, paint } from "./canvas.js";
import { chart, countUpTo, replayKeys, songTime, stepAt } from "./data.js";

/**
 * @typedef {object} Sheet
 * @property {CanvasRenderingContext2D} pen
 * @property {import("./canvas.js").Palette} colors
 * @property {number} width Of the plot, which starts at x = 0. Labels lie to its left.
 * @property {(x: number) => number} timeAt
 */

export const timelineCanvas = byId("timeline", HTMLCanvasElement);

const gutter = 56;
const rightMargin = 8;
const speedBand = { top: 20, height: 104 };
const densityBand = { top: speedBand.top + speedBand.height + 8, height: 22 };
const keyRow = replayKeys.length > 8 ? 5 : 12;
const keysTop = densityBand.top + densityBand.height + 6;
const axisTop = keysTop + keyRow * replayKeys.length;
const plotHeight = axisTop + 18;
timelineCanvas.style.height = `${plotHeight}px`;

/** The powers of two that the scale runs between. It always holds 1×. */
const octaves = {
  low: Math.floor(Math.log2(chart.multipliers.value.reduce((a, b) => Math.min(a, b), 1)) - 0.1),
  high: Math.ceil(Math.log2(chart.multipliers.value.reduce((a, b) => Math.max(a, b), 1)) + 0.1),
};

/** @param {number} multiplier */
function speedY(multiplier) {
  return speedBand.top + (speedBand.height * (octaves.high - Math.log2(multiplier))) / (octaves.high - octaves.low);
}

/** @type {(sheet: Sheet, text: string, y: number) => void} */
const rowLabel = ({ pen, colors }, text, y) => {
  Object.assign(pen, { fillStyle: colors.muted, textAlign: "right" });
  pen.fillText(text, -7, y);
};

/** @param {Sheet} sheet */
function plotSpeed(sheet) {
  const { pen, colors, width, timeAt } = sheet;
  Object.assign(pen, { fillStyle: colors.muted, textAlign: "left" });
  pen.fillText("Scroll speed", 0, 7);
  const stride = Math.ceil((octaves.high - octaves.low) / 5);
  for (let octave = Math.ceil(octaves.low / stride) * stride; octave <= octaves.high; octave += stride) {
    const y = speedY(2 ** octave);
    paint(pen, colors.line, [0, y - 0.5, width, 1]);
    rowLabel(sheet, octave < 0 ? `1/${2 ** -octave}×` : `${2 ** octave}×`, y);
  }
  // Each pixel spans all the speeds within it, so that no burst is too short to see.
  const { value } = chart.multipliers;
  for (let x = 0; x < width; x++) {
    const steps = value.slice(stepAt(chart.multipliers, timeAt(x)), stepAt(chart.multipliers, timeAt(x + 1)) + 1);
    const top = speedY(steps.reduce((a, b) => Math.max(a, b)));
    const bottom = speedY(steps.reduce((a, b) => Math.min(a, b)));
    paint(pen, colors.accent, [x, bottom, 1, speedBand.top + speedBand.height - bottom], { alpha: 0.1 });
    paint(pen, colors.accent, [x, top - 0.8, 1, bottom - top + 1.6]);
  }
}

/** @param {Sheet} sheet */
function plotDensity(sheet) {
  const { pen, colors, width, timeAt } = sheet;
  const { top, height } = densityBand;
  const bin = 3;
  const before = (/** @type {number} */ x) => countUpTo(chart.objects.start, timeAt(x));
  const counts = Array.from({ length: Math.floor(width / bin) }, (_, i) => before((i + 1) * bin) - before(i * bin));
  const most = Math.max(...counts, 1);
  counts.forEach((count, i) => {
    paint(pen, colors.muted, [i * bin, top + height, bin - 1, (-height * count) / most], { alpha: 0.6 });
  });
  rowLabel(sheet, "objects", top + height / 2);
}

/** @param {Sheet} sheet */
function plotKeys(sheet) {
  const { pen, colors, width, timeAt } = sheet;
  const named = replayKeys.length <= 8;
  if (!named) rowLabel(sheet, "keys", (keysTop + axisTop) / 2);
  replayKeys.forEach(({ name, start, end }, place) => {
    const y = keysTop + place * keyRow;
    const color = { rim: colors.blue, centre: colors.red }[name] ?? colors.accent;
    if (named) rowLabel(sheet, name, y + keyRow / 2);
    paint(pen, colors.well, [0, y + 1, width, keyRow - 2]);
    // A pixel is as dark as the share of its time for which the key was down.
    for (let x = 0; x < width; x++) {
      const [from, to] = [timeAt(x), timeAt(x + 1)];
      const [first, last] = [countUpTo(end, from), countUpTo(start, to)];
      let down = 0;
      for (let i = first; i < last; i++) down += Math.min(end[i], to) - Math.max(start[i], from);
      if (first < last) paint(pen, color, [x, y + 1, 1, keyRow - 2], { alpha: 0.25 + (0.75 * down) / (to - from) });
    }
  });
}

/** @param {Sheet} sheet */
function plotAxis({ pen, colors, width, timeAt }) {
  const [from, to] = [timeAt(0), timeAt(width)];
  const least = ((to - from) * 64) / width;
  const tick = [1, 2, 5, 10, 15, 30].map((s) => s * 1000).find((t) => t >= least) ?? Math.ceil(least / 60000) * 60000;
  Object.assign(pen, { fillStyle: colors.muted, textAlign: "center" });
  for (let time = Math.ceil(from / tick) * tick; time <= to; time += tick) {
    const x = ((time - from) / (to - from)) * width;
    pen.fillRect(x - 0.5, axisTop, 1, 4);
    if (x < width - 8) pen.fillText(songTime(time).slice(0, -4), x, axisTop + 12);
  }
}

/** The plot without its playhead, and what it was drawn for. It changes only when the view moves. */
const backdrop = { canvas: html("canvas"), from: 0, span: 0, width: 0, key: "" };

/**
 * The time under a pointer. Past an edge it is the time at that edge, so that a drag never turns the view.
 * @param {number} clientX
 */
export function timeUnder(clientX) {
  const x = clientX - timelineCanvas.getBoundingClientRect().left - gutter;
  return backdrop.from + backdrop.span * Math.min(Math.max(x / backdrop.width, 0), 1);
}

/**
 * @param {number} time
 * @param {number} longest The most time to show. The view turns like a page when the playhead leaves it.
 * @param {import("./canvas.js").Palette} colors
 */
export function drawTimeline(time, longest, colors) {
  const { clientWidth } = timelineCanvas;
  const width = Math.max(clientWidth - gutter - rightMargin, 1);
  const span = Math.min(longest, chart.end - chart.begin);
  const inView = span === backdrop.span && time >= backdrop.from && time <= backdrop.from + span;
  const wanted = time - span * (span !== backdrop.span ? 0.5 : time < backdrop.from ? 0.9 : 0.1);
  const from = inView ? backdrop.from : Math.max(Math.min(wanted, chart.end - span), chart.begin);

  const key = [from, span, width, devicePixelRatio, colors.text].join();
  if (key !== backdrop.key) {
    Object.assign(backdrop, { from, span, width, key });
    const pen = freshPen(backdrop.canvas, clientWidth, plotHeight);
    pen.translate(gutter, 0);
    Object.assign(pen, { font: "11px system-ui, sans-serif", textBaseline: "middle" });
    const sheet = { pen, colors, width, timeAt: (/** @type {number} */ x) => from + (span * x) / width };
    for (const plot of [plotSpeed, plotDensity, plotKeys, plotAxis]) plot(sheet);
  }
  const pen = freshPen(timelineCanvas, clientWidth, plotHeight);
  pen.drawImage(backdrop.canvas, 0, 0, clientWidth, plotHeight);
  const x = gutter + (width * (time - from)) / span;
  paint(pen, colors.text, [x - 0.75, speedBand.top - 4, 1.5, axisTop - speedBand.top + 4]);
}
