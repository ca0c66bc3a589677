//! Requests to `tagtone edit`.

use super::{MIB, capped};
use crate::desk::Desk;
use crate::editor::{ask, start};

#[test]
fn a_request_that_is_too_large_is_refused_and_the_editor_goes_on() {
    let desk = Desk::with_catalog("");
    let (_running, address) = start(&desk, &mut capped(192, &desk, "edit --no-open"));
    for (route, cause) in [("upload?path=huge.wav", "32 MiB"), ("edit", "1 MiB")] {
        let reply = ask(&address, "POST", route, 1024 * MIB);
        assert!(reply.contains(&format!("more than {cause}")), "{reply}");
    }
    assert!(!desk.path("audio/huge.wav").exists());
    assert!(ask(&address, "GET", "status", 0).contains("200 OK"));
}
