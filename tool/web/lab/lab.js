// @ts-check
// The lab's page. Its state is which networks are looked at, which policy is in focus, and which moment is replayed.
// The first two are kept in the address, so that a reload or a link comes back to them.
import { byId, html } from "../base.js";
import { Replay } from "./replay.js";
import { report, setPressed } from "./report.js";
import { showAdvice, showSources, showSummary, showTable } from "./summary.js";
import { showTimelines } from "./timeline.js";
import { showTradeoff } from "./tradeoff.js";

/** @import { Network } from "./report.js" */

const scopes = report.networks.map((network) => ({ name: network.name, networks: [network], table: network.table }));
if (scopes.length > 1) scopes.unshift({ name: "All networks", networks: report.networks, table: report.pooled });
const state = { scope: scopes[0], focus: report.advice.policy };

const replay = new Replay(focusOn);
const scopeButtons = scopes.map((scope) => {
  const button = html("button", { type: "button" }, scope.name);
  button.addEventListener("click", () => {
    state.scope = scope;
    writeAddress();
    cueWorstStall();
    render();
  });
  return button;
});

function writeAddress() {
  const fields = { network: String(scopes.indexOf(state.scope)), policy: report.policies[state.focus].id };
  history.replaceState(null, "", `#${new URLSearchParams(fields).toString()}`);
}

function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const policy = report.policies.findIndex(({ id }) => id === fields.get("policy"));
  state.scope = scopes[Number(fields.get("network"))] ?? scopes[0];
  state.focus = policy < 0 ? report.advice.policy : policy;
  cueWorstStall();
  render();
}

/** @param {number} policy */
function focusOn(policy) {
  state.focus = policy;
  writeAddress();
  render();
}

/** Of several networks, on the one with the median share of glitches. */
function cueWorstStall() {
  const roughness = (/** @type {Network} */ network) => network.table[report.advice.policy].glitches;
  const networks = [...state.scope.networks].sort((a, b) => roughness(a) - roughness(b));
  replay.cue(networks[Math.floor(networks.length / 2)], null);
}

function render() {
  const { networks, table } = state.scope;
  scopeButtons.forEach((button, index) => setPressed(button, scopes[index] === state.scope));
  showSummary(networks, table);
  showTable(networks, table, state.focus, focusOn);
  showTradeoff(table, state.focus, focusOn);
  replay.show(state.focus, showTimelines(networks, state.focus, (network, time) => replay.cue(network, time)));
}

byId("scopes", HTMLElement).append(...scopeButtons);
byId("scopes", HTMLElement).hidden = scopes.length === 1;
showAdvice();
showSources();
followAddress();
addEventListener("hashchange", followAddress);

// The charts are drawn to the pixel, so they are drawn again for a new width, or when a scroll bar comes.
let drawnWidth = document.body.clientWidth;
new ResizeObserver(() => {
  if (drawnWidth === document.body.clientWidth) return;
  drawnWidth = document.body.clientWidth;
  requestAnimationFrame(render);
}).observe(document.body);
