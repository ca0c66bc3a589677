//! Turns TOML into typed tables, and says what is wrong where it cannot.
//!
//! A [`Value`] is what one key holds; a [`Table`] is declared with [`table!`]. Each has a [`Shape`],
//! from which both the messages and the schema for editors are made.

mod apart;
mod key;
mod named;
mod node;
mod shape;
mod slips;
mod syntax;
mod table;
mod unknown;

pub(crate) use apart::Apart;
pub(crate) use key::{Key, Refusal, Value, Written};
pub(crate) use named::{Name, Named};
pub(crate) use node::Node;
pub(crate) use shape::{KeyShape, Shape, key_name};
pub(crate) use syntax::{mend_backslashes, parse};
pub(crate) use table::{Part, Reading, Table, read_table, table, twice};
