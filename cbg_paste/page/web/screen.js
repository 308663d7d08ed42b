// Draws one screen, as `screens.py` gave it.
import { fill, inBatches, inside, make, template } from "./dom.js";
import { drawSection, drawSpan } from "./sections.js";

/** @typedef {(offer: Offer, place: HTMLElement) => unknown} Act */

let notes = 0;

/**
 * @param {Offer} offer
 * @param {Act} act
 * @param {string} [look]
 * @param {HTMLElement} [place] where to say what came of it
 */
export function drawOffer(offer, act, look = "", place = status()) {
  const button = make("button", `button ${look}`, offer.label);
  const about = make("p", "about", ...offer.hint.map(drawSpan), " ", offer.loses && make("span", "loses", offer.loses));
  const hasNote = Boolean(offer.hint.length || offer.loses);
  about.id = `about-${++notes}`;
  if (hasNote) button.setAttribute("aria-describedby", about.id);
  button.disabled = offer.does === "nothing";
  button.dataset.does = offer.does;
  button.onclick = () => act(offer, place);
  return make("div", "offer", button, hasNote && about, !place.parentNode && place);
}

function status() {
  const place = make("div", "status");
  place.setAttribute("aria-live", "polite");
  return place;
}

/**
 * @param {Shown} shown
 * @param {Act} act
 */
function drawHeadline(shown, act) {
  const word = make("p", "word", shown.word.text);
  const heading = make("h1", "", ...shown.sentence.map(drawSpan));
  const top = make("div", "top", word, heading);
  word.id = "word";
  heading.tabIndex = -1;
  heading.setAttribute("aria-describedby", word.id);
  if (shown.verdict) top.dataset.verdict = shown.verdict;
  const card = make("div", `headline is-${shown.word.tone}`, top);
  if (shown.main.length) {
    const [buttons, place] = [make("div", "main"), status()];
    const next = make("div", "next", shown.question && drawQuestion(shown), buttons, place);
    fill(buttons, ...shown.main.map((offer, index) => drawOffer(offer, act, index ? "large" : "large primary", place)));
    card.append(next);
  }
  return card;
}

/** @param {Shown} shown */
function drawQuestion({ said, talk, question }) {
  const all = template("talk");
  all.append(...talk.map(({ who, text }) => make("p", "turn", who && make("b", "", who, "\n"), text)));
  return make("div", "asking", said && drawSection(said), all, make("h2", "question", question));
}

/**
 * @param {Project} project
 * @param {Act} act
 */
function drawProject({ title, word, sentence, chats, button }, act) {
  const chat = (/** @type {Project["chats"][0]} */ one) =>
    make(
      "li",
      "",
      make("div", "", make("b", "", one.title), make("p", "faint", one.facts)),
      one.button && drawOffer(one.button, act, "quiet"),
    );
  return make(
    "div",
    `project is-${word.tone}`,
    make("h2", "", title),
    inBatches(make("ul"), chats, chat, 6),
    make("p", "outlook", make("span", "word", word.text), " ", sentence),
    drawOffer(button, act),
  );
}

/**
 * @param {Shown} shown
 * @param {Act} act
 */
function drawTabs({ tabs }, act) {
  const bar = template("tabs");
  for (const { label, step, is_current } of tabs) {
    const tab = make("button", "", label);
    if (is_current) tab.setAttribute("aria-current", "page");
    tab.onclick = () => act({ label, hint: [], loses: "", does: "go", step }, bar);
    bar.append(tab);
  }
  return bar;
}

/**
 * @param {Shown} shown
 * @param {Act} act
 */
export function drawScreen(shown, act) {
  const { tabs, choices, preview, projects, sections, others } = shown;
  const rest = shown.verdict ? template("others") : make("div", "extras");
  rest.append(...others.map((offer) => drawOffer(offer, act)));
  const message = template("preview");
  inside(message, "pre").append(preview ?? "");
  return make(
    "div",
    `screen ${shown.command}`,
    tabs.length > 0 && drawTabs(shown, act),
    ...choices.map((offer) => make("div", "choice", drawOffer(offer, act, "quiet"))),
    drawHeadline(shown, act),
    preview && message,
    projects.length > 0 && inBatches(make("div", "projects"), projects, (one) => drawProject(one, act), 30),
    sections.length > 0 && inBatches(make("div", "sections"), sections, drawSection, 100),
    others.length > 0 && rest,
  );
}
