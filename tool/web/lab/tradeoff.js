// @ts-check
// The chart of lag against glitches.
import { byId, svg } from "../base.js";
import { chart, pathThrough, roundAxis } from "./axes.js";
import { ms, percent, report } from "./report.js";

/** @import { Figures, Policy } from "./report.js" */
/** @typedef {{x: number, y: number, width: number}} Box A line of text, by its centre. */

/** @type {(a: Box, b: Box) => boolean} */
const touch = (a, b) => Math.abs(a.x - b.x) <= (a.width + b.width) / 2 + 5 && Math.abs(a.y - b.y) <= 13;

/**
 * Finds a place beside a point where a label covers none of `taken`, and adds it to them. Null if there is none.
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {Box[]} taken
 * @param {{left: number, right: number, top: number, bottom: number}} plot
 */
function placeLabel(text, x, y, taken, plot) {
  const width = 7 * text.length;
  const aside = 14 + width / 2;
  const places = [[aside, -7], [aside, 0], [0, -18], [-aside, 0], [-aside, -14], [0, 18], [aside, 14], [0, 33], [aside, -22], [aside, -36]];
  const box = places
    .map(([dx, dy]) => ({ x: x + dx, y: y + dy, width }))
    .filter((at) => at.x - width / 2 > plot.left && at.x + width / 2 < plot.right + 14)
    .filter((at) => at.y >= plot.top && at.y < plot.bottom - 5)
    .find((at) => !taken.some((other) => touch(at, other)));
  if (!box) return null;
  taken.push(box);
  return svg("text", { x: box.x, y: box.y + 4, "text-anchor": "middle" }, text);
}

/** @param {Policy} policy */
const isOnKnob = ({ clock, view }) => clock === "legato" && view === "linear";

/** @param {Policy} policy */
function shortName(policy) {
  if (isOnKnob(policy)) return String(policy.smoothness);
  return policy.label.replace(/^(legato, (default, )?|as in )/, "");
}

/**
 * @param {Figures[]} table
 * @param {number} focus
 * @param {(policy: number) => void} pick
 */
export function showTradeoff(table, focus, pick) {
  const holder = byId("tradeoff", HTMLElement);
  const rows = report.policies.map((policy, index) => ({ ...table[index], policy, index }));
  const knob = rows.filter(({ policy }) => isOnKnob(policy));
  // The newest snapshot glitches in most frames, and would flatten the rest.
  const smooth = rows.filter(({ policy }) => policy.clock !== "newest");
  const across = roundAxis(1.05 * Math.max(...rows.map(({ lag }) => lag), 1), holder.clientWidth / 70, " ms");
  const up = roundAxis(1.2 * Math.max(...smooth.map(({ glitches }) => glitches), 0.4), 6, "%");
  const { clientWidth: width, clientHeight: height } = holder;
  const plot = chart({ width, height, across, up, label: "Lag against glitches" });
  const { root, x, y } = plot;
  const line = pathThrough(knob.map(({ lag, glitches }) => [x(lag), y(glitches)]));
  root.append(svg("path", { class: "curve legato", d: line }));

  // Hermite draws at the times of the default, so it has no point of its own.
  const shown = rows.filter(({ policy, index }) => policy.view !== "hermite" || index === focus);
  const taken = shown.map(({ lag, glitches }) => ({ x: x(lag), y: y(glitches), width: 12 }));
  const rank = (/** @type {typeof rows[0]} */ row) => (row.index === focus ? 0 : isOnKnob(row.policy) ? 2 : 1);
  const points = shown.sort((a, b) => rank(a) - rank(b)).map(({ lag, glitches, policy, index }, place, sorted) => {
    const [cx, cy, offScale] = [x(lag), y(glitches), glitches > up.most];
    const covered = sorted.slice(0, place).some((above) => Math.hypot(x(above.lag) - cx, y(above.glitches) - cy) < 10);
    const name = shortName(policy) + (offScale ? `, ${percent(glitches)}` : "");
    const point = svg(
      "g",
      { class: `point ${policy.clock}` },
      svg("title", {}, `${policy.label}: ${ms(lag)}, ${percent(glitches)} glitches`),
      offScale ? svg("path", { d: `M${cx} ${cy - 9}l8 14h-16z` }) : svg("circle", { cx, cy, r: 6 }),
      index === focus ? svg("circle", { class: "halo", cx, cy, r: 10 }) : "",
      covered ? "" : (placeLabel(name, cx, cy, taken, plot) ?? ""),
    );
    point.addEventListener("click", () => pick(index));
    return point;
  });
  root.append(...points.reverse());
  holder.replaceChildren(root);
}
