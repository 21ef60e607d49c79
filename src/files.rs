//! Reading and writing the user's text files.

use std::fs::{File, Metadata};
use std::io::{Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use veilkeep_engine::{Error, Fault, Text};

/// A pipe does not say how long it is, so this much is held before an endless one is refused.
const MAX_PIPED_BYTES: u64 = 128 << 20;

/// Gives UTF-8 for UTF-8 or UTF-16, with no byte-order mark.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

pub fn unreadable(path: &Path, why: &std::io::Error) -> Error {
    Error::Input(format!("Cannot read {}: {why}.", path.display()))
}

pub fn unwritable(path: &Path, why: &std::io::Error) -> Error {
    Error::Input(match why.kind() {
        std::io::ErrorKind::AlreadyExists => format!("{} exists already. Choose another name.", path.display()),
        _ => format!("Cannot write {}: {why}.", path.display()),
    })
}

pub fn too_large(name: &str, limit: u64) -> Error {
    Error::Input(format!("{name} is larger than the limit of {} MB.", limit >> 20))
}

/// Reads a text file of up to `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<Text, Error> {
    let file = File::open(path).map_err(|why| unreadable(path, &why))?;
    match file.metadata().ok().filter(Metadata::is_file) {
        Some(about) if about.len() > limit => Err(too_large(&path.display().to_string(), limit)),
        Some(_) => text_of(path, file, limit),
        None => text_of(path, file, limit.min(MAX_PIPED_BYTES)),
    }
}

/// The same for the `bytes` of a file that is called `path`.
pub fn text_of(path: &Path, bytes: impl Read, limit: u64) -> Result<Text, Error> {
    let (name, mut text) = (path.display().to_string(), Vec::new());
    let mut rest = decoded(bytes);
    let more = rest.by_ref().take(limit).read_to_end(&mut text).and_then(|_| rest.read(&mut [0]));
    if more.map_err(|why| unreadable(path, &why))? > 0 {
        return Err(too_large(&name, limit));
    }
    match String::from_utf8(text) {
        Ok(text) => Ok(Text { name, text }),
        Err(bad) => {
            let line =
                1 + bad.as_bytes()[..bad.utf8_error().valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            let message = "This is not UTF-8 text. Save the file as UTF-8.".into();
            Err(Error::Scene(vec![Fault { file: name, line, path: Vec::new(), message, rule: None }]))
        }
    }
}

/// Writes a file that must not exist.
pub fn write_new(path: &Path, text: &str) -> Result<(), Error> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()).and(file.sync_all()));
    written.map_err(|why| unwritable(path, &why))
}

/// Writes beside a file and then renames, so that a failure leaves it whole. A link keeps pointing at it.
pub fn replace(path: &Path, text: &str) -> Result<(), Error> {
    let replace = || -> std::io::Result<()> {
        let path = path.canonicalize()?;
        let permissions = path.metadata()?.permissions();
        if permissions.readonly() {
            return Err(std::io::Error::other("it is read-only"));
        }
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        file.write_all(text.as_bytes())?;
        file.as_file().set_permissions(permissions)?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    };
    replace().map_err(|why| unwritable(path, &why))
}
