//! Picks, from all that ALSA lists, what a player would call a device. ALSA lists each output of a
//! card a dozen times, once for each way to open it, and its plug-ins beside them.

/// The ways to open a card, the best first: those that share it and convert formats.
const WAYS: &[&str] = &["sysdefault", "default", "hdmi", "plughw", "front", "iec958"];

/// What ALSA and the sound servers install. The default leads to the server that runs.
const PLUGINS: &[&str] = &[
    "a52",
    "default",
    "jack",
    "lavrate",
    "null",
    "oss",
    "pipewire",
    "pulse",
    "samplerate",
    "speex",
    "speexrate",
    "sysdefault",
    "upmix",
    "usbstream",
    "vdownmix",
];

/// Takes and gives pairs of an ID and a name. Keeps one for each output of a card, and those that
/// the player has described in `~/.asoundrc`. No two get the same name.
pub(super) fn outputs(listed: &[(String, String)]) -> Vec<(String, String)> {
    let ranked = listed
        .iter()
        .filter_map(|(id, name)| Some((rank(id.strip_prefix("alsa:")?, name)?, id, name)));
    let ranked: Vec<_> = ranked.collect();
    let mut kept = Vec::new();
    for (at, &(rank, id, name)) in ranked.iter().enumerate() {
        if ranked.iter().any(|other| other.2 == name && other.0 < rank) {
            continue;
        }
        // Two cards of one make.
        let twins = ranked[..at].iter();
        let twins = twins.filter(|other| other.2 == name && other.0 == rank);
        kept.push(match twins.count() {
            0 => (id.clone(), name.clone()),
            earlier => (id.clone(), format!("{name} ({})", earlier + 1)),
        });
    }
    kept
}

/// The lower, the better. None for what is no device.
fn rank(pcm: &str, name: &str) -> Option<usize> {
    let Some((way, card)) = pcm.split_once(":CARD=") else {
        // Without a description, the name is the ID.
        return (!PLUGINS.contains(&pcm) && name != pcm).then_some(0);
    };
    // A card's number can change at the next boot, and its name does not.
    let is_numbered = card.split(',').next()?.parse::<u32>().is_ok();
    let rank = WAYS.iter().position(|known| *known == way)?;
    Some(rank + usize::from(is_numbered) * WAYS.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(table: &str) -> Vec<(String, String)> {
        let rows = table.lines().filter_map(|row| row.trim().split_once(' '));
        rows.map(|(pcm, name)| (format!("alsa:{pcm}"), name.into()))
            .collect()
    }

    #[test]
    fn each_output_of_each_card_is_listed_once() {
        let listed = pairs(
            "null Discard all samples (playback) or generate zero samples (capture)
            pipewire PipeWire Sound Server
            dmixer dmixer
            hw:CARD=PCH,DEV=0 HDA Intel PCH, Analog
            plughw:CARD=PCH,DEV=0 HDA Intel PCH, Analog
            sysdefault:CARD=PCH HDA Intel PCH, Analog
            surround51:CARD=PCH,DEV=0 HDA Intel PCH, Analog
            hdmi:CARD=PCH,DEV=0 HDA Intel PCH, HDMI 0
            dmix:CARD=PCH,DEV=3 HDA Intel PCH, HDMI 0
            usbstream:CARD=PCH HDA Intel PCH
            sysdefault:CARD=Set Headset, USB Audio
            front:CARD=Set,DEV=0 Headset, USB Audio
            sysdefault:CARD=Set_1 Headset, USB Audio
            kitchen Kitchen speakers
            plughw:CARD=0,DEV=0 HDA Intel PCH, Analog
            plughw:CARD=0,DEV=3 HDA Intel PCH, HDMI 0
            hw:CARD=0,DEV=31 HDA Intel PCH, Deep buffer
            plughw:CARD=0,DEV=31 HDA Intel PCH, Deep buffer",
        );
        let expected = pairs(
            "sysdefault:CARD=PCH HDA Intel PCH, Analog
            hdmi:CARD=PCH,DEV=0 HDA Intel PCH, HDMI 0
            sysdefault:CARD=Set Headset, USB Audio
            sysdefault:CARD=Set_1 Headset, USB Audio (2)
            kitchen Kitchen speakers
            plughw:CARD=0,DEV=31 HDA Intel PCH, Deep buffer",
        );
        assert_eq!(outputs(&listed), expected);
    }
}
