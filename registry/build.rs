//! Cargo accepts a `links` key only from a package that has a build script.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}
