// @ts-check
import { svg } from "../base.js";

/**
 * The least of 1, 2 and 5 times a power of ten that is at least `least`.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** @typedef {{most: number, step: number, label: (value: number) => string}} Axis It runs from zero. */

/**
 * An axis that ends on a round tick, at `most` or above.
 * @param {number} most
 * @param {number} ticks At most.
 * @param {string} unit
 * @returns {Axis}
 */
export function roundAxis(most, ticks, unit) {
  const step = roundStep(most / ticks);
  return { most: Math.ceil(most / step) * step, step, label: (value) => `${Number(value.toPrecision(6))}${unit}` };
}

/** @param {Axis} axis */
function ticksOf({ most, step }) {
  return Array.from({ length: Math.floor(most / step + 1e-6) + 1 }, (_, index) => index * step);
}

/**
 * An empty chart with its grid and labels, and the functions that place values on it. Its edges clamp them.
 * @param {{width: number, height: number, across: Axis, up: Axis, label: string, gutter?: number, top?: number}} layout
 *   `gutter` and `top` are room to leave under the plot, and over it.
 */
export function chart({ width, height, across, up, label, gutter = 0, top = 12 }) {
  const [left, right, bottom] = [54, width - 16, height - 22 - gutter];
  /** @param {number} value */
  const x = (value) => left + ((right - left) * value) / across.most;
  /** @param {number} value */
  const y = (value) => bottom - (bottom - top) * Math.min(Math.max(value / up.most, 0), 1);

  const root = svg("svg", { width, height, role: "img", "aria-label": label });
  for (const value of ticksOf(up)) {
    root.append(
      svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, up.label(value)),
    );
  }
  for (const value of ticksOf(across)) {
    root.append(svg("text", { x: x(value), y: height - 3, "text-anchor": "middle" }, across.label(value)));
  }
  return { root, x, y, left, right, top, bottom };
}

/**
 * SVG path data through the points. A null lifts the pen.
 * @param {([number, number] | null)[]} points
 */
export function pathThrough(points) {
  return points
    .map((point, i) => (point ? `${points[i - 1] ? "L" : "M"}${point[0].toFixed(1)} ${point[1].toFixed(1)}` : ""))
    .join("");
}
