// @ts-check
// The charts of each network over time, with the delay that was chosen on it.
import { byId, html, svg } from "../base.js";
import { chart, pathThrough, roundAxis } from "./axes.js";
import { fixedPolicy, minutes, ms, percent, report } from "./report.js";

/** @import { Clip } from "./clip.js" */
/** @import { Network } from "./report.js" */
/** @typedef {(network: Network, time: number) => void} Cue Replays a moment, given in seconds. */

/**
 * @param {number} seconds
 * @param {number} width In pixels.
 */
function timeAxis(seconds, width) {
  const step = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800].find((each) => seconds / each <= width / 75);
  return { most: seconds, step: step ?? 3600, label: (/** @type {number} */ value) => minutes(value) };
}

/**
 * Tall enough for nearly every value, so that one outage does not flatten the rest.
 * @param {(number | null)[][]} series
 */
function delayAxis(series) {
  const tops = series.map((values) => {
    const known = values.filter((value) => value !== null).sort((a, b) => a - b);
    return known[Math.floor(0.96 * known.length)] ?? 0;
  });
  return roundAxis(1.2 * Math.max(...tops, 1), 4, " ms");
}

/**
 * An arrow over each peak that runs off the chart. The highest have their values, as far as there is room.
 * @param {number[]} values For each slice.
 * @param {number} most The top of the axis.
 * @param {(slice: number) => number} centre
 * @param {{left: number, right: number, top: number}} plot
 */
function offScaleMarks(values, most, centre, { left, right, top }) {
  const labelWidth = 54;
  const peaks = [...values.keys()].filter((slice) => values[slice] > most).sort((a, b) => values[b] - values[a]);
  /** @type {[number[], number[]]} */
  const [arrows, labels] = [[], []];
  return peaks.flatMap((slice) => {
    const at = centre(slice);
    if (arrows.some((other) => Math.abs(other - at) < 7)) return [];
    arrows.push(at);
    const arrow = svg("path", { class: "off-scale", d: `M${at.toFixed(1)} ${top - 7}l3.5 6h-7z` });
    const x = Math.min(Math.max(at, left + labelWidth / 4), right - labelWidth / 4);
    if (labels.some((other) => Math.abs(other - x) < labelWidth)) return [arrow];
    labels.push(x);
    return [arrow, svg("text", { class: "peak", x, y: top - 10, "text-anchor": "middle" }, ms(values[slice], 0))];
  });
}

/**
 * Lets a mouse, a finger and the keyboard each point at a slice, and pick it.
 * @param {SVGElement} root
 * @param {{left: number, right: number, slices: number}} plot
 * @param {(slice: number | null) => void} point
 * @param {(slice: number, reveal: boolean) => void} pick A tap does not `reveal` the replay, so its values can be read.
 */
function listenForSlices(root, { left, right, slices }, point, pick) {
  let [current, touched] = [0, false];
  const moveTo = (/** @type {number} */ slice) => point((current = Math.min(Math.max(slice, 0), slices - 1)));
  const follow = (/** @type {MouseEvent} */ { clientX }) =>
    moveTo(Math.floor((slices * (clientX - root.getBoundingClientRect().left - left)) / (right - left)));
  root.addEventListener("pointermove", follow);
  root.addEventListener("pointerdown", (event) => {
    touched = event.pointerType === "touch";
    follow(event);
  });
  root.addEventListener("click", (event) => {
    follow(event);
    pick(current, !touched);
  });
  root.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType === "mouse" && document.activeElement !== root) point(null);
  });
  root.addEventListener("focus", () => moveTo(current));
  root.addEventListener("keydown", (event) => {
    /** @type {Record<string, number | undefined>} */
    const steps = { ArrowLeft: -1, ArrowRight: 1, PageDown: -20, PageUp: 20, Home: -slices, End: slices };
    const step = steps[event.key];
    if (step) moveTo(current + step);
    else if (event.key === "Enter" || event.key === " ") pick(current, true);
    else return;
    event.preventDefault();
  });
}

/**
 * @param {Network} network
 * @param {number} focus
 * @param {{width: number, height: number}} size
 * @param {Cue} cue
 */
