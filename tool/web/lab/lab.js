// @ts-check
// The lab's page. Its state is which networks are looked at, and which policy is in focus.
import { byId, html } from "../base.js";
import { Replay } from "./replay.js";
import { report } from "./report.js";
import { showAdvice, showSources, showSummary, showTable } from "./summary.js";
import { showTimelines } from "./timeline.js";
import { showTradeoff } from "./tradeoff.js";

const scopes = report.networks.map((network) => ({ name: network.name, networks: [network], table: network.table }));
if (scopes.length > 1) scopes.unshift({ name: "All networks", networks: report.networks, table: report.pooled });
const state = { scope: scopes[0], focus: report.advice.policy };

const replay = new Replay(focusOn);
const scopeButtons = scopes.map((scope) => {
  const button = html("button", { type: "button" }, scope.name);
  button.addEventListener("click", () => {
    state.scope = scope;
    render();
  });
  return button;
});

/** @param {number} policy */
function focusOn(policy) {
  state.focus = policy;
  render();
}

function render() {
  const { networks, table } = state.scope;
  const roughness = (/** @type {typeof networks[0]} */ network) => network.table[report.advice.policy].bad;
  const middling = networks.toSorted((a, b) => roughness(a) - roughness(b))[Math.floor(networks.length / 2)];
  scopeButtons.forEach((button, index) => (button.ariaPressed = String(scopes[index] === state.scope)));
  showSummary(networks, table);
  showTable(table, state.focus, focusOn);
  showTradeoff(table, state.focus, focusOn);
  replay.show(middling, state.focus, showTimelines(networks, middling, state.focus));
}

byId("scopes", HTMLElement).append(...scopeButtons);
byId("scopes", HTMLElement).hidden = scopes.length === 1;
showAdvice();
showSources();
render();

// The charts are drawn to the pixel, so they are drawn again for a new width, or when a scroll bar comes.
let drawnWidth = document.body.clientWidth;
new ResizeObserver(() => {
  if (drawnWidth === document.body.clientWidth) return;
  drawnWidth = document.body.clientWidth;
  requestAnimationFrame(render);
}).observe(document.body);
