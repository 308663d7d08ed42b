// Passes input to the worker, draws the screen that comes back, and runs its actions.
import { byId, fill, inside, template } from "./dom.js";
import { canRun, Engine, Stop } from "./engine.js";
import { download, handOver } from "./handing.js";
import { choose, listen } from "./intake.js";
import { drawOffer, drawScreen } from "./screen.js";
import { inUnits, Sources } from "./sources.js";

const sources = new Sources();
const engine = new Engine(showProgress);
const stage = byId("stage");

/** @type {Step} */
let step = {};
/** @type {Step} */
let afterAPaste = {};
let turn = 0;

/** @param {"start" | "busy" | "shown" | "trouble"} state */
function enter(state) {
  document.body.dataset.state = state;
  if (state !== "shown") fill(byId("keep"));
}

/**
 * @param {number} done
 * @param {number} total
 */
function showProgress(done, total) {
  const bar = stage.querySelector("progress");
  if (!bar || total < 5e6) return;
  Object.assign(bar, { max: total, value: done });
  fill(inside(stage, "output"), `${inUnits(done)} of ${inUnits(total)}`);
}

function showBusy() {
  const busy = template("busy");
  inside(busy, "button").onclick = () => engine.stop(new Stop("stopped"));
  fill(stage, busy);
  enter("busy");
}

/** @param {unknown} error */
function showTrouble(error) {
  const stop = error instanceof Stop ? error : new Stop(canRun() ? "failed" : "too-old", String(error));
  const card = template(stop.kind);
  card.querySelector("pre")?.append(stop.message);
  card.querySelector("button")?.addEventListener("click", () => show(step));
  fill(stage, card);
  enter("trouble");
  inside(card, "h1").focus();
}

/**
 * Only the answer to the last order is ever drawn.
 * @param {Step} next
 * @param {boolean} [isQuick] the sources are as they were, so the old screen may stay for a moment
 */
async function show(next, isQuick = false) {
  const mine = ++turn;
  step = next;
  if (!sources.all.length && next.purpose !== "fresh-install") {
    fill(stage).removeAttribute("aria-busy");
    enter("start");
    return byId("box").focus();
  }
  if (!isQuick) showBusy();
  const slow = isQuick ? setTimeout(() => mine === turn && showBusy(), 300) : 0;
  stage.setAttribute("aria-busy", "true");
  try {
    const answer = await engine.ask({ job: "show", ...sources.forTheWorker(), step });
    if (mine === turn) draw(JSON.parse(answer));
  } catch (error) {
    if (mine === turn) showTrouble(error);
  } finally {
    clearTimeout(slow);
    if (mine === turn) stage.removeAttribute("aria-busy");
  }
}

/** @param {Shown} shown */
function draw(shown) {
  afterAPaste = shown.after_a_paste;
  fill(stage, drawScreen(shown, act));
  fill(byId("keep"), shown.keep && drawOffer(shown.keep, act));
  enter("shown");
  inside(stage, "h1").focus({ preventScroll: true });
  window.scrollTo(0, 0);
}

/**
 * A verdict never outlives a change of its sources.
 * @param {Step} [next]
 */
function sourcesChanged(next = {}) {
  afterAPaste = next;
  fill(byId("notice"));
  sources.draw((path) => remove([path]));
  show(next);
}

/** @param {string[]} paths */
function remove(paths) {
  if (document.body.dataset.state === "busy") engine.stop(new Stop("stopped"));
  sources.remove(paths);
  sourcesChanged();
}

/** @type {import("./screen.js").Act} */
function act(offer, place) {
  if (stage.hasAttribute("aria-busy")) return;
  switch (offer.does) {
    case "copy":
    case "download":
      return handOver(offer, place);
    case "go":
      return show(offer.step, true);
    case "ask-scope":
      return askForAScope(offer.step, place);
    case "choose":
      return choose("files", offer.paths);
    case "remove":
      return remove(offer.paths);
    case "retry":
      sources.renew();
      return show(step);
    case "keep":
      return engine.ask({ job: "keep", ...sources.forTheWorker(), step }).then((zip) => {
        download(offer.file, zip);
        fill(place, template("downloaded"));
      }, showTrouble);
  }
}

/**
 * @param {Step} next
 * @param {HTMLElement} place
 */
function askForAScope(next, place) {
  const form = template("scope");
  const field = inside(form, "textarea");
  field.value = next.scope ?? "";
  inside(form, "button").onclick = () => {
    field.value = field.value.trim();
    if (field.reportValidity()) show({ ...next, scope: field.value }, true);
  };
  fill(place, form);
  field.focus();
  field.select(); // so that typing replaces the broad scope
}

listen({
  text(text, html = "") {
    if (!text.trim()) return void fill(byId("notice"), template("no-text"));
    sources.addPaste(text, html);
    sourcesChanged(afterAPaste);
  },
  files(members, replacing = []) {
    if (!members.length) return void fill(byId("notice"), template("no-files"));
    sources.remove(replacing);
    sources.addFiles(members);
    sourcesChanged();
  },
});

byId("sample").onclick = () => {
  sources.addSample(JSON.parse(byId("sample-text").textContent ?? ""));
  sourcesChanged();
};
byId("fresh").onclick = () => show({ purpose: "fresh-install" });
byId("no-script").remove();
if (canRun()) engine.start();
else showTrouble(new Stop("too-old"));
