// Holds the visit: its sources and its state. It asks the worker for each screen, and runs that screen's buttons.
import { byId, fill, make, onPress, template } from "./dom.js";
import { draw, fieldsOf } from "./elements.js";
import { canRun, Engine, Stop } from "./engine.js";
import { download, handOver, selectWhatWasNotCopied } from "./handing.js";
import { choose, listen } from "./intake.js";
import { Keeper } from "./keeping.js";
import { part, unzipped } from "./packed.js";
import { unfoldForPrinting } from "./reading.js";
import { Sources } from "./sources.js";
import {
  announce,
  showBusy,
  showProgress,
  showReceipt,
  showScreen,
  showTheStart,
  showTrouble,
  stage,
} from "./stage.js";

const NOTHING_REMEMBERED = { version: "", files: {} };
const PATIENCE = 300; // milliseconds for which the old screen stays while the next is made

const sources = new Sources();
const engine = new Engine(showProgress);
const keeper = new Keeper(engine, (cards) => fill(byId("records"), ...cards.map((card) => draw(card, act))));

/** @type {State} */
let state = {};
let turn = 0; // only the answer to the last order is ever drawn
let zipName = "";
let lastCopied = "";
let hasHandedOver = false;

// Screens

/** The sample is never mixed with what is remembered, and is never remembered itself. */
const isApart = (/** @type {State} */ given) => sources.isTheSample || given.is_apart;

/**
 * @param {Order["job"]} job
 * @param {State} given
 * @param {object | null} [reply]
 */
function ask(job, given, reply) {
  const remembered = isApart(given) ? NOTHING_REMEMBERED : keeper.memory.settled;
  return engine.ask({ job, sources: sources.all, remembered, state: given, reply });
}

function remember() {
  return isApart(state) ? keeper.save([], {}) : keeper.save(sources.all, state);
}

const cancel = () => engine.stop(new Stop("stopped"));

/**
 * Shows the screen for a state, after a reply if there is one. If that is refused, says why under the button.
 * @param {State} next
 * @param {{ button?: HTMLElement, reply?: object | null, isAnAnswer?: boolean }} [cause]
 */
async function show(next, { button, reply, isAnAnswer = false } = {}) {
  const mine = ++turn;
  stage.setAttribute("aria-busy", "true");
  if (!sources.all.length && !next.record && !next.purpose && next.tab !== "records") return start();
  if (!button) showBusy(cancel);
  // A form stays longer, so that what was typed is still there if it is refused.
  const patience = button?.closest("form") ? 30 * PATIENCE : PATIENCE;
  const slow = setTimeout(() => button && mine === turn && showBusy(cancel), patience);
  try {
    await keeper.refresh();
    if (mine !== turn) return;
    /** @type {Shown} */
    const shown = JSON.parse(await ask("show", next, reply));
    if (mine !== turn) return;
    if ("refusal" in shown) {
      if (!button?.isConnected) throw new Stop("failed", shown.refusal);
      return showReceipt(button, make("p", "receipt refused", shown.refusal));
    }
    state = shown.state;
    zipName = shown.zip_name ?? "";
    document.body.classList.toggle("has-backups", Boolean(zipName) && !isApart(state));
    showScreen(draw(shown.screen, act), isAnAnswer);
    remember();
  } catch (error) {
    const stop = error instanceof Stop ? error : new Stop(canRun() ? "failed" : "too-old", String(error));
    if (mine === turn) showTrouble(stop, () => show(next));
  } finally {
    clearTimeout(slow);
    if (mine === turn) stage.removeAttribute("aria-busy");
  }
}

function start() {
  state = {};
  hasHandedOver = false;
  showTheStart();
  stage.removeAttribute("aria-busy");
  byId("box").focus({ preventScroll: true });
  remember();
}

/** Puts what has been remembered beyond Undo. Its answers are then the memory's, and no longer the visit's. */
async function settle() {
  if (await keeper.settle()) state = { ...state, answers: [], pick: null };
}

// Buttons

/** @type {import("./elements.js").Act} */
async function act(action, button) {
  if (stage.hasAttribute("aria-busy")) return;
  announce("");
  switch (action.does) {
    case "copy":
    case "download":
      return handOverAndReply(action, button);
    case "go":
      return show({ ...state, ...action.changes, ...fieldsOf(button) }, { button });
    case "reply":
      return show(state, { button, reply: { ...action.reply, ...fieldsOf(button) }, isAnAnswer: true });
    case "undo": {
      const answers = state.answers?.filter((_, click) => click !== action.click);
      return show({ ...state, answers }, { button, isAnAnswer: true });
    }
    case "open":
      stage.setAttribute("aria-busy", "true");
      if (state.record || state.tab === "records") await settle();
      return show({ ...state, record: action.record, tab: "next", pick: null, purpose: null });
    case "forget":
      return confirm(action.warning) && keeper.forget(action.record);
    case "choose":
      return choose("files", action.replacing);
    case "remove":
      return remove(action.path);
    case "print":
      return window.print();
  }
}

