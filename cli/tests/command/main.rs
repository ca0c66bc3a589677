//! The `tagtone` command, run as its users run it.

mod apply;
mod bundle;
mod check;
mod desk;
mod dialogue;
mod dump;
mod editing;
mod editor;
mod effects;
mod explain;
mod import;
mod init;
#[cfg(unix)]
mod killed;
mod limits;
mod music;
mod pack;
mod play;
mod render;
mod shell;
mod space;
mod starship;
mod succession;
mod twins;
mod wav_headers;
mod whole_loop;
mod world;
