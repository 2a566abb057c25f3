// @ts-check
// The playfield: mania falls and taiko runs left. A note is never drawn further from its origin than the origin offset.
import { byId } from "../base.js";
import { freshPen, paint } from "./canvas.js";
import { chart, exitLength, kindNames, replayKeys } from "./data.js";

/**
 * @typedef {object} Stage
 * @property {CanvasRenderingContext2D} pen
 * @property {import("./canvas.js").Palette} colors
 * @property {number} width
 * @property {number} height
 * @property {number} reach The origin offset, in pixels.
 * @property {(placed: import("./data.js").Placed) => number[]} ends Its head and tail, in pixels from the exit edge.
 * @property {number} hitLine In pixels from the exit edge.
 */

export const fieldCanvas = byId("field", HTMLCanvasElement);

/** Keys of another mode have no place on this field. The plot still shows them. */
const keysFit = chart.presses.taiko === chart.taiko;

/** More than this are a smear, and would stall the page. The nearest in time are drawn. */
const mostDrawn = 3000;

/** @type {(index: number, time: number) => number} */
const opacity = (index, time) => (chart.objects.end[index] < time ? 0.3 : 1);

/**
 * Mirrored about the middle, as the hands are.
 * @param {number} column
 */
function columnColor(column) {
  if (chart.columns > 1 && 2 * column + 1 === chart.columns) return "amber";
  return Math.min(column, chart.columns - 1 - column) % 2 ? "violet" : "blue";
}

/**
 * @param {Stage} stage
 * @param {import("./data.js").Frame} frame
 */
function drawMania({ pen, colors, width, height, reach, ends, hitLine }, frame) {
  const lane = Math.min((width - 16) / chart.columns, 78);
  const all = lane * chart.columns;
  const gap = Math.min(lane / 12, 4);
  const half = Math.min(reach, 7);
  pen.transform(1, 0, 0, -1, (width - all) / 2, height);

  paint(pen, colors.card, [0, 0, all, height], { alpha: 0.6 });
  for (let column = 0; column <= chart.columns; column++) paint(pen, colors.line, [column * lane - 0.5, 0, 1, height]);
  for (const bar of frame.bars) paint(pen, colors.muted, [0, ends(bar)[0] - 0.5, all, 1], { alpha: 0.45 });
  for (let column = 0; keysFit && column < chart.columns; column++) {
    if (frame.keys[column]?.held) paint(pen, colors.accent, [column * lane, 0, lane, hitLine], { alpha: 0.35 });
  }
  paint(pen, colors.text, [0, hitLine - 1, all, 2]);

  for (const object of frame.objects.slice(0, mostDrawn)) {
    const column = chart.objects.column[object.index];
    const color = colors[columnColor(column)];
    const alpha = opacity(object.index, frame.time);
    const [head, tail] = ends(object);
    const x = column * lane + gap;
    if (object.length > 0) {
      paint(pen, color, [x + gap, head, lane - 4 * gap, tail - head], { alpha: alpha * 0.45, radius: 3 });
    }
    paint(pen, color, [x, head - half, lane - 2 * gap, 2 * half], { alpha, radius: 4 });
  }
  for (const press of keysFit ? frame.presses.slice(0, mostDrawn) : []) {
    const column = chart.presses.key[press.index];
    if (column >= chart.columns) continue;
    const [head, tail] = ends(press);
    const middle = (column + 0.5) * lane;
    paint(pen, colors.text, [middle - 1, head, 2, tail - head], { alpha: 0.8 });
    paint(pen, colors.text, [middle - lane / 8, head - 1, lane / 4, 2]);
  }
}

/**
 * @param {Stage} stage
 * @param {import("./data.js").Frame} frame
 */
function drawTaiko({ pen, colors, width, height, reach, ends, hitLine }, frame) {
  const keyRows = keysFit ? replayKeys : [];
  const row = height / 20;
  const track = height - (keyRows.length ? (keyRows.length + 1) * row : 0);
  const middle = track / 2;
  const big = Math.min(reach, track * 0.36);

  /** @type {(color: string, head: number, tail: number, radius: number, alpha?: number) => void} */
  const capsule = (color, head, tail, radius, alpha = 1) =>
    paint(pen, color, [head - radius, middle - radius, tail - head + 2 * radius, 2 * radius], { alpha, radius });

  for (const bar of frame.bars) paint(pen, colors.muted, [ends(bar)[0] - 0.5, 0, 1, track], { alpha: 0.45 });
  const struck = keyRows.find((_, place) => frame.keys[place].held);
  capsule(struck ? colors.accent : colors.line, hitLine, hitLine, big * 1.15, struck ? 0.5 : 1);
  paint(pen, colors.text, [hitLine - 1, 0, 2, height]);

  // The earliest lies on top.
  for (const object of frame.objects.slice(0, mostDrawn).reverse()) {
    const { index } = object;
    const kind = kindNames[chart.objects.kind[index]];
    const color = { roll: "amber", swell: "violet" }[kind] ?? (chart.objects.rim[index] ? "blue" : "red");
    const radius = chart.objects.big[index] ? big : big * 0.68;
    const alpha = opacity(index, frame.time);
    const [head, tail] = ends(object);
    if (object.length > 0) capsule(colors[color], head, tail, radius, alpha * 0.5);
    capsule(colors.card, head, head, radius, alpha);
    capsule(colors[color], head, head, radius * 0.88, alpha);
  }

  if (keyRows.length) paint(pen, colors.line, [0, track, width, 1]);
  for (const press of keysFit ? frame.presses.slice(0, mostDrawn) : []) {
    const place = keyRows.findIndex((key) => key.bit === chart.presses.key[press.index]);
    const [head, tail] = ends(press);
    const box = [head, track + (place + 0.7) * row, Math.max(tail - head, 2), row * 0.7];
    paint(pen, keyRows[place].name === "rim" ? colors.blue : colors.red, box, { radius: 2 });
  }
}

/**
 * @param {import("./data.js").Frame} frame
 * @param {import("./canvas.js").Palette} colors
 */
export function drawField(frame, colors) {
  const { clientWidth: width, clientHeight: height } = fieldCanvas;
  const extent = chart.taiko ? width : height;
  const pixels = extent / (chart.scrollLength + exitLength);
  const reach = Math.max(chart.originOffset * pixels, 2);
  // A canvas works in single precision, and a hold can be millions of pixels long.
  /** @param {number} position */
  const toPixels = (position) => Math.min(Math.max((position + exitLength) * pixels, -extent), 2 * extent);
  /** @type {Stage["ends"]} */
  const ends = ({ position, length }) => [toPixels(position), toPixels(position + length)];
  const pen = freshPen(fieldCanvas, width, height);
  (chart.taiko ? drawTaiko : drawMania)({ pen, colors, width, height, reach, ends, hitLine: toPixels(0) }, frame);
}
