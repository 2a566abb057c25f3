// @ts-check
// Paints one frame of the replay on a canvas.
import { themeColor } from "../base.js";
import { roundStep } from "./axes.js";

/** @import { Clip, DrawnTrack, Track } from "./clip.js" */
/** @typedef {{x: number, y: number, radius: number}} Camera It sees `radius` metres each way, at least. */
/** @typedef {ReturnType<typeof readPalette>} Palette */

const trailSeconds = 0.4;

export function readPalette() {
  const [newest, fixed, teeworlds, legato, bad] = ["violet", "blue", "amber", "accent", "red"].map(themeColor);
  const [line, text, muted] = ["line", "text", "muted"].map(themeColor);
  return { newest, fixed, teeworlds, legato, bad, line, text, muted };
}

/**
 * A camera over the whole clip, and one for each frame that glides along with the truth. A motion that crosses its
 * whole range within a trail has no close-up. The close-up pulls back as far as it must to keep `drawn` in sight.
 * @param {Clip} clip
 * @returns {{whole: Camera, closeUp: ((frame: number, drawn: Track[]) => Camera) | null}}
 */
export function camerasFor({ truth: { x, y }, step }) {
  const [left, right, low, high] = [Math.min(...x), Math.max(...x), Math.min(...y), Math.max(...y)];
  const extent = Math.max(right - left, high - low, 0.02);
  const whole = { x: (left + right) / 2, y: (low + high) / 2, radius: 0.6 * extent };
  const speeds = x.slice(1).map((_, i) => Math.hypot(x[i + 1] - x[i], y[i + 1] - y[i]) / step);
  const brisk = speeds.sort((a, b) => a - b)[Math.floor(0.9 * speeds.length)] ?? 0;
  const radius = Math.max(0.65 * brisk * trailSeconds, 0.01);
  const reach = Math.round(trailSeconds / step);

  const closeUp = (/** @type {number} */ frame, /** @type {Track[]} */ drawn) => {
    const mean = (/** @type {number[]} */ values) => {
      const recent = values.slice(Math.max(frame - reach, 0), frame + 1);
      return recent.reduce((sum, value) => sum + value) / recent.length;
    };
    const camera = { x: mean(x), y: mean(y), radius };
    for (const track of [{ x, y }, ...drawn]) {
      for (let age = 0; age <= Math.min(reach, frame); ++age) {
        const away = Math.max(Math.abs(track.x[frame - age] - camera.x), Math.abs(track.y[frame - age] - camera.y));
        // Older places count for less, so that it closes in again smoothly after a jump.
        camera.radius = Math.max(camera.radius, 1.15 * away * (1 - age / (reach + 1)));
      }
    }
    return camera;
  };
  return { whole, closeUp: radius < 0.7 * whole.radius ? closeUp : null };
}

/**
 * Clears a canvas, at the screen's resolution, for drawing in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function begin(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width + 1, height + 1);
  pen.lineWidth = 1;
  return { pen, width, height };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {{clip: Clip, drawn: DrawnTrack, frame: number, camera: Camera, color: string, palette: Palette}} scene
 */
export function paintStage(canvas, { clip, drawn, frame, camera, color, palette }) {
  const { pen, width, height } = begin(canvas);
  const scale = Math.min(width, height) / (2 * camera.radius);
  if (!(scale > 0)) return;
  const [originX, originY] = [width / 2 - camera.x * scale, height / 2 + camera.y * scale];
  /** @type {(track: Track, index: number) => [number, number]} */
  const at = ({ x, y }, index) => [originX + x[index] * scale, originY - y[index] * scale];
  /** @type {(track: Track, index: number, radius: number) => void} */
  const circle = (track, index, radius) => {
    pen.beginPath();
    pen.arc(...at(track, index), radius, 0, 2 * Math.PI);
  };

  const cell = roundStep(36 / scale);
  pen.fillStyle = palette.line;
  for (let x = originX % (cell * scale); x < width; x += cell * scale) pen.fillRect(x, 0, 0.7, height);
  for (let y = originY % (cell * scale); y < height; y += cell * scale) pen.fillRect(0, y, width, 0.7);
  pen.fillStyle = pen.strokeStyle = palette.muted;
  pen.font = "11px system-ui, sans-serif";
  pen.fillText(`grid ${cell < 1 ? `${Number((100 * cell).toPrecision(1))} cm` : `${cell} m`}`, 9, height - 9);

  const trail = Math.round(trailSeconds / clip.step);
  pen.globalAlpha = 0.45;
  pen.beginPath();
  for (let i = Math.max(frame - 3 * trail, 0); i <= frame; ++i) pen.lineTo(...at(clip.truth, i));
  pen.stroke();

  // The entity goes under its dots, which pile up on it when it stalls.
  pen.globalAlpha = 1;
  pen.fillStyle = drawn.bad[frame] ? palette.bad : color;
  circle(drawn, frame, 8);
  pen.fill();
  for (let i = Math.max(frame - trail, 0); i < frame; ++i) {
    pen.globalAlpha = 1 - (frame - i) / (trail + 1);
    pen.fillStyle = drawn.bad[i] ? palette.bad : color;
    circle(drawn, i, drawn.bad[i] ? 3.2 : 2.1);
    pen.fill();
  }
  pen.globalAlpha = 1;
  pen.strokeStyle = palette.text;
  pen.lineWidth = 1.5;
  circle(clip.truth, frame, 10);
  pen.stroke();
}

/**
 * The whole clip as a bar: its bad frames, and how far it has played.
 * @param {HTMLCanvasElement} canvas
 * @param {{drawn: DrawnTrack, frame: number, palette: Palette}} scene
 */
export function paintStrip(canvas, { drawn, frame, palette }) {
  const { pen, width, height } = begin(canvas);
  const each = width / drawn.bad.length;
  pen.fillStyle = palette.bad;
  pen.beginPath();
  drawn.bad.forEach((bad, i) => bad && pen.rect(i * each, 0, Math.max(each, 1), height));
  pen.fill();
  pen.fillStyle = palette.text;
  pen.fillRect(frame * each - 1, 0, 2, height);
}
