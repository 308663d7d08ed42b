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
 * Hands a text over, and returns the receipt to show. Where the browser refuses the clipboard, that has the text.
 * @param {Handover} handover
 */
export async function handOver({ text, file, advice, awaits_a_paste }) {
  let outcome = file ? "downloaded" : "copied";
  if (file) download(file, text);
  else {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      outcome = "not-copied";
    }
  }
  const receipt = template(outcome);
  if (outcome === "not-copied") inside(receipt, "textarea").value = text;
  receipt.append(...advice.map((sentence) => make("p", "", sentence)));
  if (awaits_a_paste) receipt.append(template("box"));
  return receipt;
}

/**
 * Selects the text that the browser would not copy, if this receipt has one.
 * @param {HTMLElement} receipt
 */
export function selectWhatWasNotCopied(receipt) {
  const area = receipt.querySelector("textarea[readonly]");
  if (!(area instanceof HTMLTextAreaElement)) return;
  area.focus();
  area.select();
  area.scrollTop = 0;
}
