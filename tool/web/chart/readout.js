// @ts-check
// The frame in numbers: the gauges, the key counters, and the objects that come next.
import { byId, html } from "../base.js";
import { chart, kindNames, replayKeys, songTime, stepAt } from "./data.js";

const tableRows = Array.from({ length: 6 }, () => html("tr", {}, ...Array.from({ length: 6 }, () => html("td"))));
byId("nearest", HTMLElement).append(...tableRows);

const keyTiles = replayKeys.map(({ name }) => html("div", { class: "key" }, html("small", {}, name), html("span")));
byId("keys", HTMLElement).append(...keyTiles);

/** Enough to tell a ten-thousandth of the field. */
const decimals = Math.max(4 - Math.floor(Math.log10(chart.scrollLength)), 0);

/** @type {(node: Element, value: string | number) => void} */
const write = (node, value) => {
  if (node.textContent !== String(value)) node.textContent = String(value);
};

/** @type {(steps: import("./data.js").Steps, time: number, digits: number) => string} */
const gauge = (steps, time, digits) => String(Number(steps.value[stepAt(steps, time)].toPrecision(digits)));

/** @param {import("./data.js").Frame} frame */
export function showReadout({ time, objects, keys }) {
  write(byId("clock", HTMLElement), songTime(time));
  write(byId("multiplier", HTMLElement), `${gauge(chart.multipliers, time, 3)}×`);
  write(byId("tempo", HTMLElement), chart.tempos.time.length ? gauge(chart.tempos, time, 4) : "none");
  write(byId("count", HTMLElement), objects.length);

  keys.forEach(({ count, held }, place) => {
    keyTiles[place].classList.toggle("held", held);
    write(keyTiles[place].children[1], count);
  });

  const { kind, column, start, end } = chart.objects;
  const coming = objects.filter(({ index }) => end[index] >= time);
  /** @param {import("./data.js").Placed} object */
  const cellsOf = ({ index, position, length }) =>
    [index, kindNames[kind[index]], column[index], start[index], position.toFixed(decimals), length.toFixed(decimals)];
  tableRows.forEach((row, place) => {
    const cells = place < coming.length ? cellsOf(coming[place]) : [];
    [...row.children].forEach((cell, i) => write(cell, cells[i] ?? ""));
  });
}
