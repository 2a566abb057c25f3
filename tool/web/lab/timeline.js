// @ts-check
// The charts of each network over time, with the delay that was chosen on it.
import { byId, html, svg } from "../base.js";
import { chart, pathThrough, roundAxis } from "./axes.js";
import { fixedPolicy, minutes, ms, percent, report } from "./report.js";

/** @import { Network } from "./report.js" */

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
 * @param {Network} network
 * @param {number} focus
 * @param {number} width
 * @param {number} height
 */
function timeline(network, focus, width, height) {
  const { name, seconds, slowest, lossy, history, clip, table } = network;
  const ours = history[focus];
  const fixed = history[fixedPolicy];
  const { clock } = report.policies[focus];
  const up = delayAxis([slowest, ours.delay, fixed.delay]);
  const label = `Delay over time on ${name}`;
  const across = timeAxis(seconds, width);
  const { root, x, y, left, right, top, bottom } = chart({ width, height, across, up, label, gutter: 40 });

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
  const clipEnd = Math.min(clip.start + clip.step * clip.truth.x.length, seconds);
  const playhead = svg("line", { class: "playhead", y1: top, y2: bottom });
  const replayed = svg(
    "g",
    { visibility: "hidden" },
    svg("rect", { class: "clip", x: x(clip.start), y: top, width: x(clipEnd) - x(clip.start), height: bottom - top }),
    svg("text", { x: x((clip.start + clipEnd) / 2), y: top - 3, "text-anchor": "middle", "font-size": 10 }, "replay"),
    playhead,
  );
  root.append(
    replayed,
    svg("path", { class: "link", d: `M${left} ${bottom}${steps.join("")}V${bottom}z` }),
    svg("path", { class: "curve thin fixed", d: curve(fixed.delay) }),
    svg("path", { class: `curve ${clock}`, d: curve(ours.delay) }),
    ...marks(lossy, 0, "lost", "lost"),
    ...marks(ours.bad, 1, "bad", clock),
    ...(focus === fixedPolicy ? [] : marks(fixed.bad, 2, "bad", "fixed")),
  );

  const overall = `${ms(table[focus].delay)} of delay, ${percent(table[focus].bad)} bad frames`;
  const readout = html("output", { "aria-live": "off" }, overall);
  root.addEventListener("pointermove", ({ clientX }) => {
    const slice = Math.floor((clientX - root.getBoundingClientRect().left - left) / sliceWidth);
    const [packet, delay] = [slowest[slice], ours.delay[slice]];
    if (packet === undefined) return;
    readout.textContent =
      `${minutes(((slice + 0.5) * seconds) / slowest.length, 1)} · packet ${packet === null ? "lost" : ms(packet)}` +
      (delay === null ? "" : ` · delay ${ms(delay)} · ${ours.bad[slice]} bad`);
  });
  root.addEventListener("pointerleave", () => (readout.textContent = overall));

  const heading = html("div", { class: "titled" }, html("h3", {}, name), readout);
  return {
    element: html("div", { class: "timeline chart" }, heading, root),
    /** @param {number} time */
    showPlayhead(time) {
      replayed.removeAttribute("visibility");
      playhead.setAttribute("transform", `translate(${x(time).toFixed(1)})`);
    },
  };
}

/**
 * Draws a chart for each network, and gives the function that moves the playhead on that of `replayed`.
 * @param {Network[]} networks
 * @param {Network} replayed
 * @param {number} focus
 */
export function showTimelines(networks, replayed, focus) {
  const { label, clock } = report.policies[focus];
  const key = byId("focus-key", HTMLElement);
  Object.assign(key, { className: `key line ${clock}`, textContent: label, hidden: focus === fixedPolicy });
  const holder = byId("timelines", HTMLElement);
  const height = networks.length > 1 ? 170 : 280;
  const charts = networks.map((network) => timeline(network, focus, holder.clientWidth, height));
  holder.replaceChildren(...charts.map(({ element }) => element));
  return charts[networks.indexOf(replayed)].showPlayhead;
}
