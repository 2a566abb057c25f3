// @ts-check
// The lab's data, as tool/lab/page.cpp writes it. Each list that is "by policy" is in the order of `policies`.
import { pageData } from "../base.js";

/**
 * @typedef {object} Policy
 * @property {string} label
 * @property {"newest" | "fixed" | "legato"} clock Also the CSS class that gives its colour.
 * @property {"linear" | "hermite" | "extrapolated"} view
 * @property {number} smoothness In ms.
 * @property {string} target The instruction set that its view ran on.
 *
 * @typedef {{delay: number, bad: number, error: number, offPath: number, cost: number}} Figures In ms, %, mm and ns.
 * @typedef {{x: number[], y: number[]}} Track In metres, for each frame.
 * @typedef {Track & {delay: number[], bad: number[]}} DrawnTrack
 * @typedef {{start: number, step: number, truth: Track, drawn: DrawnTrack[]}} Clip Times are in seconds.
 *
 * @typedef {object} Network
 * @property {string} name
 * @property {string} origin
 * @property {boolean} synthetic
 * @property {string[]} assumptions
 * @property {string[]} warnings
 * @property {number} seconds
 * @property {Figures[]} table By policy.
 * @property {(number | null)[]} slowest For each equal slice of the trace, in ms. Null if every packet was lost.
 * @property {number[]} lossy For each slice, 1 if a packet was lost.
 * @property {{delay: (number | null)[], bad: number[]}[]} history By policy, for each slice.
 * @property {Clip} clip
 *
 * @typedef {object} Report
 * @property {string} game
 * @property {{name: string, synthetic: boolean, warnings: string[]}} motion
 * @property {Policy[]} policies
 * @property {Network[]} networks
 * @property {Figures[]} pooled By policy.
 * @property {{policy: number, reasons: string[], code: string}} advice
 */

export const report = /** @type {Report} */ (pageData());
export const newestPolicy = report.policies.findIndex(({ clock }) => clock === "newest");
export const fixedPolicy = report.policies.findIndex(({ clock }) => clock === "fixed");

/** @param {number} value */
export const ms = (value) => `${value.toFixed(1)} ms`;
/** @param {number} value */
export const percent = (value) => `${value.toFixed(value < 10 ? 2 : 0)}%`;
/** @param {number} mm */
export const distance = (mm) => (mm < 1000 ? `${mm.toFixed(mm < 10 ? 1 : 0)} mm` : `${(mm / 1000).toFixed(2)} m`);

/**
 * Such as 1:05.3.
 * @param {number} seconds
 * @param {number} digits
 */
export function minutes(seconds, digits = 0) {
  const whole = Number(seconds.toFixed(digits));
  return `${Math.floor(whole / 60)}:${(whole % 60).toFixed(digits).padStart(digits ? 3 + digits : 2, "0")}`;
}
