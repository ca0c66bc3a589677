//! The tags that the prelude lacks.

tagtone::tags! {
    /// The visitor's hands.
    pub CLAP = 40;
    /// It plays in the study.
    pub MUSIC_BOX = 60;
    /// In the garden.
    pub BIRD = 40;
    /// In the garden.
    pub FOUNTAIN = 40;
    /// In the hall.
    pub BELL = 40;
    /// In the cistern.
    pub DRIP = 40;
}
