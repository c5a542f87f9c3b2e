// Finds the files that an assignment or a tournament names: among those dropped here, or the site's lessons.
import { importFiles } from "../workshop/importer.js";
import { readPlan } from "./plan-text.js";

/** @typedef {[text: string | undefined, refusal: string]} Reading */

/** A large track takes a while, and the plan is checked as it is typed. @type {WeakMap<object, Reading>} */
const tracks = new WeakMap();
/** @type {Map<string, string>} */
const lessons = new Map();

/** Like the command line, it follows a byte-order mark. @param {Uint8Array<ArrayBuffer>} bytes */
export const asText = (bytes) => new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]]).decode(bytes);

/** @param {string} name */
export async function siteLesson(name) {
  if (!lessons.has(name)) {
    const response = await fetch(`lessons/${encodeURIComponent(name.toLowerCase())}.md`).catch(() => undefined);
    if (response?.ok) lessons.set(name, await response.text());
  }
  return lessons.get(name);
}

/** @type {(name: string, bytes: Uint8Array<ArrayBuffer>) => Promise<Reading>} */
async function readTrack(name, bytes) {
  if (!tracks.has(bytes)) {
    const outcome = await importFiles([{ bytes: bytes.slice().buffer, name }], []);
    if (outcome?.incomplete)
      return [undefined, `${name} is half of a ROS map. Import the map, and name its export here`];
    if (outcome) tracks.set(bytes, [outcome.imported?.json, `${name}: ${outcome.refusal}`]);
  }
  return tracks.get(bytes) ?? [undefined, `${name} is still being read`];
}

/**
 * @param {import("../pkg/botyard_referee_web.js").Inputs} inputs
 * @param {string} text
 * @param {import("./kept.js").Files} dropped
 */
export async function supplyNamedFiles(inputs, text, dropped) {
  const { top, tasks } = readPlan(text);
  for (const key of ["track", "map", "venue", "lesson"]) {
    for (const name of [top, ...tasks].flatMap((table) => table[key] ?? []).map((it) => String(it).trim())) {
      const fileName = name.replace(/.*[/\\]/, "");
      const bytes = dropped.get(fileName.toLowerCase());
      const missing = `there is no built-in ${key} “${name}”. If it is a file, drop it here too`;
      /** @type {Reading} */
      let reading = [key === "lesson" && !bytes ? await siteLesson(name) : undefined, missing];
      if (bytes) reading = key === "track" ? await readTrack(fileName, bytes) : [asText(bytes), ""];
      inputs.setText(name, ...reading);
    }
  }
}