/**
 * @param {Handover} handover
 * @param {HTMLElement} button
 */
async function handOverAndReply(handover, button) {
  const receipt = await handOver(handover);
  if (handover.does === "copy") lastCopied = handover.text;
  hasHandedOver = true;
  if (handover.reply) await show(state, { button, reply: handover.reply });
  const place = button.isConnected ? button : stage.querySelector(`[data-does=${handover.does}]`);
  if (place) showReceipt(place, receipt);
  selectWhatWasNotCopied(receipt);
}

// Sources

/**
 * A verdict never outlives a change of its sources. The choice of a record and the answers do.
 * @param {State} [next]
 */
function sourcesChanged(next = { record: state.record, encoding: state.encoding, answers: state.answers }) {
  state = next;
  document.body.classList.toggle("is-the-sample", sources.isTheSample);
  sources.draw(remove);
  announce("");
  show(next);
}

/** Returns a function that brings the sources and the state back to what they are now. */
function wayBack() {
  const [sourcesBefore, stateBefore] = [sources.all, state];
  if (document.body.dataset.state === "busy") cancel();
  return () => {
    sources.all = sourcesBefore;
    sourcesChanged(stateBefore);
  };
}

/** @param {string} path */
async function remove(path) {
  // A backup that has gone to a chat must stay remembered, or else an older one would pass for the newest.
  const staysRemembered = hasHandedOver && keeper.memory.isOn && !isApart(state);
  const undo = wayBack();
  if (staysRemembered) await settle();
  const removed = sources.remove(path);
  sourcesChanged(sources.all.length || staysRemembered ? undefined : {});
  announce(`Removed ${removed}.${staysRemembered ? " Its backups stay remembered." : ""}`, undo);
}

async function startOver() {
  const hadSources = sources.all.length > 0 && !sources.isTheSample;
  const undo = wayBack();
  await keeper.settle();
  sources.all = [];
  sourcesChanged({});
  if (hadSources) announce("You started over.", undo);
}

function leaveTheSample() {
  if (!sources.isTheSample) return;
  sources.all = [];
  state = {};
}

/** @param {string} text */
const withoutLayout = (text) => text.replace(/\s+/g, " ").trim();

/**
 * @param {string} text
 * @param {string} [html]
 */
function takeText(text, html = "") {
  if (!text.trim()) return announce("There was no text in that. Go to the end of the chat, select all, and copy.");
  if (sources.all.length && withoutLayout(text) === withoutLayout(lastCopied)) {
    return announce("That is what this page copied for you. Paste it into ChatGPT, not here.");
  }
  leaveTheSample();
  const earlier = sources.addPaste(text, html);
  if (earlier) return announce(`That is the same as ${earlier.path}. If the chat has gone on, copy it again.`);
  sourcesChanged();
}

/**
 * @param {Member[]} members
 * @param {string} [replacing] the path of the one file that gives way to them
 */
function takeFiles(members, replacing) {
  if (!members.length) return announce("There were no files in that.");
  leaveTheSample();
  if (replacing && sources.has(replacing)) sources.remove(replacing);
  sources.addFiles(members);
  sourcesChanged();
}

// The page's fixed buttons

onPress(byId("sample"), async () => {
  const text = await unzipped(await (await part("sample")).arrayBuffer()).text();
  if (sources.all.length) return;
  sources.addSample(text);
  sourcesChanged({});
});
onPress(byId("rebuild"), () => show({ purpose: "rebuild", is_apart: true }));
onPress(byId("fresh"), () => show({ purpose: "fresh-install", is_apart: true }));
onPress(byId("start-over"), startOver);
onPress(byId("remember"), () => keeper.turnOn().then(remember));
onPress(byId("forget-all"), async () => {
  if (!confirm("Forget all your records on this device? Their backups and your answers will be deleted.")) return;
  await keeper.turnOff();
  show({ ...state, record: sources.all.length ? state.record : null, tab: "next" });
});
onPress(byId("zip"), async () => {
  try {
    download(zipName, await ask("zip", state));
    showReceipt(byId("zip"), template("zipped"));
  } catch (error) {
    showTrouble(new Stop("failed", String(error)), () => show(state));
  }
});

// Copying has replaced the chat on the clipboard, so a paste here may be the only copy that is left.
window.addEventListener("beforeunload", (event) => {
  const isRemembered = keeper.status === "on" && document.body.matches(".has-backups[data-state=shown]");
  if (keeper.status === "saving" || (sources.hasPastes && !isRemembered)) event.preventDefault();
});

// Another tab may have remembered a newer backup meanwhile.
window.addEventListener("focus", async () => {
  if ((await keeper.refresh()) && document.body.dataset.state === "shown") show(state);
});

listen({ text: takeText, files: takeFiles });
unfoldForPrinting();
byId("no-script").remove();
keeper.refresh();
if (canRun()) engine.start();
else showTrouble(new Stop("too-old"), () => {});
