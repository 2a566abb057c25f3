// @ts-check
// The controls. They move the playhead, and everything else is drawn from it.
import { byId, onThemeChange } from "../base.js";
import { readPalette } from "./canvas.js";
import { chart, frameAt } from "./data.js";
import { drawField, fieldCanvas } from "./field.js";
import { showReadout } from "./readout.js";
import { drawTimeline, timelineCanvas, timeUnder } from "./timeline.js";

const [playButton, reverseButton] = ["play", "reverse"].map((id) => byId(id, HTMLButtonElement));
const [rateMenu, algorithmMenu, spanMenu] = ["rate", "algorithm", "span"].map((id) => byId(id, HTMLSelectElement));
const [timeBox, rangeBox, scrubBar] = ["time", "range", "scrub"].map((id) => byId(id, HTMLInputElement));

/** `direction` is 1 or -1 while playing, and 0 in a pause. */
const playhead = { time: Math.round(chart.opening), direction: 0 };
let shownRange = chart.timeRange;
let palette = readPalette();
let animation = 0;

function render() {
  const frame = frameAt(playhead.time, algorithmMenu.value, shownRange);
  showReadout(frame);
  drawField(frame, palette);
  drawTimeline(playhead.time, Number(spanMenu.value), palette);
  scrubBar.valueAsNumber = playhead.time;
  if (document.activeElement !== timeBox) timeBox.valueAsNumber = Math.round(playhead.time);
}

/** @param {number} time */
function seek(time) {
  playhead.time = Math.min(Math.max(time, chart.begin), chart.end);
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
algorithmMenu.addEventListener("change", render);
spanMenu.addEventListener("change", render);
scrubBar.addEventListener("input", () => seek(scrubBar.valueAsNumber));
timeBox.addEventListener("focus", () => play(0));
timeBox.addEventListener("blur", render);
timeBox.addEventListener("input", () => {
  if (Number.isFinite(timeBox.valueAsNumber)) seek(timeBox.valueAsNumber);
});
rangeBox.addEventListener("input", () => {
  if (rangeBox.value && rangeBox.validity.valid) shownRange = rangeBox.valueAsNumber;
  render();
});

timelineCanvas.addEventListener("pointerdown", (event) => {
  timelineCanvas.setPointerCapture(event.pointerId);
  seek(timeUnder(event.clientX));
});
timelineCanvas.addEventListener("pointermove", (event) => {
  if (timelineCanvas.hasPointerCapture(event.pointerId)) seek(timeUnder(event.clientX));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const focused = (/** @type {string} */ selector) => target instanceof Element && target.matches(selector);
  if (event.ctrlKey || event.metaKey || event.altKey || focused("select, input[type=number]")) return;
  if (key === "ArrowLeft" || key === "ArrowRight") {
    play(0);
    seek(playhead.time + (key === "ArrowLeft" ? -1 : 1) * (event.shiftKey ? 1000 : 1000 / 60));
  } else if (key === " " && !focused("button, summary")) {
    play(playhead.direction === 0 ? 1 : 0);
  } else if (key.toLowerCase() === "r") {
    toggle(-1);
  } else {
    return;
  }
  event.preventDefault();
});

onThemeChange(() => {
  palette = readPalette();
  render();
});
new ResizeObserver(render).observe(fieldCanvas);

algorithmMenu.value = chart.algorithm;
rangeBox.valueAsNumber = chart.timeRange;
Object.assign(scrubBar, { min: chart.begin, max: chart.end });
render();
