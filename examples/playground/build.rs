//! Has Cargo notice files that are added to the embedded catalog.

fn main() {
    println!("cargo::rerun-if-changed=audio");
}