function timeline(network, focus, { width, height }, cue) {
  const { name, seconds, slowest, lossy, history, table } = network;
  const ours = history[focus];
  const fixed = history[fixedPolicy];
  const { clock } = report.policies[focus];
  const up = delayAxis([slowest, ours.delay, fixed.delay]);
  const label = `Delay over time on ${name}`;
  const across = timeAxis(seconds, width);
  const plot = chart({ width, height, across, up, label, gutter: 40, top: 24 });
  const { root, x, y, left, right, top, bottom } = plot;

  const sliceWidth = (right - left) / slowest.length;
  const centre = (/** @type {number} */ slice) => left + (slice + 0.5) * sliceWidth;
  const curve = (/** @type {(number | null)[]} */ values) =>
    pathThrough(values.map((value, slice) => (value === null ? null : [centre(slice), y(value)])));
  /** @type {(counts: number[], row: number, kind: string, title: string) => SVGElement[]} */
  const marks = (counts, row, kind, title) => {
    const at = bottom + 9 + 11 * row;
    const d = counts.map((count, slice) => (count > 0 ? `M${centre(slice).toFixed(1)} ${at}v8` : "")).join("");
    return [
      svg("path", { class: `marks ${kind}`, d, "stroke-width": Math.max(sliceWidth, 1.5) }),
      svg("text", { x: left - 8, y: at + 8, "text-anchor": "end", "font-size": 10 }, title),
    ];
  };
  const steps = slowest.map((value, slice) => `V${y(value ?? 0).toFixed(1)}H${centre(slice + 0.5).toFixed(1)}`);
  const highest = slowest.map((value, slice) => Math.max(value ?? 0, ours.delay[slice] ?? 0));
  const playhead = svg("line", { class: "playhead", y1: top, y2: bottom });
  const band = svg("rect", { class: "clip", y: top, height: bottom - top });
  const replayed = svg("g", { visibility: "hidden" }, band, playhead);
  const cursor = svg("line", { class: "cursor", y1: top, y2: bottom, visibility: "hidden" });
  root.append(
    replayed,
    svg("path", { class: "link", d: `M${left} ${bottom}${steps.join("")}V${bottom}z` }),
    svg("path", { class: "curve thin fixed", d: curve(fixed.delay) }),
    svg("path", { class: `curve ${clock}`, d: curve(ours.delay) }),
    ...offScaleMarks(highest, up.most, centre, plot),
    ...marks(lossy, 0, "lost", "lost"),
    ...marks(ours.glitches, 1, "bad", focus === fixedPolicy ? "fixed" : "picked"),
    ...(focus === fixedPolicy ? [] : marks(fixed.glitches, 2, "bad", "fixed")),
    cursor,
  );

  const overall = `${ms(table[focus].lag)} of lag, ${percent(table[focus].glitches)} glitches`;
  const readout = html("output", { "aria-live": "off" }, overall);
  const watch = html("button", { type: "button", class: "watch", hidden: "" }, "Watch");
  const timeOf = (/** @type {number} */ slice) => ((slice + 0.5) * seconds) / slowest.length;
  const describe = (/** @type {number} */ slice) => {
    const [packet, delay] = [slowest[slice], ours.delay[slice]];
    const drawn = delay === null ? "" : ` · delay ${ms(delay)} · ${ours.glitches[slice]} glitch`;
    return `${minutes(timeOf(slice), 1)} · packet ${packet === null ? "lost" : ms(packet)}${drawn}`;
  };
  const point = (/** @type {number | null} */ slice) => {
    readout.textContent = slice === null ? overall : describe(slice);
    cursor.setAttribute("visibility", slice === null ? "hidden" : "visible");
    if (slice === null) return;
    cursor.setAttribute("transform", `translate(${centre(slice).toFixed(1)})`);
    root.setAttribute("aria-valuenow", timeOf(slice).toFixed(1));
    root.setAttribute("aria-valuetext", describe(slice));
  };
  const pick = (/** @type {number} */ slice, /** @type {boolean} */ reveal) => {
    cue(network, timeOf(slice));
    if (reveal) byId("replay", HTMLElement).scrollIntoView({ block: "nearest" });
    else watch.hidden = false;
    watch.onclick = () => pick(slice, true);
  };
  listenForSlices(root, { left, right, slices: slowest.length }, point, pick);
  const slider = { role: "slider", tabindex: 0, "aria-valuemin": 0, "aria-valuemax": seconds, "aria-valuenow": 0 };
  for (const [attribute, value] of Object.entries(slider)) root.setAttribute(attribute, String(value));

  const heading = html("div", { class: "titled" }, html("h3", {}, name), readout);
  return {
    element: html("div", { class: "timeline chart" }, heading, root, watch),
    /** @type {(clip: Clip | null, time: number) => void} */
    showPlayhead(clip, time) {
      replayed.setAttribute("visibility", clip ? "visible" : "hidden");
      if (!clip) return;
      const end = Math.min(clip.start + clip.step * clip.truth.x.length, seconds);
      band.setAttribute("x", x(clip.start).toFixed(1));
      band.setAttribute("width", (x(end) - x(clip.start)).toFixed(1));
      playhead.setAttribute("transform", `translate(${x(time).toFixed(1)})`);
    },
  };
}

/**
 * Draws a chart for each network, and gives the function that shows on them what is being replayed.
 * @param {Network[]} networks
 * @param {number} focus
 * @param {Cue} cue
 * @returns {(replayed: Network, clip: Clip, time: number) => void}
 */
export function showTimelines(networks, focus, cue) {
  const { label, clock } = report.policies[focus];
  const key = byId("focus-key", HTMLElement);
  Object.assign(key, { className: `key line ${clock}`, textContent: label, hidden: focus === fixedPolicy });
  const holder = byId("timelines", HTMLElement);
  const size = { width: holder.clientWidth, height: networks.length > 1 ? 180 : 280 };
  const charts = networks.map((network) => timeline(network, focus, size, cue));
  holder.replaceChildren(...charts.map(({ element }) => element));
  return (replayed, clip, time) =>
    charts.forEach(({ showPlayhead }, i) => showPlayhead(networks[i] === replayed ? clip : null, time));
}
