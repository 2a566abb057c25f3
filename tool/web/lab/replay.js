// @ts-check
// Plays a network's clip under three policies, side by side.
import { byId, html, onThemeChange } from "../base.js";
import { clipAround } from "./clip.js";
import { minutes, policyNamed, report, setPressed } from "./report.js";
import { camerasFor, paintStage, paintStrip, readPalette } from "./stage.js";

/** @import { Clip } from "./clip.js" */
/** @import { Network } from "./report.js" */

/** Playing starts this long before the moment that is asked for. */
const runUpSeconds = 1;

/** @param {number} policy */
function makePane(policy) {
  const options = report.policies.map(({ label }) => html("option", {}, label));
  const select = html("select", { "aria-label": "Policy" }, ...options);
  select.selectedIndex = policy;
  const [stage, strip] = [html("canvas", { class: "stage" }), html("canvas", { class: "strip" })];
  const [behind, bad] = [html("span"), html("span")];
  const element = html("div", {}, select, stage, strip, html("p", { class: "titled" }, behind, bad));
  return { element, select, stage, strip, behind, bad };
}

export class Replay {
  #panes = [
    policyNamed("source"),
    report.advice.policy === report.advice.unbridged ? policyNamed("legato-bridge") : report.advice.unbridged,
    report.advice.policy,
  ].map(makePane);
  #seek = byId("seek", HTMLInputElement);
  #palette = readPalette();
  #network = report.networks[0];
  #clip = clipAround(this.#network.footage, 0);
  #cameras = camerasFor(this.#clip);
  #position = 0; // In frames.
  #playing = false;
  #closeUp = true;
  #request = 0;
  /** @type {(network: Network, clip: Clip, time: number) => void} */
  #onFrame = () => {};

  /** @param {(policy: number) => void} pick Called when the last pane is given another policy. */
  constructor(pick) {
    byId("panes", HTMLElement).append(...this.#panes.map(({ element }) => element));
    for (const { select } of this.#panes) select.addEventListener("change", () => this.#paint());
    this.#panes[2].select.addEventListener("change", () => pick(this.#panes[2].select.selectedIndex));
    byId("play", HTMLElement).addEventListener("click", () => this.#play(!this.#playing));
    byId("follow", HTMLElement).addEventListener("click", () => {
      this.#closeUp = !this.#closeUp;
      setPressed(byId("follow", HTMLElement), this.#closeUp);
      this.#paint();
    });
    this.#seek.addEventListener("input", () => {
      this.#position = this.#seek.valueAsNumber;
      this.#play(false);
      this.#paint();
    });
    onThemeChange(() => {
      this.#palette = readPalette();
      this.#paint();
    });
    this.#play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  /**
   * Goes to a moment, and plays it. With none, it goes to the worst stall, and stays paused if it is.
   * @param {Network} network
   * @param {number | null} moment In seconds.
   */
  cue(network, moment) {
    const { name, footage } = network;
    const time = moment ?? footage.worstStall ?? 0;
    const clip = clipAround(footage, time);
    const length = clip.truth.x.length;
    this.#network = network;
    this.#clip = clip;
    this.#cameras = camerasFor(clip);
    // Far enough in to have a trail, unless the moment is before that.
    const earliest = moment === null ? runUpSeconds : 0;
    this.#position = Math.min(Math.max(time - runUpSeconds - clip.start, earliest) / clip.step, length - 1);
    this.#seek.max = String(length - 1);
    byId("follow", HTMLElement).hidden = !this.#cameras.closeUp;

    const seconds = length * clip.step;
    const span = `${Math.round(seconds)} s of ${name}`;
    let about = `${span}, around ${minutes(time, 1)}.`;
    if (moment === null) {
      about = footage.worstStall === null ? `${span}, on which legato never stalls.` : `${span}, around its longest stall.`;
    } else if (time < clip.start || time > clip.start + seconds) {
      about = `${span}: the nearest to ${minutes(time, 1)} that this page can replay.`;
    }
    byId("replay-about", HTMLElement).textContent = `${about} Even dots are smooth motion; the gap to the ring is lag.`;
    if (moment !== null) this.#play(true);
    this.#paint();
  }

  /**
   * @param {number} focus The policy for the last pane.
   * @param {(network: Network, clip: Clip, time: number) => void} onFrame Told of each frame that is painted.
   */
  show(focus, onFrame) {
    this.#onFrame = onFrame;
    this.#panes[2].select.selectedIndex = focus;
    this.#paint();
  }

  /** @param {boolean} playing */
  #play(playing) {
    this.#playing = playing;
    byId("play", HTMLElement).textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.#request);
    if (playing) this.#request = requestAnimationFrame((now) => this.#tick(now, now));
  }

  /**
   * @param {number} now In ms.
   * @param {number} last
   */
  #tick(now, last) {
    const seconds = Math.min((now - last) / 1000, 0.1) * Number(byId("speed", HTMLSelectElement).value);
    const frames = seconds / this.#clip.step;
    // On a display near the clip's own rate, show each frame once: a beat between the two would look like a stall.
    this.#position = (this.#position + (Math.abs(frames - 1) < 0.1 ? 1 : frames)) % this.#clip.truth.x.length;
    this.#paint();
    this.#request = requestAnimationFrame((next) => this.#tick(next, now));
  }

  #paint() {
    const [clip, palette, frame] = [this.#clip, this.#palette, Math.floor(this.#position)];
    const tracks = this.#panes.map(({ select }) => clip.drawn[select.selectedIndex]);
    const camera = (this.#closeUp && this.#cameras.closeUp?.(frame, tracks)) || this.#cameras.whole;
    for (const { element, select, stage, strip, behind, bad } of this.#panes) {
      const drawn = clip.drawn[select.selectedIndex];
      const { clock } = report.policies[select.selectedIndex];
      element.className = `pane ${clock}`;
      paintStage(stage, { clip, drawn, frame, camera, color: palette[clock], palette });
      paintStrip(strip, { drawn, frame, palette });
      behind.textContent = `${Math.abs(drawn.delay[frame])} ms ${drawn.delay[frame] < 0 ? "ahead" : "behind"}`;
      bad.textContent = `${drawn.glitches} of ${clip.frames} frames glitch`;
    }
    const time = clip.start + frame * clip.step;
    this.#seek.valueAsNumber = frame;
    byId("clock", HTMLElement).textContent = minutes(time, 1);
    this.#onFrame(this.#network, clip, time);
  }
}
