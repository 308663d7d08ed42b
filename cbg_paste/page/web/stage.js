// The middle of the page: what it shows while it waits, when it fails, and where the reader is put on a new screen.
import { byId, fill, inside, make, onPress, template } from "./dom.js";
import { inUnits } from "./sources.js";

const SMALLEST_WORTH_A_BAR = 5e6; // bytes

export const stage = byId("stage");

/** @param {"start" | "busy" | "shown" | "trouble"} state */
function enter(state) {
  document.body.dataset.state = state;
}

export function showTheStart() {
  fill(stage);
  enter("start");
  window.scrollTo(0, 0);
}

/** @param {() => void} onCancel */
export function showBusy(onCancel) {
  const busy = template("busy");
  onPress(inside(busy, "button"), onCancel);
  fill(stage, busy);
  enter("busy");
}

/**
 * @param {number} done
 * @param {number} total
 */
export function showProgress(done, total) {
  const bar = stage.querySelector("progress");
  if (!bar || total < SMALLEST_WORTH_A_BAR) return;
  Object.assign(bar, { max: total, value: done });
  fill(inside(stage, "output"), `${inUnits(done)} of ${inUnits(total)}`);
}

/**
 * @param {import("./engine.js").Stop} stop
 * @param {() => void} onRetry
 */
export function showTrouble(stop, onRetry) {
  const card = template(stop.kind);
  card.querySelector("pre")?.append(stop.message);
  card.querySelector("button")?.addEventListener("click", onRetry);
  fill(stage, card);
  enter("trouble");
  inside(card, "h1").focus();
}

/**
 * Shows a screen, and puts the reader at its heading. After an answer, they are put at the next open question instead.
 * @param {HTMLElement} screen
 * @param {boolean} isAfterAnAnswer
 */
export function showScreen(screen, isAfterAnAnswer) {
  const hadQuestions = stage.querySelector(".question") !== null;
  fill(stage, screen);
  enter("shown");
  const next = isAfterAnAnswer && hadQuestions ? screen.querySelector(".question") : null;
  const target = next instanceof HTMLElement ? next : inside(screen, "h1");
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  if (next) next.scrollIntoView({ block: "nearest" });
  else window.scrollTo(0, 0);
}

/**
 * Shows what came of a press, right under its button's row, in place of any earlier such note.
 * @param {Element} button
 * @param {HTMLElement} receipt
 */
export function showReceipt(button, receipt) {
  const status = make("div", "status");
  status.setAttribute("role", "status");
  for (const earlier of document.querySelectorAll(".status")) earlier.remove();
  (button.closest(".buttons") ?? button).after(status);
  status.append(receipt);
  receipt.scrollIntoView({ block: "nearest" });
}

/**
 * Says something about the sources above the screen, with a way to undo it if there is one.
 * @param {string} words
 * @param {() => void} [undo]
 */
export function announce(words, undo) {
  const button = undo && make("button", "button quiet", "Undo");
  if (button) onPress(button, undo);
  fill(byId("notice"), words && make("div", "notice", make("p", "", words), button));
  if (words) byId("notice").scrollIntoView({ block: "nearest" });
}
