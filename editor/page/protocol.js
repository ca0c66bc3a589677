// What passes between the page and the server. This module holds types alone.
//
// The page is served at `http://127.0.0.1:PORT/TOKEN/`, so every URL is relative: `api/feed`,
// `views/feed.js`. Any file under `page/` is served; `index.html` is the root. The policy allows the
// page's own scripts, styles and requests, and `data:` images: no inline script, `<style>` or `style`
// attribute (`element.style.x = ..` is fine).
//
// Bodies are JSON, but for an upload's. A failure has a status of 400 or more and a {@link Failure}.
// Nothing is pushed: the page asks again when it has drawn the last answer, about ten times a second,
// so a stalled page costs nothing. When a request fails the game is gone; it comes back at the same
// address, with another `run`.
//
// | route                | takes                           | gives       |
// |----------------------|---------------------------------|-------------|
// | GET  api/status      |                                 | Status      |
// | GET  api/feed        | ?search=&show=&limit=           | Feed        |
// | POST api/feed/clear  |                                 | {}          |
// | GET  api/sites       |                                 | Sites       |
// | GET  api/check       |                                 | Check       |
// | GET  api/catalog     |                                 | Catalog     |
// | GET  api/schema      |                                 | JSON Schema |
// | GET  api/waveform    | ?sound=&points=                 | Waveform    |
// | POST api/explain     | Subject                         | Cascade     |
// | POST api/reach       | ReachQuestion                   | Reach       |
// | POST api/edit        | Edit                            | Edited      |
// | POST api/upload      | ?path=, and the file's bytes    | Uploaded    |
// | POST api/undo        |                                 | Edited      |
// | POST api/redo        |                                 | Edited      |
// | POST api/audition    | Audition                        | {}          |
// | GET  api/mixer       |                                 | Mixer       |
// | POST api/monitor     | Monitor                         | {}          |
// | GET  api/map         |                                 | WorldMap    |
// | GET  api/geometry    |                                 | Geometry    |
//
// The schema is that of `tagtone schema`: a rule's keys are under `properties.on.additionalProperties`,
// an override's under `site`, a bus's under `bus`.

/**
 * @typedef {object} Failure
 * @property {"invalid" | "conflict" | "read-only" | "too-large" | "forbidden" | "not-found"} error
 *   422, 409, 403, 413, 403, 404. After a `conflict`, fetch anew what is shown.
 * @property {string} message For the user. It may have several lines, laid out for a fixed-width font.
 */

/** @typedef {boolean | number | string | unknown[] | {[key: string]: unknown}} Value A TOML value. */
/** @typedef {[number, number, number]} Point The game's own space: +Y is up. */
/** @typedef {"once" | "start" | "update" | "stop" | "held"} Mode */

/**
 * A table of the catalog: `["on", "GUI OK"]` (tags in any order), `["site", ID]` (the server writes
 * a pinned name in its place), `["defaults"]`, `["bus", NAME]`, `["music", TAGS]`, `["material", NAME]`,
 * `["world"]` or `["tags"]`. A cascade may also have `["speaker", "LEVEL/NAME"]`, which cannot be edited.
 * @typedef {string[]} Table
 */

/**
 * An event to ask about or to play. Feed rows and voices come with theirs; a site's is `{site: id}`.
 * @typedef {object} Subject
 * @property {string | null} [site] A site's ID.
 * @property {string[]} [tags] Those in the code. Needed unless its site is among the game's.
 * @property {string[]} [with] The tags that it adds at run time.
 * @property {string[]} [around] The tags of its emitter and of the context.
 */

/**
 * Small, and part of every answer that is polled.
 * @typedef {object} Status
 * @property {string} run Differs for each start of the server: then fetch everything anew.
 * @property {string} title The program's name, or the folder's.
 * @property {boolean} game False under `tagtone edit`: the feed and the map then stay empty.
 * @property {string | null} folder The catalog's, unless it is embedded.
 * @property {string | null} readOnly Why nothing can be edited.
 * @property {number} revision Grows when a file changes, by an edit or by hand: then fetch sites,
 *   check, catalog and the cascade anew.
 * @property {string | null} problem Why the files do not load now. The answers are then from the last
 *   catalog that did, with its revision, or fail if none has.
 * @property {number} reloads How often the engine has taken a changed catalog.
 * @property {string | null} undo The label of what would be undone.
 * @property {string | null} redo
 * @property {number} uploadLimit In bytes.
 */

/**
 * What became of an event. `pending`: it loads, or waits for its `delay`. `silent`: `play = []`.
 * `control`: a `stop` or an `update`, or a `start` of what already plays.
 * @typedef {"played" | "unbound" | "silent" | "out-of-range" | "cooldown" | "limit" | "stolen"
 *   | "paused" | "late" | "failed" | "pending" | "control"} Outcome
 */

