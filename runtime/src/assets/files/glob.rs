//! Globs: `*` and `?` within a name, and `**` for any number of folders.

use glob::Pattern;

/// The `glob` crate gets one name at a time: across folders, its matching can take exponential time.
pub(super) struct Glob(Vec<Step>);

enum Step {
    AnyFolders,
    Name(Pattern),
}

impl Glob {
    /// Brackets are plain characters. `a/**.ogg` means `a/**/*.ogg`, and `a/**` means `a/**/*`.
    pub fn new(pattern: &str) -> Option<Self> {
        let mut steps = Vec::new();
        let mut parts = pattern.split('/').peekable();
        while let Some(part) = parts.next() {
            let mut name = part.replace('[', "[[]");
            while name.contains("**") {
                name = name.replace("**", "*");
            }
            let is_deep = part.starts_with("**");
            steps.extend(is_deep.then_some(Step::AnyFolders));
            if !is_deep || name != "*" || parts.peek().is_none() {
                steps.push(Step::Name(Pattern::new(&name).ok()?));
            }
        }
        Some(Self(steps))
    }

    pub fn matches(&self, path: &str) -> bool {
        let (mut steps, mut names) = (self.0.iter(), path.split('/'));
        // Only the latest `**` ever needs to take one more folder.
        let mut retry = None;
        loop {
            match (steps.next(), names.clone().next()) {
                (None, None) => return true,
                (Some(Step::AnyFolders), _) => retry = Some((steps.clone(), names.clone())),
                (Some(Step::Name(pattern)), Some(name)) if pattern.matches(name) => {
                    names.next();
                }
                (_, None) => return false,
                (_, Some(_)) => {
                    let Some((after, rest)) = &mut retry else {
                        return false;
                    };
                    rest.next();
                    (steps, names) = (after.clone(), rest.clone());
                }
            }
        }
    }
}
