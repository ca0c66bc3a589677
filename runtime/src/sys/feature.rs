//! What a light build says of the features that it lacks.

/// Words that follow the name of whatever cannot work.
pub(crate) fn needs(feature: &str) -> String {
    format!("needs the feature `{feature}` of `tagtone`, which this program was built without")
}