/**
 * All firings of one site with the same own tags. Speakers and music have rows too, with no origin.
 * @typedef {object} Row
 * @property {number} key Stays the same within a run.
 * @property {Subject} subject With the surroundings of the last firing.
 * @property {string[]} tags Its own tags, heaviest first.
 * @property {Mode} mode
 * @property {{item: string, file: string, line: number} | null} origin
 * @property {number} count
 * @property {number} age Seconds since the last firing.
 * @property {Outcome} outcome Of the last firing.
 * @property {string | null} sound The file that played last.
 * @property {Partial<Record<Outcome, number>>} outcomes How often each has happened. A stolen sound
 *   counts as played too.
 */

/**
 * The whole list to show, filtered by the server. `search`: words that must all be in the row's tags,
 * origin, ID or sound, in any case. `show`: `all` (default), `unbound`, or those that were ever
 * `played` or `refused` (cooldown, limit, stolen, out of range, paused, late, failed).
 * `limit`: 200 by default, 1,000 at most. To pause,
 * stop asking: the server goes on counting.
 * @typedef {object} Feed
 * @property {Status} status
 * @property {Row[]} rows The newest first. A row that keeps firing keeps its place, so that it can be
 *   clicked; it comes to the top again after 3 s of quiet.
 * @property {number} matching Rows that pass the filter, shown or not.
 * @property {number} unbound Rows whose last firing was unbound, whatever the filter.
 * @property {number} events All firings so far.
 * @property {number} missed Notices that came too fast to be counted.
 */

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
 * @property {string[]} sounds As `play` names them: the catalog's files, then `builtin:NAME`.
 */

/**
 * @typedef {object} Waveform
 * @property {number} seconds
 * @property {number} rate
 * @property {1 | 2} channels
 * @property {number[]} peaks From 0 to 1: `points` of them (default 120, at most 2,000).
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
 */

/**
 * @typedef {object} Cascade
 * @property {number} revision
 * @property {Site | null} site
 * @property {string[]} tags The event's own, heaviest first.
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
 */

/**
 * @typedef {object} Change
 * @property {Table} table
 * @property {string[]} key As in a {@link Setting}, or any part of one from its start. `[]` is the table.
 * @property {Value | null} value Null removes the key, or the table; a rule or an override that this
 *   leaves empty goes too.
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
 * @property {number} revision Of what the user was looking at. If the file has been changed by hand
 *   since, the edit is a `conflict`. The editor's own edits never are.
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
 * name gets a number. This is a step of undo.
 * @typedef {object} Uploaded
 * @property {Status} status
 * @property {string} sound As `play` names it.
 */

/**
 * Ends the last audition, and plays a sound as it is or an event through its rules, once.
 * `{}` only ends the last. An audition has an edit at once, and the game a moment later.
 * @typedef {object} Audition
 * @property {string} [sound]
 * @property {Subject} [subject]
 * @property {Record<string, number>} [params] Of the subject.
 * @property {number} [distance] Places the subject so far ahead of the listener.
 */

/**
 * @typedef {object} Bus
 * @property {string} name
 * @property {string | null} parent
 * @property {number} volumeDb The catalog's: the fader.
 * @property {number} playerDb The player's own slider, which adds to it.
 * @property {boolean} playerMuted
 * @property {boolean} paused
 * @property {boolean} muted By the editor.
 * @property {boolean} solo
 * @property {[number, number]} peak Left and right after the fader, since the last answer; 1 is full scale.
 */

/**
 * @typedef {object} Voice
 * @property {number} serial Shared by the layers of one sound.
 * @property {Subject} subject
 * @property {string[]} tags
 * @property {string} sound
 * @property {string} bus
 * @property {number} gain At the listener, before the buses: 1 is the file's own level.
 * @property {number} time Seconds into the file.
 * @property {boolean} virtual
 * @property {boolean} looping
 * @property {boolean} paused
 */

/**
 * @typedef {object} Mixer
 * @property {Status} status
 * @property {Bus[]} buses The master first, and each after its parent.
 * @property {Voice[]} voices Real before virtual, then oldest first; at most 300.
 * @property {number} realVoices
 * @property {number} virtualVoices
 * @property {number} load The share of real time that mixing took since the last answer: at 1 it drops out.
 * @property {number} underruns
 * @property {number} streamUnderruns
 * @property {number} dropped Commands that the queue had no room for.
 * @property {number} clipBytes
 */

/**
 * Unsaved, and over when the editor closes. What is left out keeps its value.
 * @typedef {object} Monitor
 * @property {string} bus
 * @property {boolean} [muted]
 * @property {boolean} [solo]
 */

/**
 * @typedef {object} WorldMap
 * @property {Status} status
 * @property {{at: Point, facing: Point} | null} listener
 * @property {{name: string, low: Point, high: Point}[]} zones
 * @property {{serial: number, subject: Subject | null, sound: string, at: Point, min: number, max: number,
 *   occlusion: number}[]} voices
 *   The 500 nearest, with those that came and went since the last answer. Those have no subject,
 *   nor may a virtual voice among very many.
 *   Occlusion is from 0 to 1.
 * @property {number} geometry Changes when the geometry does: then fetch it anew.
 */

/**
 * @typedef {object} Geometry
 * @property {number[]} triangles Seven numbers each: x and z of three corners, then the share of a
 *   sound that it blocks. From above, a wall is a triangle with no area. At most 50,000, walls first.
 * @property {number} total How many triangles there are.
 */

export {};
