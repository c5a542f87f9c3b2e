// A whole lesson as the end of an address. Browsers never send that part to a server.
import { MAX_LESSON_BYTES } from "./lesson.js";

export const SHARED_PREFIX = "#/shared/";
const VERSION = 1;
const TOO_LARGE = `it is larger than ${MAX_LESSON_BYTES / 1e6} MB`;

/** @param {Blob} lesson */
export async function pack(lesson) {
  if (lesson.size > MAX_LESSON_BYTES) throw new Error(TOO_LARGE);
  const packed = await new Response(lesson.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `${VERSION}-${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * Throws a clause about "it", the link.
 * @param {string} code
 */
export async function unpack(code) {
  // A link at the end of a sentence often takes the full stop or a bracket with it.
  const [, version, body = ""] = code.match(/^(\d+)-([\w-]+)/) ?? [];
  if (Number(version) > VERSION) throw new Error("it is from a newer Botyard");
  let size = 0;
  const bounded = new TransformStream({
    transform: (chunk, out) => ((size += chunk.length) > MAX_LESSON_BYTES ? out.error() : out.enqueue(chunk)),
  });
  try {
    const bytes = Uint8Array.from(atob(body.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
    return await new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(bounded),
    ).text();
  } catch (error) {
    throw new Error(size > MAX_LESSON_BYTES ? TOO_LARGE : "it is damaged or cut short", { cause: error });
  }
}

/**
 * Tells one link from another: gzip ends with a checksum and the length.
 * @param {string} code
 */
export const fingerprint = (code) => code.replace(/[^\w-].*/, "").slice(-16);
