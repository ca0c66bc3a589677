// Prints the ID of each event. Laid out badly on purpose; blank lines part the items.
use tagtone::prelude::*;

struct A; struct B; struct Pair<T>(T); trait Run<T = ()> { fn run(&self); }

impl A { fn f() { audio_event!(GUI, OK) } }

impl B { fn f() { audio_event!(GUI, OK) } }

impl A { #[fires(GUI, OK)] fn g() {} }

impl B { #[fires(GUI, OK)] fn g() {} }

impl<T : Copy,> Run<T> for Pair::<Box<T,>> where { fn run(&self) { audio_event!(GUI, OK) } }

impl Run for Pair<extern fn(u8,)> { fn run(&self) { audio_event!(GUI, OK) } }

#[cfg(debug_assertions)] fn profiled() { audio_event!(GUI, OK) }

#[cfg(not(debug_assertions))] fn profiled() { audio_event!(GUI, OK) }

macro_rules! click { ($($tag:ident),*) => { audio_event!($($tag),*) } }
fn twins() { let _ = ("é } \" {", '}', "two
lines"); audio_event!(GUI, OK);	audio_event!(GUI, OK); (|| { audio_event!(GUI, OK; on = 1) })();
audio_event!(start GUI, OK); audio_event!(GUI, OK; name = "pinned"); click!(GUI, OK); click!(GUI, OK,MENU); click!(GUI, OK) }

extern "C" fn nothing(_: u8) {}

fn main() {
let fired = tagtone::record(|| { A::f(); B::f(); A::g(); B::g(); Pair(Box::new(1)).run();
Pair(nothing as extern "C" fn(u8)).run(); profiled(); twins() });
for event in &fired { println!("{}", event.site().id()) } }
