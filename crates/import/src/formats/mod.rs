//! The one place that lists the formats. A new one needs a module, and a line in [`FORMATS`].

mod blossoms_json;
mod blossoms_xml;
mod foundry;

use crate::character::{Character, quote, tidy};
use crate::json::{Node, read_entries};

/// A character, or why this entry of a file is not one.
type Entry = Result<Character, String>;

/// Each gives `None` for what is not in its format.
enum Reader {
    Json(fn(Node<'_>) -> Option<Entry>),
    Xml(fn(roxmltree::Node<'_, '_>) -> Option<Entry>),
}

const FORMATS: [(&str, Reader); 4] = [
    ("Foundry VTT actor", Reader::Json(foundry::read)),
    ("Paper Blossoms character", Reader::Json(blossoms_json::read_character)),
    ("Paper Blossoms NPC", Reader::Json(blossoms_json::read_npc)),
    ("Paper Blossoms XML", Reader::Xml(blossoms_xml::read)),
];

/// Far more than a sheet has. It bounds the nesting too.
const MAX_XML_NODES: u32 = 100_000;

/// What the first format that knows an entry makes of it.
fn recognise(name: &str, read: impl Fn(&Reader) -> Option<Entry>) -> Entry {
    let found = FORMATS.iter().find_map(|(format, reader)| Some(read(reader)?.map(|sheet| sheet.finish(format))));
    found.unwrap_or_else(|| {
        let subject = if name.is_empty() { "the content".into() } else { quote(name) };
        Err(format!("{subject} is not a Foundry l5r5e actor or a Paper Blossoms character"))
    })
}

/// A file's entries with their lines, or why it cannot be read at all.
pub fn read(text: &str) -> Result<Vec<(usize, Entry)>, String> {
    match text.trim_start().chars().next() {
        None => Err("it is empty".into()),
        Some('{' | '[') => read_entries(text, |entry| {
            recognise(
                &entry.at("name").text(),
                |reader| if let Reader::Json(read) = reader { read(entry) } else { None },
            )
        }),
        Some('<') => {
            let options = roxmltree::ParsingOptions { nodes_limit: MAX_XML_NODES, ..Default::default() };
            let document =
                roxmltree::Document::parse_with_options(text.trim_start(), options).map_err(|why| match why {
                    roxmltree::Error::NodesLimitReached => {
                        format!("it has more than the limit of {MAX_XML_NODES} XML nodes")
                    }
                    why => format!("it is not valid XML: {}", tidy(&why.to_string(), 200)),
                })?;
            let root = document.root_element();
            Ok(vec![(1, recognise("", |reader| if let Reader::Xml(read) = reader { read(root) } else { None }))])
        }
        _ => Err("it is neither JSON nor XML. Export the character from Foundry VTT or Paper Blossoms".into()),
    }
}
