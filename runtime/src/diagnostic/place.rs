//! Places in the text files that people write.

use std::ops::Range;
use std::sync::Arc;

/// A text file's name, as messages show it, and its content.
#[derive(Debug)]
pub(crate) struct Text {
    pub name: String,
    pub content: String,
}

impl Text {
    pub fn new(name: impl Into<String>, content: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            content: content.into(),
        })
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
        self.text.content[..self.span.start].matches('\n').count() + 1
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
