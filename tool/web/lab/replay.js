// @ts-check
// Plays a network's clip under three policies, side by side.
import { byId, html, onThemeChange } from "../base.js";
import { fixedPolicy, minutes, newestPolicy, report } from "./report.js";
import { camerasFor, paintStage, paintStrip, readPalette } from "./stage.js";

/** @import { Network } from "./report.js" */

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
  #panes = [newestPolicy, fixedPolicy, report.advice.policy].map(makePane);
  #seek = byId("seek", HTMLInputElement);
  #palette = readPalette();
  #clip = report.networks[0].clip;
  #cameras = camerasFor(this.#clip);
  #position = 0; // In frames.
  #playing = false;
  #closeUp = true;
  #request = 0;
  /** @type {(time: number) => void} */
  #onFrame = () => {};

  /** @param {(policy: number) => void} pick Called when the last pane is given another policy. */
  constructor(pick) {
    byId("panes", HTMLElement).append(...this.#panes.map(({ element }) => element));
    for (const { select } of this.#panes) select.addEventListener("change", () => this.#paint());
    this.#panes[2].select.addEventListener("change", () => pick(this.#panes[2].select.selectedIndex));
    byId("play", HTMLElement).addEventListener("click", () => this.#play(!this.#playing));
    byId("follow", HTMLElement).addEventListener("click", () => {
      this.#closeUp = !this.#closeUp;
      byId("follow", HTMLElement).ariaPressed = String(this.#closeUp);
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
   * @param {Network} network
   * @param {number} focus The policy for the last pane.
   * @param {(time: number) => void} onFrame Told the time of each frame that is painted.
   */
  show({ name, clip }, focus, onFrame) {
    if (clip !== this.#clip || this.#position === 0) {
      this.#position = Math.min(1 / clip.step, clip.truth.x.length - 1); // Far enough in to have a trail.
    }
    this.#clip = clip;
    this.#cameras = camerasFor(clip);
    byId("follow", HTMLElement).hidden = !this.#cameras.closeUp;
    this.#onFrame = onFrame;
    this.#seek.max = String(clip.truth.x.length - 1);
    this.#panes[2].select.selectedIndex = focus;
    byId("replay-about", HTMLElement).textContent =
      `The ${Math.round(clip.step * clip.truth.x.length)} s of ${name} where legato stalls most often. ` +
      "Even dots are smooth motion; the gap to the ring is delay.";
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
    const camera = (this.#closeUp && this.#cameras.closeUp?.(frame)) || this.#cameras.whole;
    for (const { element, select, stage, strip, behind, bad } of this.#panes) {
      const drawn = clip.drawn[select.selectedIndex];
      const { clock } = report.policies[select.selectedIndex];
      element.className = `pane ${clock}`;
      paintStage(stage, { clip, drawn, frame, camera, color: palette[clock], palette });
      paintStrip(strip, { drawn, frame, palette });
      behind.textContent = `${drawn.delay[frame]} ms behind`;
      bad.textContent = `${drawn.bad.filter(Boolean).length} of ${drawn.bad.length} bad`;
    }
    const time = clip.start + frame * clip.step;
    this.#seek.valueAsNumber = frame;
    byId("clock", HTMLElement).textContent = minutes(time, 1);
    this.#onFrame(time);
  }
}
