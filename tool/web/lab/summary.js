// @ts-check
// The parts of the page that are words and figures.
import { byId, html } from "../base.js";
import { fixedPolicy, mm, ms, percent, policyNamed, report, screenFigures, setPressed } from "./report.js";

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
  const gain = Math.round(fixed.lag - ours.lag);
  const when = gain > 0 ? "sooner" : "later";
  const claim =
    gain === 0
      ? ["legato draws ", html("em", { class: "even" }, "as soon"), " as"]
      : ["legato draws ", html("em", { class: when }, `${Math.abs(gain)} ms ${when}`), " than"];
  byId("headline", HTMLElement).replaceChildren(...claim, " a fixed 100\u00a0ms buffer");
}

/** The rows of each tile. One of the first two is the advised policy. */
function contenders() {
  const { unbridged } = report.advice;
  return [
    { name: "bridging", policy: policyNamed("legato-bridge") },
    { name: report.policies[unbridged].view === "extrapolated" ? "extrapolated" : "holding", policy: unbridged },
    { name: "Teeworlds", policy: policyNamed("teeworlds") },
    { name: "Source", policy: policyNamed("source") },
    { name: "fixed", policy: fixedPolicy },
  ];
}

/**
 * @param {typeof screenFigures[0]} figure
 * @param {Figures[]} table
 */
function tile({ key, title, format }, table) {
  const rows = contenders().map((row) => ({ ...row, value: table[row.policy][key] }));
  const most = Math.max(...rows.map(({ value }) => value)) || 1;
  const cells = rows.flatMap(({ name, policy, value }) => {
    const mark = { class: policy === report.advice.policy ? "advised" : "" };
    const bar = html("i", { class: report.policies[policy].clock, style: `width: ${(100 * value) / most}%` });
    return [html("span", mark, name), bar, html("span", mark, format(value))];
  });
  const ours = html("strong", {}, format(table[report.advice.policy][key]));
  return html("div", { class: "card tile" }, html("h3", {}, title), ours, html("div", { class: "bars" }, ...cells));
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
  const { view, smoothness } = policies[advice.policy];
  const ways = { linear: "", carried: "", hermite: " and Hermite curves", extrapolated: " and extrapolation" };
  const setting = view === "bridged" ? "bridging" : `smoothness set to ${smoothness}\u00a0ms${ways[view]}`;
  byId("lead", HTMLElement).textContent =
    `On ${nameOf(networks)}, with ${setting}, ${percent(ours.glitches)} of its frames freeze, pop or snap back. ` +
    `With the fixed buffer, ${percent(fixed.glitches)} do.`;
  byId("tiles", HTMLElement).replaceChildren(...screenFigures.map((figure) => tile(figure, table)));
  byId("warnings", HTMLElement).replaceChildren(
    ...[...networks, motion].flatMap(({ name, warnings }) => warnings.map((text) => warning(name, text))),
  );
}

/**
 * @param {Network[]} networks
 * @param {Figures[]} table
 * @param {number} focus
 * @param {(policy: number) => void} pick
 */
export function showTable(networks, table, focus, pick) {
  byId("table-title", HTMLElement).textContent = `Every policy, on ${nameOf(networks)}`;
  const rows = report.policies.map(({ label, clock, target }, policy) => {
    const { delay, bad, error, offPath, cost } = table[policy];
    const button = html("button", { type: "button", class: "key dot" }, label);
    setPressed(button, policy === focus);
    if (policy === report.advice.policy) button.append(html("span", { class: "badge" }, "advised"));
    const row = html(
      "tr",
      { class: clock },
      html("th", { scope: "row" }, button),
      ...screenFigures.map(({ key, format }) => html("td", {}, format(table[policy][key]))),
      ...[ms(delay), percent(bad), mm(error, 0), mm(offPath, 1)].map((text) => html("td", { class: "muted" }, text)),
      html("td", { class: "muted" }, ...(target ? [`${cost.toFixed(1)} ns `, html("small", {}, target)] : ["–"])),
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
  let restore = 0;
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code);
      copy.textContent = "Copied";
    } catch {
      // The clipboard is closed to a page that is served without TLS.
      getSelection()?.selectAllChildren(listing);
      copy.textContent = "Selected";
    }
    clearTimeout(restore);
    restore = window.setTimeout(() => (copy.textContent = "Copy"), 1500);
  });
}

export function showSources() {
  const motion = { ...report.motion, origin: report.motion.synthetic ? "a synthetic motion" : "the motion" };
  const items = [...report.networks, motion].map(({ name, origin, assumptions }) => {
    const assumed = assumptions.length > 0 ? ` Assumed: ${assumptions.join("; ")}.` : "";
    return html("li", {}, html("b", {}, name), `: ${origin}.${assumed}`);
  });
  byId("sources", HTMLElement).replaceChildren(...items);
}
