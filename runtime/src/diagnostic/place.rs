//! Places in the text files that people write.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The bytes of a text between two counts of its lines.
const STRETCH: usize = 4096;

/// A text file's name, as messages show it, and its content.
#[derive(Debug)]
pub(crate) struct Text {
    pub name: String,
    pub content: String,
    /// The line feeds before each stretch, so that many messages do not each count them all.
    breaks: OnceLock<Vec<usize>>,
}

fn count_breaks(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

impl Text {
    pub fn new(name: impl Into<String>, content: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            content: content.into(),
            breaks: OnceLock::new(),
        })
    }

    /// The line of a byte, from 1.
    pub fn line_at(&self, at: usize) -> usize {
        let bytes = self.content.as_bytes();
        let breaks = self.breaks.get_or_init(|| {
            let sums = bytes.chunks(STRETCH).scan(0, |sum, stretch| {
                *sum += count_breaks(stretch);
                Some(*sum)
            });
            [0].into_iter().chain(sums).collect()
        });
        1 + breaks[at / STRETCH] + count_breaks(&bytes[at - at % STRETCH..at])
    }

    /// The place of a range of bytes, widened to whole characters.
    pub fn place(self: &Arc<Self>, span: Range<usize>) -> Place {
        let start = self.content.floor_char_boundary(span.start);
        Place {
            text: self.clone(),
            span: start..self.content.ceil_char_boundary(span.end).max(start),
        }
    }
}

/// A stretch of a [`Text`].
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub text: Arc<Text>,
    pub span: Range<usize>,
}

impl Place {
    /// The line on which the place starts, from 1.
    pub fn line(&self) -> usize {
        self.text.line_at(self.span.start)
    }

    /// The whole lines around the place, unless they are too long to show.
    pub fn surroundings(&self) -> Option<Range<usize>> {
        const REACH: usize = 1 << 14;
        let bytes = self.text.content.as_bytes();
        let is_break = |at: &usize| bytes.get(*at).is_none_or(|&byte| byte == b'\n');
        // A place at the very end of a text is shown on the line before.
        let latest = self.span.start.min(bytes.len().saturating_sub(1));
        let start = (0..=latest)
            .rev()
            .take(REACH)
            .find(|&at| at == 0 || is_break(&(at - 1)))?;
        let end = (self.span.end..).take(REACH).find(is_break)?;
        (self.span.len() <= REACH).then_some(start..bytes.len().min(end + 1))
    }

    /// The whole of the line on which the place starts.
    pub fn whole_line(&self) -> &str {
        let content = &self.text.content;
        let start = content[..self.span.start]
            .rfind('\n')
            .map_or(0, |at| at + 1);
        content[start..].lines().next().unwrap_or_default()
    }

    pub fn excerpt(&self) -> &str {
        &self.text.content[self.span.clone()]
    }
}
