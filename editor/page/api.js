// The requests of `protocol.js`, with their types.

/** @import * as P from "./protocol.js" */

export const NO_ANSWER = "The editor does not answer. Is the game running?";

/** A request that the server answered with a failure. */
export class Refusal extends Error {
  /** @param {P.Failure} failure */
  constructor({ error, message }) {
    super(message);
    this.kind = error;
  }
}

/**
 * @param {string} route
 * @param {Record<string, string>} [query]
 * @param {RequestInit} [options]
 */
async function request(route, query, options) {
  const address = `api/${route}${query ? `?${new URLSearchParams(query)}` : ""}`;
  let response, text;
  try {
    response = await fetch(address, { cache: "no-store", ...options });
    text = await response.text();
  } catch (cause) {
    throw new Error(NO_ANSWER, { cause });
  }
  if (response.ok) return JSON.parse(text);
  const isJson = response.headers.get("content-type")?.includes("json");
  const message = text || `${response.status} ${response.statusText}`;
  throw new Refusal(isJson ? JSON.parse(text) : { error: "invalid", message });
}

/**
 * @param {string} route
 * @param {unknown} [body]
 */
function post(route, body = {}) {
  const headers = { "content-type": "application/json" };
  return request(route, undefined, { method: "POST", headers, body: JSON.stringify(body) });
}

export const api = {
  /** @type {() => Promise<P.Status>} */
  status: () => request("status"),
  /** @type {(search: string, show: string) => Promise<P.Feed>} */
  feed: (search, show) => request("feed", { search, show }),
  /** @type {() => Promise<unknown>} */
  clearFeed: () => post("feed/clear"),
  /** @type {() => Promise<P.Sites>} */
  sites: () => request("sites"),
  /** @type {() => Promise<P.Check>} */
  check: () => request("check"),
  /** @type {() => Promise<P.Catalog>} */
  catalog: () => request("catalog"),
  /** @type {(isOfLevel: boolean) => Promise<P.Shape>} */
  schema: (isOfLevel) => request("schema", { level: `${isOfLevel}` }),
  /** @type {(choice: P.TableChoice) => Promise<P.Tables>} */
  tables: (choice) => post("tables", choice),
  /** @type {() => Promise<P.Playlists>} */
  playlists: () => request("playlists"),
  /** @type {() => Promise<P.Music>} */
  music: () => request("music"),
  /** @type {() => Promise<P.Script>} */
  lines: () => request("lines"),
  /** @type {(sound: string, points: number) => Promise<P.Waveform>} */
  waveform: (sound, points) => request("waveform", { sound, points: `${points}` }),
  /** @type {(subject: P.Subject) => Promise<P.Cascade>} */
  explain: (subject) => post("explain", subject),
  /** @type {(question: P.ReachQuestion) => Promise<P.Reach>} */
  reach: (question) => post("reach", question),
  /** @type {(edit: P.Edit) => Promise<P.Edited>} */
  edit: (edit) => post("edit", edit),
  /** @type {(path: string, body: ArrayBuffer, gesture: string) => Promise<P.Uploaded>} */
  upload: (path, body, gesture) => request("upload", { path, gesture }, { method: "POST", body }),
  /** @type {() => Promise<P.Edited>} */
  undo: () => post("undo"),
  /** @type {() => Promise<P.Edited>} */
  redo: () => post("redo"),
  /** @type {(audition: P.Audition) => Promise<{silence?: string}>} */
  audition: (audition) => post("audition", audition),
  /** @type {(rehearsal: P.Rehearsal) => Promise<unknown>} */
  rehearse: (rehearsal) => post("rehearse", rehearsal),
  /** @type {(page: string, signal: AbortSignal) => Promise<unknown>} */
  stay: (page, signal) => request("stay", { page }, { method: "POST", signal }),
  /** @type {(bus?: string) => Promise<P.Mixer>} */
  mixer: (bus) => request("mixer", bus === undefined ? undefined : { bus }),
  /** @type {(bus: string) => Promise<unknown>} */
  resetLoudness: (bus) => post("mixer/reset", { bus }),
  /** @type {(monitor: P.Monitor) => Promise<unknown>} */
  monitor: (monitor) => post("monitor", monitor),
  /** @type {(from?: P.Point) => Promise<P.WorldMap>} */
  map: (from) => request("map", from && { x: `${from[0]}`, y: `${from[1]}`, z: `${from[2]}` }),
  /** @type {(level?: string) => Promise<P.Geometry>} */
  geometry: (level) => request("geometry", level === undefined ? undefined : { level }),
};
