//! Reads an impulse response.

use std::sync::Arc;

use super::decode::Decoder;
use super::{Planes, bad_file};
use crate::assets::files::File;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::sys::slices::pause;
use crate::units::Rate;

/// All of it. A part of one would be another room, so any damage refuses it.
pub(crate) async fn read_response(file: &Arc<File>) -> Result<(Planes, Rate), Diagnostic> {
    let (mut decoder, mut planes) = (Decoder::open_in_slices(file).await?, Planes::default());
    let most = limits::RESPONSE_SECONDS * u64::from(decoder.rate.get());
    while decoder.position <= most && decoder.read(&mut planes) {
        pause().await;
    }
    if decoder.position > most {
        let cause = format!(
            "is longer than the {} s that a response may be",
            limits::RESPONSE_SECONDS
        );
        return Err(bad_file(file, &cause).help("cut it where it has died away"));
    } else if planes[0].is_empty() {
        return Err(bad_file(file, "holds no sound that can be decoded"));
    }
    decoder.damage(true).map_or(Ok((planes, decoder.rate)), Err)
}
