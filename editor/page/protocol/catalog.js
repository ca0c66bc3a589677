// The catalog as its files have it, and the edits to them.

/** @import { Mode, Status, Subject, Table, Value } from "./basics.js" */

/**
 * @typedef {object} Site
 * @property {string} id
 * @property {string | null} name Its pinned name.
 * @property {string[]} tags Its `retag`, or else those in the code; heaviest first.
 * @property {string[] | null} written Those in the code, if it has a `retag`.
 * @property {Mode} mode
 * @property {string} item
 * @property {string} file
 * @property {number} line
 * @property {string[]} params The names of those that it gives.
 * @property {boolean} covered Whether it has a sound, or needs none, as `check` counts it.
 * @property {Table | null} source The rule that gives it its sound.
 * @property {boolean} overridden Whether it has a `[site.ID]`.
 * @property {string | null} flag
 */

/**
 * @typedef {object} Sites
 * @property {number} revision
 * @property {Record<string, number>} weights Of every declared tag. Any other weighs 50.
 * @property {Site[]} sites In the order of the source. Sites that share a name come once.
 */

/**
 * The first decodes every sound, so it may take seconds.
 * @typedef {object} Check
 * @property {number} revision
 * @property {{severity: "error" | "warning", code: string, message: string, file: string | null,
 *   line: number | null}[]} findings Errors first; at most 2,000, with `unbound` the first to be left out.
 * @property {number} total With those that were left out.
 * @property {string[]} notes
 */

/**
 * @typedef {object} Catalog
 * @property {number} revision
 * @property {string[]} files The TOML files that hold rules.
 * @property {Record<string, string[] | undefined>} names Of the tables of each section, but for `on` and `site`.
 * @property {Record<string, string | undefined>} speakers Each one's `LEVEL/NAME`, by the ID that it has as a site.
 * @property {string} soundsVersion Changes when a sound file does.
 * @property {string[]} sounds As `play` names them: the catalog's files, then `builtin:NAME`.
 */

/**
 * @typedef {object} Waveform
 * @property {number} seconds
 * @property {number} rate
 * @property {1 | 2} channels
 * @property {number[]} peaks From 0 to 1: `points` of them (default 120, at most 32,768).
 * @property {[number, number] | null} loop The file's own loop points, in seconds.
 */

/**
 * @typedef {object} Setting
 * @property {string[]} key Down to the value: `["play"]`, `["by", "distance", "fade"]`,
 *   `["layer", "near", "play"]`. `data` is one value.
 * @property {Value} value
 * @property {string | null} loses Why it does not count.
 */

/**
 * @typedef {object} Rule
 * @property {Table} table
 * @property {string} header Such as `[on."GUI OK"]`.
 * @property {string} file
 * @property {number} line
 * @property {Setting[]} settings In the file's order. An override's `retag`, `flag` and `was` are not here.
 * @property {Written | null} written None if only a pack has it.
 */

/**
 * @typedef {object} Cascade
 * @property {number} revision
 * @property {Site | null} site
 * @property {string[]} tags The event's own, heaviest first.
 * @property {string | null} line
 * @property {boolean} packs Whether any lie over the catalog, so that a setting may not be what is written.
 * @property {boolean} bound
 * @property {string[]} sounds What it may play, with globs expanded.
 * @property {Table | null} source The rule that gives them.
 * @property {Record<string, Value>} totals `volume_db` and `pitch_semitones`, added up, if any rule has them.
 * @property {Rule[]} rules The strongest first. A table that does not exist yet is made by an edit.
 * @property {string[]} notes
 */

/**
 * What would change if this table had a `play`.
 * @typedef {object} ReachQuestion
 * @property {Subject} subject
 * @property {Table} table `["on", TAGS]` or `["site", ID]`.
 */

/**
 * @typedef {object} Reach
 * @property {number} sites How many would take their sound from the table.
 * @property {number} unbound How many of those have none now.
 * @property {string[]} examples The IDs of the first 20.
 * @property {string | null} losesTo The header of a stronger rule, from which the subject itself would
 *   still take its sound.
 * @property {string[]} rivals The headers of those that would win once the game adds their tags; for an
 *   override, of those that do now.
 */

