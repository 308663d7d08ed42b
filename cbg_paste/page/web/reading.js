// Searching and printing the Record and the History. Both are drawn whole, so neither needs Python.
import { fill } from "./dom.js";

/**
 * Returns a text without its letter case and accents.
 * @param {string} text
 */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * Returns a row's words. A rewording counts in both of its forms.
 * @param {Element} row
 */
const wordsIn = (row) => folded([...row.children].map((part) => part.textContent).join(" "));

/**
 * Hides each row that lacks one of these words. It is hidden only on the screen, so a print still has everything.
 * @param {string} query
 */
export function searchWith(query) {
  const wanted = folded(query).split(/\s+/).filter(Boolean);
  const rows = [...document.querySelectorAll(".searchable")];
  let found = 0;
  for (const row of rows) {
    const words = wordsIn(row);
    const matches = wanted.every((word) => words.includes(word));
    row.classList.toggle("no-match", !matches);
    if (matches) found++;
    if (matches && wanted.length) row.closest("details")?.setAttribute("open", "");
  }
  const summary = document.querySelector(".matches");
  const outcome = found ? `${found.toLocaleString("en")} found.` : "Nothing here has those words.";
  summary?.setAttribute("role", "status");
  if (summary) fill(summary, wanted.length > 0 && outcome);
}

/** Has all that is folded away opened for as long as the browser prints. */
export function unfoldForPrinting() {
  /** @type {Element[]} */
  let opened = [];
  window.addEventListener("beforeprint", () => {
    opened = [...document.querySelectorAll("#stage details:not([open])")];
    for (const details of opened) details.setAttribute("open", "");
  });
  window.addEventListener("afterprint", () => {
    for (const details of opened) details.removeAttribute("open");
  });
}
