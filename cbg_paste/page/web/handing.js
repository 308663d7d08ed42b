// Takes a text to the clipboard or to a download.
import { inside, make, template } from "./dom.js";

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const link = make("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Then says so in `place`. Where the browser refuses the clipboard, the text is shown there, selected.
 * @param {Handover} handover
 * @param {HTMLElement} place
 */
export async function handOver({ text, file, advice }, place) {
  let how = file ? "downloaded" : "copied";
  if (file) download(file, text);
  else {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      how = "refused";
    }
  }
  const receipt = template(how);
  receipt.append(...advice.map((sentence) => make("p", "", sentence)));
  for (const earlier of document.querySelectorAll(".receipt")) earlier.remove();
  place.append(receipt);
  if (how === "refused") {
    const area = inside(receipt, "textarea");
    area.value = text;
    area.focus();
    area.select();
    area.scrollTop = 0;
  }
  receipt.scrollIntoView({ block: "nearest" });
}
