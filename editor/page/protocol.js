// What passes between the page and the server. These modules hold types alone.
//
// The page is served at `http://127.0.0.1:PORT/TOKEN/`, so every URL is relative: `api/feed`,
// `feed/view.js`. Any file under `page/` is served; `index.html` is the root. The policy allows the
// page's own scripts, styles and requests, and `data:` images: no inline script, `<style>` or `style`
// attribute (`element.style.x = ..` is fine).
//
// Bodies are JSON, but for an upload's. A failure has a status of 400 or more and a {@link Failure}.
// Nothing is pushed: the page asks again when it has drawn the last answer, about ten times a second,
// so a stalled page costs nothing. When a request fails the game is gone; it comes back at the same
// address, with another `run`.
//
// The routes `rehearse`, `stay`, `mixer/reset`, `tables`, `playlists`, `music` and `lines` are the page's
// own, and may change with it. The others are promised.
//
// | route                | takes                                  | gives             |
// |----------------------|----------------------------------------|-------------------|
// | GET  api/status      |                                        | Status            |
// | GET  api/feed        | ?search=&show=&limit=                  | Feed              |
// | POST api/feed/clear  |                                        | {}                |
// | GET  api/sites       |                                        | Sites             |
// | GET  api/check       |                                        | Check             |
// | GET  api/catalog     |                                        | Catalog           |
// | GET  api/schema      | ?level=true, for a level's             | Shape             |
// | POST api/tables      | TableChoice                            | Tables            |
// | GET  api/playlists   |                                        | Playlists         |
// | GET  api/lines       |                                        | Script            |
// | GET  api/waveform    | ?sound=&points=                        | Waveform          |
// | POST api/explain     | Subject                                | Cascade           |
// | POST api/reach       | ReachQuestion                          | Reach             |
// | POST api/edit        | Edit                                   | Edited            |
// | POST api/upload      | ?path=&gesture=, and the file's bytes  | Uploaded          |
// | POST api/undo        |                                        | Edited            |
// | POST api/redo        |                                        | Edited            |
// | POST api/audition    | Audition                               | {silence?}        |
// | POST api/rehearse    | Rehearsal                              | {}                |
// | GET  api/music       |                                        | Music             |
// | GET  api/mixer       | ?bus=, to analyse                      | Mixer             |
// | POST api/mixer/reset | {bus}, whose loudness begins anew      | {}                |
// | POST api/monitor     | Monitor                                | {}                |
// | GET  api/map         | ?x=&y=&z=, for a Sightline               | WorldMap          |
// | GET  api/geometry    | ?level=, for its file's                | Geometry          |
// | POST api/stay        | ?page=                                 | nothing, for ever |
//
// A page makes up a name for itself. What it sets under that name without saving it is undone a second
// after its last `stay` has closed.

export * from "./protocol/basics.js";
export * from "./protocol/catalog.js";
export * from "./protocol/engine.js";
