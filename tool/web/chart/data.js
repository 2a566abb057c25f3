// @ts-check
// The chart, as the library laid it out. No scroll algorithm is written here: an object is at
// (its anchor - the field's travel) * its speed, and all three are the library's results. Times are in milliseconds.
import { pageData } from "../base.js";

/**
 * @typedef {{time: number[], value: number[]}} Steps
 * @typedef {{anchor: number[], length: number[], speed: number[] | null}} Places With no speeds, each is 1.
 * @typedef {object} Layout
 * @property {{time: number[], distance: number[]}} travel Straight between these points.
 * @property {Places} objects
 * @property {Places} bars
 * @property {Places} presses
 *
 * @typedef {object} Chart
 * @property {boolean} taiko
 * @property {number} columns
 * @property {string} algorithm
 * @property {number} timeRange
 * @property {number} scrollLength
 * @property {number} originOffset
 * @property {number} begin
 * @property {number} opening
 * @property {number} end
 * @property {Record<"start" | "end" | "kind" | "column" | "rim" | "big", number[]>} objects In order of start.
 * @property {Steps} multipliers
 * @property {Steps} tempos In beats per minute.
 * @property {{taiko: boolean, keys: number, start: number[], end: number[], key: number[]}} presses
 * @property {Record<string, Layout>} layouts By algorithm.
 *
 * @typedef {{index: number, position: number, length: number}} Placed
 * @typedef {{time: number, objects: Placed[], bars: Placed[], presses: Placed[], keys: KeyState[]}} Frame
 * @typedef {{count: number, held: boolean}} KeyState
 */

export const chart = /** @type {Chart} */ (pageData());
export const kindNames = ["note", "hold", "roll", "swell"];

/** How far the field goes on past the hit line. */
export const exitLength = chart.scrollLength * 0.12;

/**
 * How many of `sorted` are at or before `time`.
 * @param {number[]} sorted
 * @param {number} time
 */
export function countUpTo(sorted, time) {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The step in force. Before the first, the first.
 * @param {Steps} steps
 * @param {number} time
 */
export function stepAt(steps, time) {
  return Math.max(countUpTo(steps.time, time) - 1, 0);
}

/** The replay's keys as they lie under the hands, each with its own presses. */
export const replayKeys = (
  chart.presses.taiko
    ? [1, 0, 2, 3].map((bit) => ({ bit, name: bit % 2 ? "rim" : "centre" }))
    : Array.from({ length: chart.presses.keys }, (_, bit) => ({ bit, name: `key ${bit}` }))
).map((key) => ({
  ...key,
  start: chart.presses.start.filter((_, i) => chart.presses.key[i] === key.bit),
  end: chart.presses.end.filter((_, i) => chart.presses.key[i] === key.bit),
}));

/**
 * All that is on screen. It depends on nothing but the arguments, so a rewind shows just what forward play did.
 * @param {number} time
 * @param {string} algorithm
 * @param {number} timeRange Under each algorithm, every distance is in inverse proportion to it.
 * @returns {Frame}
 */
export function frameAt(time, algorithm, timeRange) {
  const { travel, objects, bars, presses } = chart.layouts[algorithm];
  const next = Math.min(countUpTo(travel.time, time), travel.time.length - 1);
  const share = (time - travel.time[next - 1]) / (travel.time[next] - travel.time[next - 1]);
  const travelled = travel.distance[next - 1] + share * (travel.distance[next] - travel.distance[next - 1]);
  const scale = chart.timeRange / timeRange;

  /** @type {(places: Places, reach: number) => Placed[]} */
  const inSight = ({ anchor, length, speed }, reach) => {
    const found = [];
    for (let index = 0; index < anchor.length; index++) {
      const position = (anchor[index] - travelled) * (speed ? speed[index] : 1) * scale;
      if (position <= chart.scrollLength + reach && position + length[index] * scale >= -exitLength - reach) {
        found.push({ index, position, length: length[index] * scale });
      }
    }
    return found;
  };
  return {
    time,
    objects: inSight(objects, chart.originOffset),
    bars: inSight(bars, 0),
    presses: inSight(presses, 0),
    keys: replayKeys.map(({ start, end }) => {
      const count = countUpTo(start, time);
      return { count, held: count > 0 && time < end[count - 1] };
    }),
  };
}

/**
 * As "2:05.250".
 * @param {number} time
 */
export function songTime(time) {
  const whole = Math.abs(Math.round(time));
  const seconds = ((whole % 60000) / 1000).toFixed(3).padStart(6, "0");
  return `${time <= -0.5 ? "-" : ""}${Math.floor(whole / 60000)}:${seconds}`;
}
