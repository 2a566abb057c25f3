// @ts-check
// The boxes that take a typed number. What one shows is always what is in use, except while it is being typed in.
import { byId } from "../base.js";

/**
 * Reads "90250", "1:30" or "-0:01.5" as milliseconds. Anything else is NaN.
 * @param {string} text
 */
export function parseTime(text) {
  const match = /^([-+]?)(?:(\d+):([0-5]?\d(?:\.\d*)?)|(\d+\.?\d*|\.\d+))$/.exec(text.trim());
  if (!match) return NaN;
  const [, sign, minutes, seconds, plain] = match;
  // Shifting the point in the text keeps 1.001 s at exactly 1001 ms.
  return (sign === "-" ? -1 : 1) * (plain ? Number(plain) : Number(minutes) * 60000 + Number(`${seconds}e3`));
}

/**
 * Makes a box apply its text on Enter or on leaving it. Escape takes the text back.
 * @param {HTMLInputElement} box
 * @param {() => string} inUse
 * @param {(text: string) => string | void} apply Returns what is wrong, if anything.
 * @returns {() => void} Shows the value in use, unless the box is being typed in.
 */
export function connectBox(box, inUse, apply) {
  const show = () => {
    box.value = inUse();
  };
  box.addEventListener("change", () => {
    if (box.value !== inUse()) byId("notice", HTMLElement).textContent = apply(box.value) ?? "";
    show();
  });
  box.addEventListener("blur", show);
  box.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") show();
    if (key === "Escape" || key === "Enter") box.blur();
  });
  return () => {
    if (document.activeElement !== box) show();
  };
}
