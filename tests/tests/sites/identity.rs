//! Which sites are one, and what the registry says of them.

use std::collections::HashSet;

use tagtone::prelude::*;
use tagtone::{Mode, Site, SiteId, registry};

use crate::{fired, sites_of};

#[track_caller]
pub fn assert_distinct(sites: &[&Site]) {
    let ids: HashSet<_> = sites.iter().map(|site| site.id()).collect();
    assert!(sites.len() > 1 && ids.len() == sites.len(), "{sites:#?}");
}

#[test]
fn a_held_site_is_a_constant_and_is_registered_unfired() {
    const HUM: &Site = audio_site!(SHIP, ENGINE);
    const ID: SiteId = HUM.id();
    static DRONE: &Site = audio_site!(remote SHIP, ENGINE);
    assert!(fired(|| audio_site!(SHIP)).is_empty());

    let hum = registry().get(ID).unwrap();
    assert!(std::ptr::eq(hum, HUM));
    assert_eq!(
        (hum.mode(), hum.is_remote(), hum.name()),
        (Mode::Held, false, None)
    );
    assert!(hum.item().ends_with("_unfired::HUM") && DRONE.item().ends_with("_unfired::DRONE"));
    assert!(DRONE.is_remote());
    assert_distinct(&[HUM, DRONE]);
}

#[test]
fn a_site_knows_its_file_and_line() {
    let (site, line) = (audio_site!(GUI), line!());
    assert_eq!(
        (site.file(), site.line()),
        (&*file!().replace('\\', "/"), line)
    );
}

#[test]
fn twins_differ_however_they_are_written() {
    use tagtone::audio_event as sound;
    use tagtone::tags::OK as YES;
    let sites = sites_of(|| {
        audio_event!(GUI, OK);
        audio_event!(GUI, OK);
        audio_event!(OK, GUI; on = 1);
        audio_event!(remote GUI, OK);
        audio_event!(GUI, YES);
        sound!(GUI, tagtone::tags::OK);
        audio_event!(start GUI, OK);
    });
    assert_distinct(&sites);
}

#[test]
fn a_generic_function_has_one_site() {
    tags! { GENERIC = 1; }
    fn fire<T>(_: T) {
        audio_event!(GENERIC);
    }
    let sites = sites_of(|| (fire(1), fire("a")));
    assert!(std::ptr::eq(sites[0], sites[1]));
    assert_eq!(registry().with_tags(&[GENERIC]).count(), 1);
}

#[test]
fn sites_that_share_a_name_share_the_id_and_keep_their_tags() {
    let sites = sites_of(|| {
        audio_event!(GUI, OK; name = "identity.shared");
        audio_event!(stop DOOR; name = "identity.shared");
    });
    let id = SiteId::named("identity.shared");
    assert_eq!((sites[0].id(), sites[1].id()), (id, id));
    assert_eq!(
        (sites[1].tags(), sites[1].mode()),
        (&[DOOR][..], Mode::Stop)
    );
    assert_eq!(registry().sites().filter(|site| site.id() == id).count(), 1);
    assert_eq!(registry().get(id).unwrap().tags(), [GUI, OK]);
}

#[test]
fn each_call_of_a_wrapper_that_is_given_tags_is_a_site() {
    const LEFT: u32 = 1;
    const RIGHT: u32 = 2;
    macro_rules! click {
        ($tag:ident, $side:expr) => {
            audio_event!(GUI, $tag; sub = $side)
        };
    }
    macro_rules! each {
        ($($tag:expr),*) => { $(audio_event!($tag);)* };
    }
    let first = line!() + 2;
    let sites = sites_of(|| {
        click!(OK, LEFT);
        click!(OK, RIGHT);
        audio_event!(GUI, OK);
        each!(OK, OK);
    });
    assert_distinct(&sites);
    let lines: Vec<_> = sites.iter().map(|site| site.line() - first).collect();
    assert_eq!(lines, [0, 1, 2, 3, 3]);
    assert!(sites.iter().all(|site| site.item().ends_with("_is_a_site")));
}

#[test]
fn a_site_wholly_in_a_macros_body_is_one_for_each_module() {
    tags! { WRAPPED = 1; }
    macro_rules! beep {
        () => {
            audio_event!(WRAPPED)
        };
    }
    let sites = sites_of(|| (beep!(), beep!()));
    assert_eq!(
        (sites[0].id(), sites[0].item()),
        (sites[1].id(), "sites::identity")
    );
    assert_eq!(registry().with_tags(&[WRAPPED]).count(), 1);
}

#[test]
fn the_table_finds_each_site_by_its_id_and_by_some_of_its_tags() {
    tags! { SOUGHT = 1; }
    let (both, one) = (audio_site!(SOUGHT, GUI), audio_site!(SOUGHT));
    let ids = |tags| Vec::from_iter(registry().with_tags(tags).map(Site::id));
    assert_eq!(ids(&[SOUGHT]), [both.id(), one.id()]);
    assert_eq!(ids(&[GUI, SOUGHT]), [both.id()]);
    assert!(
        registry()
            .get(SiteId::named("no site has this name"))
            .is_none()
    );
    for site in registry().sites() {
        assert!(std::ptr::eq(registry().get(site.id()).unwrap(), site));
    }
}
