//! Finds a glTF file's buffers: in the file, in data URIs, or beside it.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::document::{Document, item};
use crate::assets::files::{File, Index};
use crate::assets::model::content;
use crate::limits::MODEL_BYTES;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Loads each buffer on first use, so those of textures and animations need not be there.
pub(super) struct Buffers<'a> {
    file: &'a File,
    files: &'a Index,
    document: &'a Document,
    binary: Option<&'a [u8]>,
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    /// How many more bytes may be read from other files.
    room: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub fn new(
        file: &'a File,
        files: &'a Index,
        document: &'a Document,
        binary: Option<&'a [u8]>,
    ) -> Self {
        Self {
            file,
            files,
            document,
            binary,
            loaded: vec![OnceCell::new(); document.buffers.len()],
            room: Cell::new(MODEL_BYTES),
        }
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), String> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let buffer = view.buffer.value();
        let cell = item(&self.loaded, buffer, "buffer")?;
        let bytes = match cell.get() {
            Some(bytes) => bytes,
            None => {
                let bytes = self
                    .load(buffer)
                    .map_err(|cause| format!("buffer {buffer}: {cause}"))?;
                cell.get_or_init(|| bytes)
            }
        };
        let offset = view.byte_offset.map_or(0, |offset| offset.0);
        let within = bytes
            .get(size(offset)..)
            .and_then(|rest| rest.get(..size(view.byte_length.0)));
        let within = within
            .ok_or_else(|| format!("buffer view {index} runs past the end of buffer {buffer}"))?;
        Ok((within, view.byte_stride.map(|stride| stride.0)))
    }

    fn load(&self, index: usize) -> Result<Cow<'a, [u8]>, String> {
        let buffer = &self.document.buffers[index];
        let bytes = match buffer.uri.as_deref() {
            None => Cow::Borrowed(
                self.binary
                    .ok_or("it has no `uri`, and the file no binary chunk")?,
            ),
            Some(uri) if uri.starts_with("data:") => {
                let (_, data) = uri
                    .split_once(";base64,")
                    .ok_or("its data is not in base64")?;
                Cow::Owned(
                    BASE64
                        .decode(data)
                        .map_err(|error| format!("its base64 is broken: {error}"))?,
                )
            }
            Some(uri) => Cow::Owned(self.beside(uri)?),
        };
        if bytes.len() < size(buffer.byte_length.0) {
            return Err(format!(
                "it is cut off at byte {} of {}",
                bytes.len(),
                buffer.byte_length.0
            ));
        }
        Ok(bytes)
    }

    fn beside(&self, uri: &str) -> Result<Vec<u8>, String> {
        let file = find(self.file, self.files, uri)?;
        let bytes = content(&file, self.room.get())
            .map_err(|error| format!("{}: {}", file.shown(), error.message()))?;
        self.room.set(self.room.get() - bytes.len() as u64);
        Ok(bytes)
    }
}

/// The file that `model` means by `uri`.
pub(super) fn find(model: &File, files: &Index, uri: &str) -> Result<Arc<File>, String> {
    let folder = model.path.rfind('/').map_or("", |at| &model.path[..=at]);
    // Not every exporter escapes its file names.
    for written in [unescape(uri).as_str(), uri] {
        let path = Index::tidy(&format!("{folder}{written}"));
        // Only geometry that itself lies outside the catalog is sure to be from no pack.
        let escapes = Index::leads_out(&path) && !Index::leads_out(&model.path);
        if escapes || written.starts_with(['/', '\\']) || written.contains([':', '*', '?']) {
            return Err(format!(
                "`{uri:.200}` is not a relative path within the catalog or pack"
            ));
        }
        if let Some(file) = files.find(&path).files.first() {
            return Ok(file.clone());
        }
    }
    Err(format!("there is no file `{uri:.200}` beside this one"))
}

/// A size that does not fit is past the end of any buffer.
pub(super) fn size(number: u64) -> usize {
    number.try_into().unwrap_or(usize::MAX)
}

/// `a%20b` as `a b`.
fn unescape(uri: &str) -> String {
    let mut pieces = uri.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece
            .get(..2)
            .and_then(|hex| u8::from_str_radix(hex, 16).ok())
        {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend("%".bytes().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
