// The score: each playlist with its pieces and stems, what plays, and the change that waits.

import { api } from "../api.js";
import { newTable } from "../form/tables.js";
import { isReadOnly, perEdition, status } from "../state/connection.js";
import { selectedTable, selectTable } from "../state/selection.js";
import { isSameTable } from "../state/tables.js";
import { fill, h, on, say, set, whenSeen } from "../ui/dom.js";
import { seconds } from "../ui/format.js";
import { button, icon, iconButton } from "../ui/widgets.js";
import { Controls } from "./controls.js";
import { PieceLanes, playlistName } from "./piece.js";

/** @import { Music, Playlist } from "../protocol.js" */

/** @type {(playlist: Playlist, tags: string[] | null | undefined) => boolean} */
const isNamed = (playlist, tags) =>
  tags?.length === playlist.tags.length && tags.every((tag) => playlist.tags.includes(tag));

/**
 * @param {Playlist} playlist
 * @param {Controls} controls
 */
function playlistBlock(playlist, controls) {
  const { tags, bpm, beatsPerBar } = playlist;
  const table = ["music", playlistName(tags)];
  const pieces = playlist.pieces
    .filter(({ stems }) => stems.length)
    .map((piece) => new PieceLanes(playlist, piece));
  // On one scale, so that bars line up.
  const draw = () =>
    pieces.forEach((piece) => piece.draw(Math.max(...pieces.map(({ length }) => length))));
  const load = () => Promise.all(pieces.map((piece) => piece.load())).then(draw);
  const [state, play] = [
    h("span", "badge"),
    iconButton("play", `Play the playlist ${table[1]}`, () => controls.play(tags)),
  ];
  const name = button(table[1], () => selectTable(table), {
    class: "link title",
    title: "Show its keys",
  });
  const heading = h(
    "header",
    {},
    play,
    name,
    bpm && h("span", "dim", `${bpm} bpm, ${beatsPerBar} beats a bar`),
    state,
  );
  const silence = !pieces.length && h("p", "dim", "It plays nothing.");
  const element = h(
    "article",
    { class: "playlist", "aria-label": table[1] },
    heading,
    pieces.map((piece) => piece.element),
    silence,
  );
  on(element, {
    click: ({ target }) =>
      target instanceof Element && !target.closest("button") && selectTable(table),
  });
  draw();
  whenSeen(element, load);

  /** @param {Music} music */
  function update(music) {
    const [isPlaying, isNext] = [music.playing, music.waiting].map((each) =>
      isNamed(playlist, each?.playlist),
    );
    say(
      set(state, { class: `badge ${isNext ? "warn" : "good"}`, hidden: !isPlaying && !isNext }),
      isNext ? "next" : "playing",
    );
    play.hidden = music.status.game;
    element.classList.toggle("selected", isSameTable(selectedTable() ?? [""], table));
    if (pieces.filter((piece) => piece.update(music)).length) load();
  }
  return { element, update };
}

/** @type {(music: Music, playlists: Playlist[]) => [now: string, next: string]} */
function inWords({ playing, waiting }, playlists) {
  const playlist = playlists.find((each) => isNamed(each, playing?.playlist));
  const piece = playlist?.pieces.find(({ id }) => id === playing?.piece);
  /** @param {number} time In the piece's file. */
  const place = (time) => {
    if (!playlist?.bpm || !piece) return seconds(time);
    const beats = Math.floor(((time - piece.firstBeat) * playlist.bpm) / 60 + 1e-3);
    const { beatsPerBar } = playlist;
    return beats < 0
      ? "the pickup"
      : `bar ${Math.floor(beats / beatsPerBar) + 1}, beat ${(beats % beatsPerBar) + 1}`;
  };
  const now = playing
    ? `${playlistName(playlist?.tags ?? playing.playlist)} · ${place(playing.seconds)}`
    : "No music plays.";
  if (!waiting) return [now, ""];
  const next = waiting.playlist ? playlistName(waiting.playlist) : "Silence";
  const when =
    waiting.after === null ? "waits" : `takes over in ${Math.max(waiting.after, 0).toFixed(1)} s`;
  return [now, `${next} ${when}${waiting.at === null ? "" : `, at ${place(waiting.at)}`}`];
}

export function musicView() {
  const add = button([icon("plus"), "Playlist"], () => newTable("music"), { class: "last" });
  const controls = new Controls(add);
  const score = h("div", { class: "score", tabindex: -1 });
  const [now, next] = [h("span"), h("span", "warn")];
  /** @type {Playlist[]} */
  let playlists = [];
  /** @type {ReturnType<typeof playlistBlock>[]} */
  let blocks = [];

  const refresh = perEdition(async () => {
    const [answer, { tables }] = await Promise.all([
      api.playlists(),
      api.tables({ sections: ["music"] }),
    ]);
    // The weakest first, which begins with `default`.
    playlists = answer.playlists.toReversed();
    controls.arrange(
      playlists,
      tables.flatMap((table) => table ?? []),
    );
    blocks = playlists.map((playlist) => playlistBlock(playlist, controls));
    const { scrollTop } = score;
    fill(
      score,
      blocks.map(({ element }) => element),
      !blocks.length && h("p", "empty", "The catalog has no playlist."),
    );
    score.scrollTop = scrollTop;
  });
  status.watch(() => (add.hidden = isReadOnly()));

  return {
    name: "Music",
    element: h("section", "view music", controls.elements, score, h("footer", {}, now, next)),
    focus: () => score.focus(),
    async poll() {
      refresh();
      const music = await api.music();
      // With no game, a playlist of the editor's own stands for silence.
      const wanted = music.waiting?.playlist;
      if (music.waiting && !playlists.some((each) => isNamed(each, wanted)))
        music.waiting.playlist = null;
      controls.update(music);
      blocks.forEach((block) => block.update(music));
      inWords(music, playlists).forEach((text, at) => say([now, next][at], text));
      return music.status;
    },
  };
}
