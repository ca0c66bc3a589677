//! The editor's life: its address across restarts, and its hold on the game.

use serde_json::json;
use tagtone_tests::rig::{Folder, Rig};

use crate::client::edit;
use crate::serve;

#[test]
fn a_restarted_game_is_at_the_same_address_and_two_at_once_each_have_one() {
    let rig = Rig::new("[on.GUI]\n");
    // Another test may take a port in the moment that it is free.
    tagtone_tests::wait_until("both come back", || {
        let ((first, page), (second, other)) = (serve(&rig.audio), serve(&rig.audio));
        assert!(page.host != other.host && page.token != other.token);
        let (before, _) = (page.get("status"), other.get("status"));
        let addresses = [first, second].map(|editor| editor.address().to_owned());

        let again = [serve(&rig.audio).0, serve(&rig.audio).0];
        if again.each_ref().map(|editor| editor.address()) != addresses {
            return false;
        }
        assert_ne!(page.get("status")["run"], before["run"]);
        let stale = edit(
            before["revision"].as_u64().unwrap(),
            &["on", "GUI"],
            &["delay"],
            json!(1),
        );
        page.post("edit", stale)
            .is_refused("conflict", "catalog.toml");
        true
    });
    assert_eq!(rig.folder.path().read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn the_token_is_kept_from_other_users_and_is_replaced_if_they_could_read_it() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let rig = Rig::new("");
    let (_, page) = serve(&rig.audio);
    let mut files = fs::read_dir(crate::STATE)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let file = files
        .find(|file| fs::read_to_string(file).is_ok_and(|text| text.contains(&page.token)))
        .unwrap();
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    fs::set_permissions(&file, Permissions::from_mode(0o644)).unwrap();
    assert_ne!(serve(&rig.audio).1.token, page.token);
}

#[test]
fn the_editor_does_not_keep_the_audio_open() {
    crate::isolate();
    let folder = Folder::new("");
    let audio = folder.builder().build().unwrap();
    let (monitor, (_editor, page)) = (audio.monitor(), serve(&audio));
    assert_eq!(page.get("mixer")["buses"][0]["name"], "master");
    drop(audio);
    assert!(monitor.audio().is_none());
    assert_eq!(page.get("mixer")["buses"], json!([]));
}
