// Draws a view's sections: lines, tables, excerpts and the timeline.
import { inBatches, make, template } from "./dom.js";

/** @param {Span} span */
export function drawSpan({ text, tone, meaning }) {
  const tag = tone === "removed" ? "del" : tone === "added" ? "ins" : "span";
  return make(tag, tone ?? "", meaning ? term(text, meaning) : text);
}

/**
 * A word that opens its meaning under the line.
 * @param {string} word
 * @param {string} meaning
 */
function term(word, meaning) {
  const button = make("button", "term", word);
  const note = make("p", "meaning", make("b", "", word), " ", meaning);
  button.title = meaning;
  button.setAttribute("aria-expanded", "false");
  button.onclick = () => {
    if (note.isConnected) note.remove();
    else button.closest("h1, .line, .about, .batches")?.after(note);
    button.setAttribute("aria-expanded", String(note.isConnected));
  };
  return button;
}

/** @param {Item} item */
function drawItem(item) {
  if (item.is === "table") {
    const row = (/** @type {Span[][]} */ cells) =>
      make("tr", "", ...cells.map((cell) => make("td", "", ...cell.map(drawSpan))));
    return inBatches(make("table"), item.rows, row);
  }
  if (item.is === "excerpt") {
    const excerpt = template("excerpt");
    const [, word, rest] = /^(\s*\S*)(.*)$/s.exec(item.after) ?? [];
    excerpt.querySelector(".number")?.append(String(item.number));
    excerpt.querySelector("mark")?.before(item.before);
    excerpt.querySelector("mark")?.append(word || " ");
    excerpt.querySelector("mark")?.after(rest);
    return excerpt;
  }
  const words = make("span", "words", ...item.spans.map(drawSpan));
  const line = make("p", `line indent-${item.indent}`, item.marker && make("span", "marker", item.marker, " "), words);
  if (item.marker) line.dataset.marker = item.marker;
  return line;
}

/** @param {Section} section */
export function drawSection({ name, title, items, lane }) {
  const section = make("div", "section", title && make("h2", "", title), inBatches(make("div"), items, drawItem));
  section.dataset.name = name;
  if (lane) section.dataset.lane = lane;
  return section;
}
