//! Identical sites in one function: `dump` never leaves an override on the wrong one.

use std::collections::BTreeMap;

use tagtone::tools::{Program, Project};

use crate::desk::Desk;

const CATALOG: &str = "audio/catalog.toml";

/// The ID of a `once` site in the module `game`, by the recipe in `docs/events.md`.
pub fn id(item: &str, ordinal: &str, tag: &str) -> String {
    let id = mix(hash("game") ^ hash(&format!("{item}\nonce\n{ordinal}")));
    format!("{:016x}", mix(id ^ hash(tag)))
}

fn mix(mut x: u64) -> u64 {
    x = (x ^ x >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d049bb133111eb);
    x ^ x >> 31
}

fn hash(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100000001b3);
    mix(text.bytes().fold(0xcbf29ce484222325, step))
}

/// A function's sites are written as words, each a letter that only the test knows the site by.
/// `a=x` is pinned to `x`, `a@` gives `at`, `a!` goes through a wrapper, and `/` is an empty line.
struct Game {
    desk: Desk,
    item: &'static str,
    is_one_line: bool,
    ids: BTreeMap<char, String>,
}

impl Game {
    /// Each site gets an override, with its letter as the subtitle.
    fn new(sites: &str) -> Self {
        Self::laid_out(sites, false)
    }

    fn laid_out(sites: &str, is_one_line: bool) -> Self {
        let mut game = Self {
            desk: Desk::with_catalog(""),
            item: "run",
            is_one_line,
            ids: BTreeMap::new(),
        };
        game.dump(sites);
        let table = |(letter, id)| format!("[site.{id}]\nsubtitle = '{letter}'\n");
        let tables: String = game.ids.iter().map(table).collect();
        game.desk.write(CATALOG, tables);
        game.dump(sites);
        game
    }

    /// Returns the warnings.
    fn dump(&mut self, sites: &str) -> String {
        let outcome = self.try_dump(sites).unwrap();
        outcome.warnings.iter().map(ToString::to_string).collect()
    }

    fn try_dump(&mut self, sites: &str) -> Result<tagtone::tools::Outcome, tagtone::Error> {
        let (mut events, mut ordinals) = (String::new(), [0.., 0..]);
        self.ids.clear();
        for (line, word) in (1..).zip(sites.split(' ')).filter(|site| site.1 != "/") {
            let name = word.split_once('=').map(|(_, name)| name);
            let mut next = |kind: usize| ordinals[kind].next().unwrap();
            let id = match name {
                Some(name) => format!("{:016x}", hash(name)),
                None if word.contains('!') => id(self.item, &format!("w(GUI){}", next(1)), "GUI"),
                None => id(self.item, &next(0).to_string(), "GUI"),
            };
            events += &match self.ids.values().any(|known| *known == id) {
                true => format!("[[site.{id}.also]]\n"),
                false => format!("[site.{id}]\n"),
            };
            let (item, line) = (self.item, if self.is_one_line { 1 } else { line });
            events += &format!("tags = ['GUI']\nmode = 'once'\nitem = 'game::{item}'\n");
            events += &format!("file = 'a.rs'\nline = {line}\n");
            events.extend(name.map(|name| format!("name = '{name}'\n")));
            events.extend(word.contains('@').then_some("arguments = ['at']\n"));
            self.ids.insert(word.chars().next().unwrap(), id);
        }
        self.desk.write("built.toml", events);
        let project = Project::new(self.desk.path("audio"));
        let program = Program::read(self.desk.path("built.toml")).unwrap();
        project.dump(&program, &project.events_path())
    }

    /// The letters of the sites that have an override. It must be their own.
    #[track_caller]
    fn overridden(&self) -> String {
        let catalog: toml::Table = self.desk.read(CATALOG).parse().unwrap();
        let tables = catalog["site"].as_table().unwrap();
        let mut letters = String::new();
        for (&letter, id) in &self.ids {
            let is_own = |key: &String| key == id || format!("{:016x}", hash(key)) == *id;
            for (_, table) in tables.iter().filter(|(key, _)| is_own(key)) {
                assert_eq!(table["subtitle"].as_str(), Some(&*letter.to_string()));
                letters.push(letter);
            }
        }
        letters
    }
}

