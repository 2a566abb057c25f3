// @ts-check
// What every report's script shares. Users' text reaches the page only as text nodes, never as markup.

/** @returns {unknown} The JSON that the tool put in the page. */
export function pageData() {
  return JSON.parse(byId("data", HTMLScriptElement).text);
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * Makes an HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * Makes an SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * A colour of base.css as it now stands, for a canvas. It forces a layout, so keep it until `onThemeChange`.
 * @param {string} name Such as "accent".
 */
export function themeColor(name) {
  const probe = document.body.appendChild(html("span", { style: `color: var(--${name})` }));
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** @param {() => void} listener */
export function onThemeChange(listener) {
  systemIsDark.addEventListener("change", listener);
  byId("theme", HTMLButtonElement).addEventListener("click", listener);
}

byId("theme", HTMLButtonElement).addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : systemIsDark.matches;
  dataset.theme = dark ? "light" : "dark";
});
