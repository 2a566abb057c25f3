// @ts-check
// The parts of the page that are words and figures.
import { byId, html } from "../base.js";
import { distance, fixedPolicy, ms, percent, report } from "./report.js";

/** @import { Figures, Network } from "./report.js" */

/** @param {Network[]} networks */
function nameOf(networks) {
  const [{ name, synthetic }] = networks;
  return networks.length === 1 ? name : `${networks.length} ${synthetic ? "synthetic " : ""}networks`;
}

/**
 * @param {Figures} ours
 * @param {Figures} fixed
 */
function showHeadline(ours, fixed) {
  const gain = Math.round(fixed.delay - ours.delay);
  const claim =
    gain === 0
      ? ["legato draws ", html("em", {}, "as soon"), " as"]
      : ["legato draws ", html("em", {}, `${Math.abs(gain)} ms ${gain > 0 ? "sooner" : "later"}`), " than"];
  byId("headline", HTMLElement).replaceChildren(...claim, " a fixed 100\u00a0ms buffer");
}

/**
 * @param {string} title
 * @param {number} ours
 * @param {number} fixed
 * @param {(value: number) => string} format
 */
function tile(title, ours, fixed, format) {
  /** @type {(name: string, value: number) => HTMLElement[]} */
  const bar = (name, value) => [
    html("span", {}, name),
    html("i", { class: name, style: `width: ${(100 * value) / (Math.max(ours, fixed) || 1)}%` }),
    html("span", {}, format(value)),
  ];
  const bars = html("div", { class: "bars" }, ...bar("legato", ours), ...bar("fixed", fixed));
  return html("div", { class: "card tile" }, html("h3", {}, title), html("strong", {}, format(ours)), bars);
}

/**
 * A warning, in which commands stand between backquotes.
 * @param {string} source
 * @param {string} text
 */
function warning(source, text) {
  const parts = text.split("`").map((part, i) => (i % 2 ? html("code", {}, part) : part));
  return html("p", { class: "warning" }, html("b", {}, source), ": ", ...parts);
}

/**
 * How the advised setting compares with the fixed delay, on some of the networks.
 * @param {Network[]} networks
 * @param {Figures[]} table
 */
export function showSummary(networks, table) {
  const { motion, game, advice, policies } = report;
  const [ours, fixed] = [table[advice.policy], table[fixedPolicy]];
  byId("inputs", HTMLElement).textContent =
    `${nameOf(networks)} · ${motion.name}${motion.synthetic ? " (synthetic motion)" : ""} · ${game}`;
  showHeadline(ours, fixed);
  byId("lead", HTMLElement).textContent =
    `On ${nameOf(networks)}, with smoothness set to ${policies[advice.policy].smoothness}\u00a0ms, ` +
    `${percent(ours.bad)} of its frames stall or skip. With the fixed buffer, ${percent(fixed.bad)} do.`;
  byId("tiles", HTMLElement).replaceChildren(
    tile("Delay", ours.delay, fixed.delay, ms),
    tile("Bad frames", ours.bad, fixed.bad, percent),
    tile("Position error", ours.error, fixed.error, distance),
  );
  byId("warnings", HTMLElement).replaceChildren(
    ...[...networks, motion].flatMap(({ name, warnings }) => warnings.map((text) => warning(name, text))),
  );
}

/**
 * @param {Figures[]} table
 * @param {number} focus
 * @param {(policy: number) => void} pick
 */
export function showTable(table, focus, pick) {
  const rows = report.policies.map(({ label, clock, target }, policy) => {
    const { delay, bad, error, offPath, cost } = table[policy];
    const button = html("button", { type: "button", class: "key dot" }, label);
    button.ariaPressed = String(policy === focus);
    if (policy === report.advice.policy) button.append(html("span", { class: "badge" }, "advised"));
    const row = html(
      "tr",
      { class: clock },
      html("th", { scope: "row" }, button),
      ...[ms(delay), percent(bad), distance(error), distance(offPath)].map((text) => html("td", {}, text)),
      html("td", {}, `${cost.toFixed(1)} ns `, html("small", {}, target)),
    );
    row.addEventListener("click", () => {
      pick(policy);
      byId("rows", HTMLElement).querySelectorAll("button")[policy].focus({ preventScroll: true });
    });
    return row;
  });
  byId("rows", HTMLElement).replaceChildren(...rows);
}

export function showAdvice() {
  const { reasons, code } = report.advice;
  const scope = report.networks.length > 1 ? [html("p", { class: "muted" }, "For all the networks together.")] : [];
  byId("reasons", HTMLElement).replaceChildren(...scope, ...reasons.map((reason) => html("p", {}, reason)));
  const listing = byId("code", HTMLPreElement);
  listing.textContent = code;

  const copy = byId("copy", HTMLButtonElement);
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code);
      copy.textContent = "Copied";
    } catch {
      // The clipboard is closed to a page that is served without TLS.
      getSelection()?.selectAllChildren(listing);
      copy.textContent = "Selected";
    }
  });
}

export function showSources() {
  const items = report.networks.map(({ name, origin, assumptions }) => {
    const assumed = assumptions.length > 0 ? ` Assumed: ${assumptions.join("; ")}.` : "";
    return html("li", {}, html("b", {}, name), `: ${origin}.${assumed}`);
  });
  byId("sources", HTMLElement).replaceChildren(...items);
}