#[test]
fn twins_keep_their_overrides_through_any_pinning_and_unpinning() {
    let sites = |pins: usize| {
        let site = |(index, letter)| match pins >> index & 1 {
            1 => format!("{letter}=pin.{letter}"),
            _ => format!("{letter}"),
        };
        Vec::from_iter("abc".chars().enumerate().map(site)).join(" ")
    };
    for (was, now) in (0..64).map(|both| (both / 8, both % 8)) {
        let (before, after) = (sites(was), sites(now));
        let mut game = Game::new(&before);
        let moved = format!("/ / {}", after.replace(' ', " / "));
        let warnings = game.dump(&moved);
        if was & !now != 0 && now & !was != 0 {
            // Both at once cannot be told from the case below.
            assert!(
                game.overridden().len() < 3 && !warnings.is_empty(),
                "{before} to {after}"
            );
            continue;
        }
        assert_eq!(warnings, "", "{before} to {after}");
        assert_eq!(game.overridden(), "abc", "{before} to {after}");
    }
}

#[test]
fn pinning_goes_together_with_a_new_name_for_the_function() {
    let mut game = Game::new("a b c");
    game.item = "walk";
    assert_eq!(game.dump("a b=x c"), "");
    assert_eq!(game.overridden(), "abc");
}

#[test]
fn an_override_that_may_be_for_another_twin_is_set_aside() {
    for (before, after, kept) in [
        ("a b", "b", ""),
        ("a b", "a", ""),
        ("a", "n a", ""),
        ("a", "a=x n", ""),
        ("a b c", "a=x c", ""),
        ("a=x b", "b a=y", ""),
        ("a b@", "b@", "b"),
        ("a b@", "a", "a"),
        ("a b c=x", "b c=x", "c"),
        ("a b c", "a=x b=x c", "c"),
    ] {
        let mut game = Game::new(before);
        let warnings = game.dump(after);
        assert_eq!(game.overridden(), kept, "{before} to {after}");
        assert!(warnings.contains("set aside"), "{warnings}");
        let catalog = game.desk.read(CATALOG);
        let count = before.split(' ').count();
        assert_eq!(catalog.matches("was = \"game::run: GUI\"").count(), count);
        let report = game.desk.ok("check");
        report.prints("orphan-override").prints("it may now be");

        // Nor does it come back on a twin that is written later.
        game.dump(after);
        assert_eq!(game.desk.read(CATALOG), catalog);
        game.dump(&format!("{after} y@ z@"));
        game.overridden();
    }
}

#[test]
fn an_id_can_be_set_aside_twice() {
    let mut game = Game::new("a");
    game.dump("a b");
    let again = format!("[site.{}]\nsubtitle = 'a'\n", game.ids[&'a']);
    game.desk.write(CATALOG, game.desk.read(CATALOG) + &again);
    game.dump("a b c");
    assert_eq!(game.overridden(), "");
    assert_eq!(game.desk.read(CATALOG).matches("subtitle").count(), 2);
}

#[test]
fn a_name_that_has_an_override_or_other_sites_takes_no_twins_override() {
    let mut game = Game::new("a b");
    let newer = game.desk.read(CATALOG) + "[site.x]\nsubtitle = 'a'\n";
    game.desk.write(CATALOG, newer);
    assert!(game.dump("a=x b").contains("set aside"));
    assert_eq!(game.overridden(), "ab");
}

#[test]
fn a_wrapped_twin_may_change_places_with_a_plain_one() {
    let mut game = Game::new("a b!");
    assert_eq!(game.dump("b! a"), "");
    assert_eq!(game.overridden(), "ab");
}

#[test]
fn twins_whose_order_is_not_known_are_not_guessed() {
    for (before, after) in [("a=x b", "a b"), ("a b=x", "a b")] {
        let mut game = Game::laid_out(before, true);
        game.dump(after);
        assert_eq!(game.overridden(), "");
    }

    let mut game = Game::new("a b");
    std::fs::remove_file(game.desk.path("audio/events.toml")).unwrap();
    game.dump("a=x b");
    assert_eq!(game.overridden(), "");
}

#[test]
fn a_new_twin_is_not_listed_while_the_overrides_cannot_be_read() {
    let mut game = Game::new("a");
    let rules = game.desk.read(CATALOG);
    game.desk.write(CATALOG, format!("{rules}[oops"));
    assert!(game.try_dump("n@ a").is_err());
    game.desk.write(CATALOG, rules);
    game.dump("n@ a");
    assert_eq!(game.overridden(), "a");
}

#[test]
fn a_sole_site_that_is_pinned_keeps_its_override_with_no_old_list() {
    let mut game = Game::new("a");
    std::fs::remove_file(game.desk.path("audio/events.toml")).unwrap();
    assert_eq!(game.dump("a=x"), "");
    assert_eq!(game.overridden(), "a");
}
