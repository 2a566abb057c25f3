// @ts-check
// Cuts the few seconds that the replay plays out of a network's footage.

/** @import { Footage, PackedTrack } from "./report.js" */
/**
 * @typedef {{x: number[], y: number[]}} Track In metres, for each frame of the clip.
 * @typedef {Track & {delay: number[], bad: boolean[], glitches: number}} DrawnTrack A frame is bad if it stalls or
 *   has a glitch. `glitches` also counts the frames between those of the clip.
 * @typedef {object} Clip
 * @property {number} start In seconds.
 * @property {number} step Seconds from one of its frames to the next.
 * @property {number} frames How many frames the game drew in this time.
 * @property {Track} truth
 * @property {DrawnTrack[]} drawn By policy.
 */

const clipSeconds = 12;
const secondsBefore = 3;
const packDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/**
 * The inverse of `pack` in tool/lab/page.cpp.
 * @param {string} text
 */
function unpack(text) {
  const base = packDigits.length / 2;
  const values = [];
  let [last, step, rest, weight] = [0, 0, 0, 1];
  for (const character of text) {
    const digit = packDigits.indexOf(character);
    rest += (digit % base) * weight;
    weight *= base;
    if (digit >= base) continue;
    step += rest % 2 ? -(rest + 1) / 2 : rest / 2;
    values.push((last += step));
    [rest, weight] = [0, 1];
  }
  return values;
}

/**
 * The clip around `time`, or around the nearest time that the footage has.
 * @param {Footage} footage
 * @param {number} time In seconds.
 * @returns {Clip}
 */
export function clipAround({ stretches, step, stride, unit }, time) {
  const spans = stretches.map((stretch) => ({ ...stretch, length: unpack(stretch.truth.x).length }));
  const away = (/** @type {typeof spans[0]} */ span) => Math.max(span.start - time, time - span.start - span.length * step);
  const { start, length, truth, takes } = spans.reduce((best, span) => (away(span) < away(best) ? span : best));
  const count = Math.min(Math.round(clipSeconds / step), length);
  const first = Math.min(Math.max(Math.round((time - secondsBefore - start) / step), 0), length - count);

  const cut = (/** @type {string} */ text) => unpack(text).slice(first, first + count);
  const track = (/** @type {PackedTrack} */ { x, y }) => ({
    x: cut(x).map((value) => value * unit),
    y: cut(y).map((value) => value * unit),
  });
  const drawn = takes.map((take) => {
    const delay = cut(take.delay);
    // While the time that is shown stands still, the delay grows by a whole frame.
    const bad = delay.map((value, i) => value - delay[i - 1] > 850 * step);
    const glitches = unpack(take.glitches)
      .map((frame) => Math.floor(frame / stride) - first)
      .filter((i) => i >= 0 && i < count);
    for (const i of glitches) bad[i] = true;
    return { ...track(take), delay, bad, glitches: glitches.length };
  });
  return { start: start + first * step, step, frames: count * stride, truth: track(truth), drawn };
}
