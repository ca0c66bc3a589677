//! One page on which to hear Tagtone. `scripts/demo --web` builds and serves it.

#[cfg(target_arch = "wasm32")]
mod page;

#[cfg(target_arch = "wasm32")]
fn main() {
    page::open();
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    // Links the scene, so that `tagtone dump` finds its sites.
    use playground as _;

    println!("The playground runs in a browser. To build and serve it: scripts/demo --web");
}
