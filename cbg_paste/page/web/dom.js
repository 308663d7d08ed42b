// The only way that anything gets into the page. A string becomes a text node, so it is never markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  return fill(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return parent;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * The page's own fixed words are in its templates.
 * @param {string} name
 */
export function template(name) {
  const { content } = /** @type {HTMLTemplateElement} */ (byId(`t-${name}`));
  return /** @type {HTMLElement} */ (content.children[0].cloneNode(true));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
export const inside = (parent, tag) => /** @type {HTMLElementTagNameMap[Tag]} */ (parent.querySelector(tag));

/**
 * Runs a button's action, but not for the second half of a double click: by then another button may be in its place.
 * @param {HTMLElement} button
 * @param {() => unknown} action
 */
export function onPress(button, action) {
  button.onclick = (event) => {
    if (event.detail < 2) action();
  };
}

/**
 * A long list is drawn a batch at a time, so that the page never freezes.
 * @template Thing
 * @template {HTMLElement} Parent
 * @param {Parent} parent
 * @param {Thing[]} things
 * @param {(thing: Thing) => HTMLElement} draw
 * @param {number} batch
 */
export function inBatches(parent, things, draw, batch) {
  const holder = make("div", "batches", parent);
  const more = template("more");
  let done = 0;
  const next = () => {
    parent.append(...things.slice(done, done + batch).map(draw));
    done += batch;
    if (done >= things.length) more.remove();
    else fill(inside(more, "span"), (things.length - done).toLocaleString("en"));
  };
  more.onclick = next;
  holder.append(more);
  next();
  return holder;
}
