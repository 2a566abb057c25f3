// @ts-check
// The lab's data, as tool/lab/page.cpp writes it. Each list that is "by policy" is in the order of `policies`.
import { pageData } from "../base.js";

/**
 * @typedef {object} Policy
 * @property {string} id As in the CSV.
 * @property {string} label
 * @property {"newest" | "fixed" | "teeworlds" | "legato"} clock Also the CSS class that gives its colour.
 * @property {"linear" | "hermite" | "extrapolated" | "carried" | "bridged"} view
 * @property {number} smoothness In ms.
 * @property {string | null} target The instruction set that its view ran on. Null if it was not timed.
 *
 * @typedef {{lag: number, glitches: number, wobble: number, stray: number}} ScreenFigures In ms and %.
 * @typedef {ScreenFigures & {delay: number, bad: number, error: number, offPath: number, cost: number}} Figures
 *   In ms, %, mm and ns.
 *
 * @typedef {{x: string, y: string}} PackedTrack In the footage's `unit`. clip.js unpacks the strings.
 * @typedef {object} Footage
 * @property {number} step Seconds from one kept frame to the next.
 * @property {number} stride One frame in this many is kept.
 * @property {number} unit In metres.
 * @property {number | null} worstStall When the longest stall of a default clock begins, in seconds.
 * @property {{start: number, truth: PackedTrack, takes: (PackedTrack & {delay: string, glitches: string})[]}[]} stretches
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
 * @property {{delay: (number | null)[], glitches: number[]}[]} history By policy, for each slice.
 * @property {Footage} footage
 *
 * @typedef {object} Report
 * @property {string} game
 * @property {{name: string, synthetic: boolean, assumptions: string[], warnings: string[]}} motion
 * @property {Policy[]} policies
 * @property {Network[]} networks
 * @property {Figures[]} pooled By policy.
 * @property {{policy: number, unbridged: number, reasons: string[], code: string}} advice
 */

export const report = /** @type {Report} */ (pageData());
/** @param {string} id */
export const policyNamed = (id) => report.policies.findIndex((policy) => policy.id === id);
export const fixedPolicy = policyNamed("fixed-100ms");

// Each figure is rounded as the terminal rounds it.
/** @type {(value: number, digits?: number) => string} */
export const ms = (value, digits = 1) => `${value.toFixed(digits)} ms`;
/** @param {number} value */
export const percent = (value) => `${value.toFixed(2)}%`;
/** @type {(value: number, digits: number) => string} */
export const mm = (value, digits) => `${value.toFixed(digits)} mm`;

/** @type {{key: keyof ScreenFigures, title: string, format: (value: number) => string}[]} */
export const screenFigures = [
  { key: "lag", title: "Lag", format: ms },
  { key: "glitches", title: "Glitches", format: percent },
  { key: "wobble", title: "Wobble", format: percent },
  { key: "stray", title: "Stray", format: (value) => ms(value, 2) },
];

/** @type {(button: Element, pressed: boolean) => void} */
export const setPressed = (button, pressed) => button.setAttribute("aria-pressed", String(pressed));

/**
 * Such as 1:05.3.
 * @param {number} seconds
 * @param {number} digits
 */
export function minutes(seconds, digits = 0) {
  const whole = Number(seconds.toFixed(digits));
  return `${Math.floor(whole / 60)}:${(whole % 60).toFixed(digits).padStart(digits ? 3 + digits : 2, "0")}`;
}
