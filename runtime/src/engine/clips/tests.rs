use super::*;
use crate::engine::fixture::Fixture;
use crate::engine::ids::SoundId;

const RULES: &str = "on.A.play = ['builtin:click', 'builtin:impact']";

#[test]
fn a_file_loads_once_for_all_who_wait() {
    let mut fixture = Fixture::new(RULES);
    let asset = fixture.catalog.assets().next().unwrap();
    let ids = [0, 1].map(|index| SoundId { serial: 1, index });
    for id in ids {
        let fetched = fixture
            .clips
            .cache
            .fetch(&asset, Some(id), None, &mut fixture.loader);
        assert!(matches!(fetched, Fetched::Pending));
    }
    assert_eq!(fixture.loader.0.len(), 1);
    assert_eq!(fixture.load(), ids);
    assert!(fixture.clips.cache.plays(&asset, None, &mut fixture.loader));
}

#[test]
fn a_preload_asks_for_one_file_at_a_time() {
    let (mut fixture, engine) = (Fixture::new(RULES), std::sync::Arc::new(()));
    let progress = Progress::of(&std::sync::Arc::downgrade(&engine));
    fixture.clips.preload(
        &[],
        (&fixture.catalog, fixture.world.locales()),
        progress.clone(),
    );
    let steps = [(); 3].map(|()| {
        fixture.load();
        fixture
            .clips
            .advance_preloads(false, crate::units::Rate::STANDARD, &mut fixture.loader);
        (fixture.loader.0.len(), progress.fraction())
    });
    assert_eq!(steps, [(1, 0.0), (1, 0.5), (0, 1.0)]);
}
