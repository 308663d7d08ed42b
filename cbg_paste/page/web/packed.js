/**
 * A part of the built file: gzip, in base64.
 * @param {string} text
 * @param {string} [type]
 */
export function unpacked(text, type = "application/octet-stream") {
  const source = new ReadableStream({
    start(controller) {
      controller.enqueue(bytesOf(text));
      controller.close();
    },
  });
  return new Response(source.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": type } });
}

/** @param {string} text */
function bytesOf(text) {
  if ("fromBase64" in Uint8Array) return Uint8Array.fromBase64(text);
  const letters = atob(text);
  const bytes = new globalThis.Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}
