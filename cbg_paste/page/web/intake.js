// Every way in: pasting, dropping and choosing.
import { byId } from "./dom.js";
import { membersOf } from "./dropped.js";

/**
 * @typedef {object} Taker
 * @property {(text: string, html?: string) => void} text
 * @property {(members: Member[], replacing?: string) => void} files
 */

const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

const LONGEST_TYPED = 30; // characters that come in at once; more than that is a paste

/** @type {string | undefined} */
let replacing;

/**
 * @param {string} id of the file input
 * @param {string} [path] of the file that gives way to what is chosen
 */
export function choose(id, path) {
  replacing = path;
  input(id).click();
}

/**
 * Returns the paste box in which an event happened, if it did in one.
 * @param {Event} event
 */
function boxOf({ target }) {
  return target instanceof HTMLTextAreaElement && target.matches(".box") ? target : null;
}

/** @param {Event} event */
function isInAField({ target }) {
  return target instanceof Element && target.matches("form textarea, [type=search]");
}

/** @param {Taker} take */
export function listen(take) {
  let typedLength = 0;
  const takeTheBox = (/** @type {HTMLTextAreaElement} */ box) => {
    const text = box.value;
    box.value = "";
    typedLength = 0;
    take.text(text);
  };

  document.addEventListener("paste", (event) => {
    if (isInAField(event) || !event.clipboardData) return;
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain");
    // A word processor copies a picture of the text too, and a file manager the names of the files.
    const hasFiles = [...event.clipboardData.files].some((file) => !text || !file.type.startsWith("image/"));
    if (hasFiles) membersOf(event.clipboardData).then(take.files);
    else take.text(text, event.clipboardData.getData("text/html"));
  });

  // A phone's keyboard may put the clipboard into the box as if it were typed.
  document.addEventListener("input", (event) => {
    const box = boxOf(event);
    if (!box) return;
    if (box.value.length - typedLength > LONGEST_TYPED) takeTheBox(box);
    typedLength = box.value.length;
  });
  document.addEventListener("keydown", (event) => {
    const box = boxOf(event);
    if (!box || event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    takeTheBox(box);
  });
  const firstBox = /** @type {HTMLTextAreaElement} */ (byId("box"));
  if (firstBox.value) takeTheBox(firstBox);

  let isOwnDrag = false;
  const showTarget = (/** @type {boolean} */ is) => document.body.classList.toggle("dragging", is && !isOwnDrag);
  document.addEventListener("dragstart", () => (isOwnDrag = true));
  document.addEventListener("dragend", () => (isOwnDrag = false));
  document.addEventListener("dragleave", (event) => event.relatedTarget || showTarget(false));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    showTarget(true);
  });
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    showTarget(false);
    if (isOwnDrag || !event.dataTransfer) return;
    if (event.dataTransfer.types.includes("Files")) membersOf(event.dataTransfer).then(take.files);
    else take.text(event.dataTransfer.getData("text/plain"), event.dataTransfer.getData("text/html"));
  });

  for (const id of ["files", "folder"]) {
    byId(`choose-${id}`).onclick = () => choose(id);
    input(id).oncancel = () => (replacing = undefined);
    input(id).onchange = () => {
      const chosen = [...(input(id).files ?? [])].map((data) => ({ path: data.webkitRelativePath || data.name, data }));
      take.files(chosen, replacing);
      replacing = undefined;
      input(id).value = "";
    };
  }
}
