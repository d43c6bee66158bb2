use std::{
    borrow::Cow,
    io::{BufRead, BufReader, Read, Write},
    ops::Range,
};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytes;
use serde::{Deserialize, de::DeserializeOwned};

use super::{CONTAINER_VERSION, Header, LARGEST_HEADER, check_container, check_header_size};
use crate::{ErrorKind, data};

const MAGIC: &[u8] = b"{\n  \"camshaft_save\": \"";
const CHECKSUM: Range<usize> = MAGIC.len()..MAGIC.len() + 8;
const DATA_KEY: &[u8] = b"  \"data\": ";

pub fn write(header: &Header, data: Vec<u8>) -> Result<Vec<u8>, ErrorKind> {
    let mut text = MAGIC.to_vec();
    writeln!(text, "00000000\",\n  \"container\": {CONTAINER_VERSION},")?;
    write_members(header, &data, &mut text)?;
    let checksum = checksum(&text);
    text[CHECKSUM].copy_from_slice(checksum.as_bytes());
    Ok(text)
}

/// Finishes an open JSON object with the header's members and the data.
pub fn write_members(header: &Header, data: &[u8], text: &mut Vec<u8>) -> Result<(), ErrorKind> {
    let object = serde_json::to_vec_pretty(header).map_err(ErrorKind::damaged)?;
    text.extend(&object["{\n".len()..object.len() - "\n}".len()]);
    text.extend(b",\n");
    text.extend(DATA_KEY);
    check_header_size(text.len())?;
    data::to_json(data, text)?;
    // With no line end after it, there is no byte that could be cut off unnoticed.
    text.extend(b"\n}");
    Ok(())
}

pub fn has_magic(start: &[u8]) -> bool {
    // Enough for the magic number as UTF-16, with a byte order mark and a carriage return.
    let start = &start[..start.len().min(4 * MAGIC.len())];
    as_written(start).starts_with(MAGIC)
}

pub fn checksum_matches(bytes: &[u8]) -> bool {
    let text = as_written(bytes);
    (text.get(CHECKSUM)).is_some_and(|stored| stored == checksum(&text).as_bytes())
}

pub fn header(file: impl Read) -> Result<Header, ErrorKind> {
    #[derive(Deserialize)]
    struct Container {
        container: u32,
    }

    let mut file = BufReader::new(DecodeReaderBytes::new(file));
    let mut text = Vec::new();
    let mut line = 0;
    while !text[line..].starts_with(DATA_KEY) {
        line = text.len();
        // CRLF line ends may have made the header longer than it was written.
        let room = (2 * LARGEST_HEADER - line) as u64;
        if file.by_ref().take(room).read_until(b'\n', &mut text)? == 0 {
            return Err(ErrorKind::damaged("the header has no end"));
        }
    }
    text.truncate(line + DATA_KEY.len());
    text.extend(b"0}");
    check_container(parse::<Container>(&text)?.container)?;
    parse(&text)
}

pub fn data(bytes: &[u8]) -> Result<Vec<u8>, ErrorKind> {
    #[derive(Deserialize)]
    struct Document {
        #[serde(deserialize_with = "data::from_json")]
        data: Vec<u8>,
    }

    Ok(parse::<Document>(bytes)?.data)
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ErrorKind> {
    serde_json::from_str(&UTF_8.decode(bytes).0).map_err(ErrorKind::damaged)
}

/// Undoes what an editor or version control does to a file that nobody changed.
fn as_written(bytes: &[u8]) -> Cow<'_, [u8]> {
    match UTF_8.decode(bytes).0 {
        Cow::Borrowed(text) if !text.contains('\r') => text.trim_ascii_end().as_bytes().into(),
        text => text.trim_ascii_end().replace('\r', "").into_bytes().into(),
    }
}

fn checksum(text: &[u8]) -> String {
    let mut crc = crc32fast::Hasher::new();
    crc.update(&text[..CHECKSUM.start]);
    crc.update(&text[CHECKSUM.end..]);
    format!("{:08x}", crc.finalize())
}
