//! File and folder names that mean the same on every system.

const LONGEST: usize = 40;

/// The file stem for a slot. Different names give different stems, even ignoring case.
pub fn slot_stem(name: &str) -> String {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    portable(name, plain)
}

/// The name of the directory for a game's files.
pub fn to_directory_name(game: &str) -> String {
    portable(game, |c| c.is_alphanumeric() || " -_".contains(c))
}

/// `name` itself if all of it is `plain`, or else a likeness of it with its checksum.
fn portable(name: &str, plain: impl Fn(char) -> bool) -> String {
    let fits = (1..=LONGEST).contains(&name.chars().count()) && name.trim() == name;
    if fits && name.chars().all(plain) && !is_windows_device(name) {
        return name.to_owned();
    }
    let likeness: String = (name.chars().take(LONGEST))
        .map(|c| if c.is_alphanumeric() { c } else { '_' })
        .collect();
    format!("{likeness}~{:08x}", crc32fast::hash(name.as_bytes()))
}

/// Whether Windows keeps a name for a device, so that no file can have it.
pub fn is_windows_device(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let numbered = name.strip_suffix(char::is_numeric);
    matches!(&*name, "con" | "prn" | "aux" | "nul") || matches!(numbered, Some("com" | "lpt"))
}
