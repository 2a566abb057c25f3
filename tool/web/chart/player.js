// @ts-check
// The controls. They move the playhead, and everything else is drawn from it.
import { byId, onThemeChange } from "../base.js";
import { connectBox, parseTime } from "./boxes.js";
import { readPalette } from "./canvas.js";
import { chart, frameAt, songTime } from "./data.js";
import { drawField, fieldCanvas } from "./field.js";
import { showReadout } from "./readout.js";
import { drawTimeline, timelineCanvas, timeUnder } from "./timeline.js";

const [playButton, reverseButton] = ["play", "reverse"].map((id) => byId(id, HTMLButtonElement));
const [rateMenu, algorithmMenu, spanMenu] = ["rate", "algorithm", "span"].map((id) => byId(id, HTMLSelectElement));
const [timeBox, rangeBox, scrubBar] = ["time", "range", "scrub"].map((id) => byId(id, HTMLInputElement));

/**
 * `direction` is 1 or -1 while playing, and 0 in a pause. `time` is `steps` frames from `origin`. Steps are counted and
 * not summed, so that as many back as on return to the very same instant.
 */
const playhead = { time: 0, origin: 0, steps: 0, direction: 0 };
const stepsInSecond = 60;
const timeRanges = { least: 1, most: 1_000_000 };
let shownRange = chart.timeRange;
let palette = readPalette();
let animation = 0;

const showTime = connectBox(timeBox, () => String(Number(playhead.time.toFixed(playhead.direction ? 0 : 3))), (text) => {
  const time = parseTime(text);
  if (Number.isNaN(time)) return `"${text}" is not a time. Type milliseconds, such as 90000, or 1:30.`;
  seek(time);
  if (playhead.time !== time) return `The chart runs from ${songTime(chart.begin)} to ${songTime(chart.end)}.`;
});
const showRange = connectBox(rangeBox, () => String(shownRange), (text) => {
  const range = parseTime(text);
  if (!(range >= timeRanges.least && range <= timeRanges.most)) {
    return `The time range must be from ${timeRanges.least} to ${timeRanges.most} ms, so it is still ${shownRange}.`;
  }
  shownRange = range;
  render();
});

function render() {
  const frame = frameAt(playhead.time, algorithmMenu.value, shownRange);
  showReadout(frame);
  drawField(frame, palette);
  drawTimeline(playhead.time, Number(spanMenu.value), palette);
  scrubBar.valueAsNumber = playhead.time;
  showTime();
  showRange();
}

/** @param {number} wanted */
function seek(wanted) {
  const time = Math.min(Math.max(wanted, chart.begin), chart.end);
  Object.assign(playhead, { time, origin: time, steps: 0 });
  render();
}

/** @param {number} frames */
function step(frames) {
  play(0);
  const steps = playhead.steps + frames;
  const time = playhead.origin + (steps * 1000) / stepsInSecond;
  if (time < chart.begin || time > chart.end) return seek(time);
  Object.assign(playhead, { time, steps });
  render();
}

/** @param {number} direction */
function play(direction) {
  cancelAnimationFrame(animation);
  playhead.direction = direction;
  playButton.ariaPressed = String(direction > 0);
  reverseButton.ariaPressed = String(direction < 0);
  playButton.textContent = direction > 0 ? "Pause" : "Play";
  reverseButton.textContent = direction < 0 ? "Pause" : "Reverse";
  if (direction === 0) return;

  const [start, finish] = direction > 0 ? [chart.begin, chart.end] : [chart.end, chart.begin];
  if (playhead.time === finish) seek(start);
  /** @type {(before: number) => void} */
  const nextFrame = (before) => {
    animation = requestAnimationFrame((now) => {
      // A hidden tab gets no frames, and should come back where it was.
      const elapsed = Math.min(Math.max(now - before, 0), 250);
      seek(playhead.time + direction * Number(rateMenu.value) * elapsed);
      if (playhead.time === finish) play(0);
      else nextFrame(now);
    });
  };
  nextFrame(performance.now());
}

/** @param {number} direction */
const toggle = (direction) => play(playhead.direction === direction ? 0 : direction);

playButton.addEventListener("click", () => toggle(1));
reverseButton.addEventListener("click", () => toggle(-1));
byId("step-back", HTMLButtonElement).addEventListener("click", () => step(-1));
byId("step-on", HTMLButtonElement).addEventListener("click", () => step(1));
algorithmMenu.addEventListener("change", render);
spanMenu.addEventListener("change", render);
scrubBar.addEventListener("input", () => seek(scrubBar.valueAsNumber));
timeBox.addEventListener("focus", () => play(0));

timelineCanvas.addEventListener("pointerdown", (event) => {
  timelineCanvas.setPointerCapture(event.pointerId);
  seek(timeUnder(event.clientX));
});
timelineCanvas.addEventListener("pointermove", (event) => {
  if (timelineCanvas.hasPointerCapture(event.pointerId)) seek(timeUnder(event.clientX));
});

// A button that was clicked gives up the focus, or Space would press it again.
document.addEventListener("click", ({ target, detail }) => {
  if (detail > 0 && target instanceof HTMLElement && target.matches("button, summary")) target.blur();
});

// The shortcuts work wherever the focus is. A menu keeps Up, Down and Enter, and a box keeps the arrows for its caret.
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof HTMLElement)) return;
  const typing = target === timeBox || target === rangeBox;
  const arrow = (key === "ArrowLeft" || key === "ArrowRight") && !typing;
  const space = key === " " && !target.matches("button, summary");
  if (!arrow && !space && key.toLowerCase() !== "r") return;

  event.preventDefault();
  // A box then applies its text. Firefox would let a menu act on the key all the same.
  if (typing || target.matches("select")) target.blur();
  if (arrow) step((key === "ArrowLeft" ? -1 : 1) * (event.shiftKey ? stepsInSecond : 1));
  else if (space) play(playhead.direction === 0 ? 1 : 0);
  else toggle(-1);
});

onThemeChange(() => {
  palette = readPalette();
  render();
});
new ResizeObserver(render).observe(fieldCanvas);

algorithmMenu.value = chart.algorithm;
Object.assign(scrubBar, { min: chart.begin, max: chart.end });
seek(Math.round(chart.opening));
