//! A program of 10,000 sites, for the section `startup`.

#[macro_use]
#[path = "startup/program.rs"]
mod program;

ten_times! { ten_times! { hundred_sites!(); } }

fn main() -> Result<(), Box<dyn std::error::Error>> {
    program::run(10_000)
}
