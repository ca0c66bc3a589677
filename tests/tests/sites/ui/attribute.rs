use tagtone::prelude::*;

#[fires(GUI)]
struct Menu;

#[fires(GUI)]
const fn constant() {}

trait Close {
    #[fires(GUI)]
    fn close();
}

#[fires]
fn no_tag() {}

#[fires(GUI; volume = 0.5)]
fn unknown_key() {}

#[fires(GUI)]
fn mistake_in_the_body() -> u32 {
    "seven"
}

fn main() {
    // The items stay, so their uses add no errors.
    let _ = (Menu, constant(), no_tag(), unknown_key());
}
