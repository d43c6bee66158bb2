//! The binary container.

use camshaft_assets::LoadResult;

/// The JSON chunk and the binary chunk.
pub fn split(bytes: &[u8]) -> LoadResult<(&[u8], Option<&[u8]>)> {
    const CUT_SHORT: &str = "the GLB is cut short";
    let word = |at: usize| {
        let word = bytes
            .get(at..)
            .and_then(<[u8]>::first_chunk)
            .ok_or(CUT_SHORT);
        word.map(|word| u32::from_le_bytes(*word) as usize)
    };
    let (version, length) = (word(4)?, word(8)?);
    ensure!(
        version == 2,
        "it is GLB version {version}, and only 2 is supported"
    );
    ensure!(
        length <= bytes.len(),
        "{CUT_SHORT}: it has {} of {length} bytes",
        bytes.len()
    );
    let (mut json, mut binary, mut at) = (None, None, 12);
    while at + 8 <= length {
        let chunk = bytes[at + 8..].get(..word(at)?).ok_or(CUT_SHORT)?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += 8 + chunk.len();
    }
    Ok((json.ok_or("the GLB has no JSON chunk")?, binary))
}

/// A GLB file of a document and its buffer, whose length is a multiple of 4. Tools and tests make
/// their models with it.
pub fn pack_glb(json: String, binary: &[u8]) -> Vec<u8> {
    let mut text = json.into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [version, total, text_length, binary_length] =
        [2, 28 + text.len() + binary.len(), text.len(), binary.len()]
            .map(|n| (n as u32).to_le_bytes());
    let header = [*b"glTF", version, total, text_length, *b"JSON"];
    [
        header.as_flattened(),
        &text,
        &binary_length,
        b"BIN\0",
        binary,
    ]
    .concat()
}
