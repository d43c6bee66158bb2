//! File names in OBJ, MTL and FBX files, which older tools write in their system's code page.

use camshaft_assets::{LoadResult, Source};
use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

/// The file that `from` calls `name`. Nothing states the code page, so it is the one that spells a
/// file that exists. A statistical detector cannot replace this: names such as `木头.png` are too short.
pub fn find(source: &Source, from: &str, name: &[u8]) -> LoadResult<String> {
    let found = source.find_from(from, &String::from_utf8_lossy(name));
    // A name in a code page can be valid UTF-8 by chance.
    if found.is_ok() || name.is_ascii() {
        return found;
    }
    let western = [WINDOWS_1252, WINDOWS_1250, WINDOWS_1251];
    (western.iter().chain(&[GBK, SHIFT_JIS, BIG5, EUC_KR]))
        .filter_map(|page| page.decode_without_bom_handling_and_without_replacement(name))
        .find_map(|name| source.find_from(from, &name).ok())
        .map_or(found, Ok)
}
