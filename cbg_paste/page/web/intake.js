// Every way in: pasting, dropping and choosing.
import { byId } from "./dom.js";
import { membersOf } from "./dropped.js";

/**
 * @typedef {object} Taker
 * @property {(text: string, html?: string) => void} text
 * @property {(members: Member[], replacing?: string[]) => void} files
 */

const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {string[]} */
let replacing = [];

/**
 * @param {string} id of the file input
 * @param {string[]} [paths] the sources that give way to what is chosen
 */
export function choose(id, paths = []) {
  replacing = paths;
  input(id).click();
}

/** @param {Taker} take */
export function listen(take) {
  const box = input("box");
  const isOwnField = (/** @type {Event} */ { target }) =>
    target instanceof HTMLTextAreaElement && target.id === "scope";
  const takeTheBox = () => {
    take.text(box.value);
    box.value = "";
  };

  document.addEventListener("paste", (event) => {
    if (isOwnField(event) || !event.clipboardData) return;
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain");
    // A word processor copies a picture of the text too, and a file manager the names of the files.
    const hasFiles = [...event.clipboardData.files].some((file) => !text || !file.type.startsWith("image/"));
    if (hasFiles) membersOf(event.clipboardData).then(take.files);
    else take.text(text, event.clipboardData.getData("text/html"));
  });

  // A phone's keyboard may put the clipboard into the box as if it were typed.
  let length = 0;
  box.addEventListener("input", () => {
    if (box.value.length - length > 30) takeTheBox();
    length = box.value.length;
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    takeTheBox();
    length = 0;
  });
  if (box.value) takeTheBox();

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
    input(id).onchange = () => {
      const chosen = [...(input(id).files ?? [])].map((data) => ({ path: data.webkitRelativePath || data.name, data }));
      take.files(chosen, replacing);
      replacing = [];
      input(id).value = "";
    };
  }
}
