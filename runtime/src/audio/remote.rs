//! A client's calls: packets from a server. They run on game threads.

use super::Audio;
use crate::command::{Command, Received};
use crate::diagnostic::{Diagnostic, Error};
use crate::fire::packet::Message;
use crate::limits;

impl Audio {
    /// Plays one packet of a [`Relay`](crate::Relay). This program need not have the packet's site.
    /// Packets may come in any order, and one that is a duplicate or out of date does nothing.
    ///
    /// ```
    /// use tagtone::prelude::*;
    ///
    /// let relay = tagtone::Relay::new();
    /// audio_event!(remote start ALARM; to = &relay);
    ///
    /// let (audio, mut renderer) = tagtone::Audio::builder().offline(48_000)?;
    /// for packet in relay.drain() {
    ///     audio.receive(packet.bytes())?;
    /// }
    /// renderer.render(&mut [0.0; 512]);
    /// assert_eq!(audio.voices().len(), 1);
    /// assert!(audio.receive(b"noise").is_err());
    /// # Ok::<(), tagtone::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the bytes are not one whole packet of a known format, or if it is an essential one and
    /// tens of thousands already wait for the engine. Nothing has changed then.
    pub fn receive(&self, bytes: &[u8]) -> Result<(), Error> {
        let message = Message::read(bytes)
            .map_err(|flaw| Diagnostic::invalid(flaw.to_string()).help(flaw.mend()))?;
        let (is_essential, waiting) = (message.kind.is_essential(), self.0.backlog.bytes());
        if is_essential && waiting >= limits::ESSENTIAL_PACKET_BYTES {
            let cause = "the packet is refused: packets come faster than the engine takes them";
            return Err(Diagnostic::invalid(cause)
                .help("give it again later")
                .into());
        }
        let command = Command::Packet(Received::new(bytes, is_essential, &self.0.backlog));
        match is_essential || waiting < limits::PACKET_BYTES {
            true => self.send(command),
            false => self.0.queue.discard(command),
        }
        Ok(())
    }

    /// Ends every loop that came by [`receive`](Self::receive); call it when the connection ends.
    /// One-shots ring out, and the game's own loops go on. After a new connection, the packets of
    /// [`Relay::running`](crate::Relay::running) start the loops again.
    pub fn stop_remote(&self) {
        self.send(Command::StopRemote);
    }
}