/**
 * @typedef {object} Change
 * @property {Table} table
 * @property {string[]} key As in a {@link Setting}, or any part of one from its start. `[]` is the table.
 * @property {Value | null} value Null removes the key, or the table; a rule or an override that this
 *   leaves empty goes too.
 * @property {Value | null} [was] What the user saw there, or null. If it is another value now, the edit is
 *   a `conflict`.
 */

/**
 * One step of undo, written whole or not at all. The server finds each table's file, and writes `was`
 * into a new override.
 *
 * - assign: `{table, key: ["play"], value: "ui/click.ogg"}`
 * - retag, flag: `{table: ["site", id], key: ["retag"], value: ["GUI", "OK"]}`; `key: ["flag"]`
 * - revert: `{table: ["site", id], key: ["retag"], value: null}`; with `key: []`, the whole override
 * - a fader: `{table: ["bus", name], key: ["volume_db"], value: -3}`
 *
 * @typedef {object} Edit
 * @property {string} label For undo, such as "assign GUI OK".
 * @property {Change[]} changes All in one file.
 * @property {number} revision Of what the user was looking at. Unless every change has its `was`, the edit
 *   is a `conflict` if the file has been changed by hand since.
 * @property {string} [file] Where a new table goes. By default, beside the rules most like it.
 * @property {string} [gesture] Edits in a row with the same text here are one step: for a drag.
 */

/**
 * An undo or a redo whose file was changed by hand is a `conflict`, and that file's steps are forgotten.
 * @typedef {object} Edited
 * @property {Status} status
 * @property {string} label
 * @property {string} file
 */

/**
 * `path` is where the file goes in the catalog, such as `sounds/door.wav`. No file is replaced: the
 * name gets a number. This is a step of undo, together with those before it of the same `gesture`.
 * @typedef {object} Uploaded
 * @property {Status} status
 * @property {string} sound As `play` names it.
 */

/**
 * A part of a JSON Schema, with the keywords of our own that `tagtone schema` writes.
 * @typedef {{
 *   type?: string, title?: string, description?: string, default?: number, minimum?: number,
 *   maximum?: number, const?: false, enum?: string[], anyOf?: Shape[], items?: Shape | Shape[],
 *   properties?: Record<string, Shape>, additionalProperties?: Shape | false, "x-unit"?: string,
 *   "x-order"?: number, "x-group"?: string, "x-types"?: string[], "x-needed"?: string[],
 * }} Shape
 */

/** @typedef {{key: string[], value: Value}} Entry An inner table with no key is one too, with `{}`. */

/**
 * A table as the catalog's own files have it, whatever a pack lays over that.
 * @typedef {object} Written
 * @property {Table} table As the file spells it.
 * @property {string} file
 * @property {number} line
 * @property {Entry[]} settings In the file's order.
 */

/**
 * Either these very tables, or all that are in such a section and in that level.
 * @typedef {{tables?: Table[], sections?: string[], level?: string}} TableChoice
 */

/** @typedef {{revision: number, tables: (Written | null)[]}} Tables Null for a named one that is not written. */

/**
 * @typedef {object} Piece
 * @property {string} id
 * @property {"intro" | "from" | "play" | "outro"} role
 * @property {string[]} after The tags of the playlist that a `from` follows.
 * @property {number} firstBeat In seconds of its file, as are the rest.
 * @property {number | null} end Of its `bars`.
 * @property {{name: string | null, files: string[], loopRegion: [number, number] | null,
 *   loopsByFile: boolean}[]} stems Its own `play` has no name.
 */

/**
 * @typedef {object} Playlist
 * @property {string[]} tags None for `default`.
 * @property {number | null} bpm
 * @property {number} beatsPerBar
 * @property {Piece[]} pieces
 * @property {string[]} params Those that its curves are over.
 */

/** @typedef {{revision: number, playlists: Playlist[]}} Playlists The strongest first. */

/**
 * @typedef {object} Script
 * @property {string[]} locales `world.locale` first.
 * @property {boolean} voiced Whether any rule plays `{line}`. If none does, no recording is missing.
 * @property {{name: string, texts: (string | null)[], takes: string[][], file: string,
 *   line: number | null}[]} lines With a text and the files for each locale: `fr-CA` has those of `fr`,
 *   but none has those of `world.locale`.
 */

export {};
