// @ts-check
// What the field and the timeline share.
import { themeColor } from "../base.js";

export function readPalette() {
  const names = ["card", "well", "line", "text", "muted", "accent", "blue", "violet", "amber", "red"];
  return Object.fromEntries(names.map((name) => [name, themeColor(name)]));
}

/** @typedef {ReturnType<typeof readPalette>} Palette */

/**
 * Clears a canvas, gives it the screen's own resolution, and returns a pen that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function freshPen(canvas, width, height) {
  const [across, down] = [width, height].map((size) => Math.max(Math.round(size * devicePixelRatio), 1));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/**
 * Fills a rectangle.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} color
 * @param {number[]} box x, y, width and height.
 * @param {{alpha?: number, radius?: number}} style
 */
export function paint(pen, color, [x, y, width, height], { alpha = 1, radius = 0 } = {}) {
  pen.fillStyle = color;
  pen.globalAlpha = alpha;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
  pen.globalAlpha = 1;
}
