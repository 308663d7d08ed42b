// Draws the elements that Python describes. Only the tags and attributes named here can come of them.
import { make, onPress } from "./dom.js";
import { searchWith } from "./reading.js";

/** @typedef {(action: Action, button: HTMLElement) => unknown} Act */

const TAGS = new Set(
  `b bdi blockquote button dd del details div dl dt fieldset form h1 h2 input ins label legend li nav ol p pre section
  span summary textarea ul`.split(/\s+/),
);

/**
 * @param {Drawing} drawing
 * @param {Act} act
 * @returns {HTMLElement}
 */
export function draw(drawing, act) {
  const tag = /** @type {"div"} */ (TAGS.has(drawing.tag) ? drawing.tag : "div");
  /** @type {HTMLElement} */
  const element = make(tag, drawing.classes.join(" "));
  for (const child of drawing.children) element.append(typeof child === "string" ? child : draw(child, act));

  const { action, verdict, id, dir, meaning } = drawing;
  if (action) {
    element.dataset.does = action.does;
    onPress(element, () => act(action, element));
  }
  if (verdict) element.dataset.verdict = verdict;
  if (id) element.dataset.question = id;
  if (dir) element.dir = "auto";
  if (meaning) explainOnPress(element, meaning);
  if (drawing.is_open) element.setAttribute("open", "");
  if (drawing.is_current) element.setAttribute("aria-current", "page");

  if (element instanceof HTMLButtonElement) element.type = "button";
  if (element instanceof HTMLFormElement) setUpForm(element, JSON.stringify(drawing));
  if (element instanceof HTMLInputElement) setUpInput(element, drawing);
  if (element instanceof HTMLTextAreaElement) {
    // A browser's spelling check may send what is typed to its maker.
    Object.assign(element, { name: drawing.name, value: drawing.value, rows: drawing.rows, spellcheck: false });
  }
  return element;
}

/**
 * What has been typed into each form and not yet sent, so that a look at another tab does not lose it.
 * @type {Map<string, string>}
 */
const drafts = new Map();

/**
 * @param {HTMLFormElement} form
 * @param {string} key is the same whenever this form is drawn again
 */
function setUpForm(form, key) {
  form.onsubmit = (event) => event.preventDefault();
  const field = form.elements.namedItem("add");
  if (!(field instanceof HTMLTextAreaElement)) return;
  field.value = drafts.get(key) ?? field.value;
  const lines = field.value.split("\n");
  for (const input of form.querySelectorAll("input")) input.checked = lines.includes(input.value);
  form.oninput = form.onchange = () => drafts.set(key, field.value);
}

/**
 * Makes a word open its meaning right under its own line.
 * @param {HTMLElement} word
 * @param {string} meaning
 */
function explainOnPress(word, meaning) {
  const note = make("span", "meaning", meaning);
  word.setAttribute("aria-expanded", "false");
  word.onclick = () => {
    if (note.isConnected) note.remove();
    else word.parentElement?.append(note);
    word.setAttribute("aria-expanded", String(note.isConnected));
  };
}

/**
 * An input is either a tick for one line of talk, or the search box.
 * @param {HTMLInputElement} input
 * @param {Drawing} drawing
 */
function setUpInput(input, { line, label = "" }) {
  if (line === undefined) {
    Object.assign(input, { type: "search", placeholder: label, spellcheck: false });
    input.setAttribute("aria-label", label);
    input.oninput = () => searchWith(input.value);
  } else {
    Object.assign(input, { type: "checkbox", value: line });
    input.onchange = () => tick(input, line);
  }
}

/**
 * Puts a ticked line into its form's field, or takes it out again.
 * @param {HTMLInputElement} input
 * @param {string} line
 */
function tick(input, line) {
  const field = /** @type {HTMLTextAreaElement} */ (input.form?.elements.namedItem("add"));
  const others = field.value.split("\n").filter((other) => other.trim() && other !== line);
  field.value = (input.checked ? [...others, line] : others).join("\n");
  field.rows = Math.max(3, others.length + 2);
}

/**
 * Returns what is typed into the form that a button belongs to.
 * @param {HTMLElement} button
 */
export function fieldsOf(button) {
  const form = button.closest("form");
  return form ? Object.fromEntries(new FormData(form)) : {};
}
