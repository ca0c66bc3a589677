//! The sites of the table in `docs/events.md`.

use tagtone::prelude::*;

mod ship {
    use tagtone::prelude::*;

    pub static HUM: &tagtone::Site = audio_site!(SHIP, ENGINE);

    pub struct Ship<'a, T>(pub &'a T);

    pub trait Weapon<T> {
        fn fire(&self);
    }

    impl<'a, T> Weapon<u8> for Ship<'a, T> {
        #[fires(start WEAPON, BEAM)]
        fn fire(&self) {}
    }
}

macro_rules! click {
    ($($tag:ident),*) => { audio_event!(GUI, $($tag),*) };
}

macro_rules! silence {
    () => { audio_event!(stop ALARM) };
}

fn main() {
    let fired = tagtone::record(|| {
        audio_event!(GUI, BUTTON, OK);
        audio_event!(remote OK, GUI, BUTTON; on = 1);
        ship::Weapon::fire(&ship::Ship(&0));
        click!(MENU, CANCEL);
        silence!();
        audio_event!(GUI; name = "menu.confirm");
    });
    let mut sites: Vec<_> = fired.iter().map(tagtone::Event::site).collect();
    sites.insert(3, ship::HUM);
    for site in sites {
        println!("{}", site.id());
    }
}
