//! `tagtone import`, on small cases and on a real catalog and map.

mod broken;
mod brushes;
mod maps;
mod quake;
mod speakers;
mod veloren;
mod writing;
