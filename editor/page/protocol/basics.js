// What many requests and answers share.

/**
 * @typedef {object} Failure
 * @property {"invalid" | "conflict" | "read-only" | "too-large" | "forbidden" | "not-found"} error
 *   422, 409, 403, 413, 403, 404. After a `conflict`, fetch anew what is shown.
 * @property {string} message For the user. It may have several lines.
 */

/** @typedef {boolean | number | string | unknown[] | {[key: string]: unknown}} Value A TOML value. */
/** @typedef {[number, number, number]} Point The game's own space: +Y is up. */
/** @typedef {"once" | "start" | "update" | "stop" | "held"} Mode */

/**
 * A table of the catalog: `["on", "GUI OK"]` (tags in any order), `["site", ID]` (the server writes
 * a pinned name in its place), `["defaults"]`, `["bus", NAME]`, and so for each section. In a level,
 * `["speaker", "LEVEL/NAME"]`, and so for zones and portals. The keys that stand in no table are those of
 * `["file", NAME]` or `["level", LEVEL]`.
 * @typedef {string[]} Table
 */

/**
 * An event to ask about or to play. Feed rows and voices come with theirs; a site's is `{site: id}`.
 * @typedef {object} Subject
 * @property {string | null} [site] A site's ID.
 * @property {string[]} [tags] Those in the code. Needed unless its site is among the game's.
 * @property {string[]} [with] The tags that it adds at run time.
 * @property {string[]} [around] The tags of its emitter and of the context.
 * @property {string} [line]
 * @property {string} [speaker] `LEVEL/NAME`, in place of the site and the tags.
 */

/**
 * Small, and part of every answer that is polled.
 * @typedef {object} Status
 * @property {string} run Differs for each start of the server: then fetch everything anew.
 * @property {string} title The program's name, or the folder's.
 * @property {boolean} game False under `tagtone edit`: the feed then stays empty.
 * @property {string | null} folder The catalog's, unless it is embedded.
 * @property {string | null} readOnly Why nothing can be edited.
 * @property {number} revision Grows when a file changes, by an edit or by hand: then fetch sites,
 *   check, catalog and the cascade anew.
 * @property {string | null} problem Why the files do not load now. The answers are then from the last
 *   catalog that did, with its revision, or fail if none has.
 * @property {number} reloads How often the engine has taken a changed catalog.
 * @property {string | null} undo The label of what would be undone.
 * @property {string | null} redo
 * @property {Held[]} held
 * @property {number} uploadLimit In bytes.
 * @property {number} dropLimit In files.
 */

/**
 * A change of the sound that is not saved. `loop` is an audition that goes on until it is ended; `music`
 * and `level` are a `Rehearsal`'s.
 * @typedef {{kind: "muted" | "solo" | "loop" | "music" | "level", bus?: string}} Held
 */

export {};
