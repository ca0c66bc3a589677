use tagtone::{audio_event as fire, prelude::OK as FINE};

impl<'a, T: Into<u8>, const N: usize> Mul<T> for &'a Ship<T, { N + 1 }> where T: for<'b> Fn(&'b u8) -> u8 {
    #[cfg(unix)]
    #[fires(DOOR, OPEN; on = self.id)]
    fn r#mul(self) -> [u8; 2] {
        fire!(start GUI, FINE; at = [0.0; 3]);
        audio_event!(GUI, OK; name = "a");
        /* a /* nested */ comment */ let _ = (r#"}"#, '}', b'\'', "\"");
    }
}

mod deck {
    static mut HUM: &Site = audio_site!(REACTOR, HUM);
    macro_rules! click { ($tag:ident) => { audio_event!(GUI, $tag) }; }
    trait Door { fn shut() { click!(CLOSE); click![CLOSE; OK, CLOSE]; } }
}
