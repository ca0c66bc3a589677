// The running engine, and what is played on it.

/** @import { Mode, Point, Status, Subject } from "./basics.js" */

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
 * @property {Outcome} outcome Of the last firing. While it has no sound in some of its surroundings, that
 *   is its outcome, and those are its subject's.
 * @property {string | null} sound The file that played last.
 * @property {Partial<Record<Outcome, number>>} outcomes How often each has happened. A stolen sound
 *   counts as played too.
 */

/**
 * The whole list to show, filtered by the server. `search`: words that must all be in the row's tags,
 * origin, ID or sound, in any case. `show`: `all` (default), `unbound`, or those that were ever
 * `played` or `refused` (unbound, cooldown, limit, stolen, out of range, paused, late, failed).
 * `limit`: 200 by default, 1,000 at most. To pause,
 * stop asking: the server goes on counting.
 * @typedef {object} Feed
 * @property {Status} status
 * @property {Row[]} rows The newest first. A row that keeps firing keeps its place, so that it can be
 *   clicked; it comes to the top again after 3 s of quiet.
 * @property {number} matching Rows that pass the filter, shown or not.
 * @property {number} unbound Rows whose outcome is that, whatever the filter.
 * @property {number} events All firings so far.
 * @property {number} missed Notices that came too fast to be counted.
 */

/**
 * Ends the last audition, and plays a sound as it is or an event through its rules, once.
 * `{}` only ends the last. If an event will not be heard, the answer's `silence` says why. An audition has an edit at once, and the game a moment later.
 * @typedef {object} Audition
 * @property {string} [sound]
 * @property {Excerpt} [excerpt] Of the sound.
 * @property {Subject} [subject]
 * @property {Record<string, number>} [params] Of the subject.
 * @property {number} [distance] Places the subject so far ahead of the listener.
 * @property {number} [speed] For its curves.
 * @property {number} [count]
 * @property {boolean} [joins] Leaves the last ones playing, as far as the subject's `limit` allows.
 * @property {string} [page]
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
 * @property {Channel | null} channel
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
 * @property {Analysis | null} analysis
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
 * Unsaved, and over when its page goes or the editor closes. What is left out keeps its value.
 * @typedef {object} Monitor
 * @property {string} bus
 * @property {boolean} [muted]
 * @property {boolean} [solo]
 * @property {string} [page]
 */

/**
 * @typedef {object} WorldMap
 * @property {Status} status
 * @property {string | null} level
 * @property {{at: Point, facing: Point} | null} listener The first of them.
 * @property {{at: Point, facing: Point}[]} listeners
 * @property {{name: string, at: Point, occlusion: number}[]} portals
 * @property {Sightline | null} sightline
 * @property {{name: string, low: Point, high: Point}[]} zones
 * @property {{serial: number, subject: Subject | null, sound: string, at: Point, min: number, max: number,
 *   occlusion: number, way: Point[] | null}[]} voices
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

/** @typedef {{from?: number, to?: number, loopFrom?: number}} Excerpt In seconds. With `loopFrom`, it loops. */

/**
 * With no game, the editor's own engine stands in for it. What is left out stays as it is.
 * @typedef {object} Rehearsal
 * @property {string[]} [context] Plays the music for it.
 * @property {boolean} [silent] Ends the music.
 * @property {Record<string, number>} [params]
 * @property {string} [level] Loads it. An empty name unloads.
 * @property {Point} [listener]
 * @property {string} [page]
 */

/** @typedef {{kind: "duck" | "when", cause: string, volumeDb: number}} Modifier As far as it has faded in. */

/**
 * A bus as it is steered now, with its curves and `when`s.
 * @typedef {object} Channel
 * @property {string} name
 * @property {{name: string, type: string, values: Record<string, number>, reductionDb: number}[]} effects
 *   The reduction is the most since the last answer.
 * @property {Modifier[]} modifiers
 * @property {number} lowpassHz
 * @property {number} highpassHz
 * @property {boolean} leftOut Whether a solo elsewhere silences it.
 */

/**
 * What leaves one bus. Its bands are evenly spaced in octaves, from 20 Hz to 20 kHz.
 * @typedef {object} Analysis
 * @property {number[]} spectrum The strongest tone in each band, in dBFS.
 * @property {number[]} curve The decibels that its filters add.
 * @property {number | null} momentary In LUFS; null for silence.
 * @property {number | null} short
 * @property {number | null} integrated Since the bus was first asked for, or reset.
 */

/**
 * @typedef {object} Music
 * @property {Status} status
 * @property {{playlist: string[], piece: string, file: string, seconds: number} | null} playing
 * @property {{playlist: string[] | null, after: number | null, at: number | null} | null} waiting
 *   The seconds until it takes over, and that time in the file that plays, as far as they are known.
 * @property {{sound: string, gain: number}[]} stems
 * @property {string[]} context
 * @property {Record<string, number>} params
 */

/**
 * From a place to the first listener.
 * @typedef {object} Sightline
 * @property {{name: string, material: string, blocks: number, at: Point, corners: Point[]}[]} walls
 *   On the straight line, each with the triangle that it crosses.
 * @property {Point[] | null} way The best through portals.
 */

export {};
