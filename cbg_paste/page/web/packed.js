// The end of the built file holds the worker and Python, in base64. So the page takes input before they are there.

/** @type {Map<string, Promise<Blob>>} */
const parts = new Map();

/**
 * As soon as the browser has read it. Its text then leaves the page, where it would take much memory.
 * @param {string} name
 */
export function part(name) {
  const coming =
    parts.get(name) ??
    elementOf(name).then((element) => {
      element.remove();
      return new Blob([bytesOf(element.textContent ?? "")]);
    });
  parts.set(name, coming);
  return coming;
}

/**
 * An element is whole once another follows it.
 * @param {string} name
 * @returns {Promise<Element>}
 */
function elementOf(name) {
  return new Promise((resolve, reject) => {
    const look = () => {
      const element = document.getElementById(`part-${name}`);
      if (element?.nextElementSibling) resolve(element);
      else if (document.readyState !== "loading") reject(new Error("this file was not downloaded to its end"));
      else setTimeout(look, 4);
    };
    look();
  });
}

/** @param {string} text */
function bytesOf(text) {
  if (typeof Uint8Array.fromBase64 === "function") return Uint8Array.fromBase64(text);
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

/**
 * @param {ArrayBuffer} bytes
 * @param {string} [type]
 */
export function unzipped(bytes, type = "application/octet-stream") {
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}
