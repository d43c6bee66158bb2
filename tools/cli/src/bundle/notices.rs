//! The licences of a game's libraries and fonts, which ask to be shipped with it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::PathBuf,
};

use ignore::WalkBuilder;

use super::filter::GitIgnoreRules;

/// `name` is a file's, in upper case.
pub fn is_licence(name: &str) -> bool {
    let starts = ["LICENSE", "LICENCE", "COPYING", "NOTICE", "OFL"];
    let is_code_or_key = [".RS", ".KEY", ".LIC", ".PEM"]
        .iter()
        .any(|end| name.ends_with(end));
    starts.iter().any(|start| name.starts_with(start)) && !is_code_or_key
}

/// Each text once, under the packages that carry it.
pub fn gather(packages: &BTreeSet<PathBuf>, ignore_rules: &mut GitIgnoreRules) -> String {
    let mut texts: BTreeMap<String, BTreeSet<_>> = BTreeMap::new();
    for package in packages {
        let name = package.file_name().unwrap_or_default().to_string_lossy();
        let directory = dunce::canonicalize(package).unwrap_or_else(|_| package.clone());
        // An ignored package is vendored, and its licences must still be shipped.
        let is_package_ignored = ignore_rules.is_ignored(&directory);
        let mut walk = WalkBuilder::new(directory);
        let files = walk
            .standard_filters(false)
            .max_depth(Some(2))
            .build()
            .flatten();
        let mut found = Vec::from_iter(
            files
                .filter(|file| is_licence(&file.file_name().to_string_lossy().to_uppercase()))
                .filter(|file| is_package_ignored || !ignore_rules.is_ignored(file.path()))
                .flat_map(|file| fs::read(file.path()))
                .map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned()),
        );
        if found.is_empty() {
            found.push("These carry no licence file. Their Cargo.toml names the licence.".into());
        }
        for text in found {
            texts.entry(text).or_default().insert(name.clone());
        }
    }
    let mut notices = String::from("This program was built with the packages below.\n");
    for (text, names) in texts {
        let (rule, names) = ("=".repeat(80), Vec::from_iter(names).join(", "));
        notices += &format!("\n{rule}\n{names}\n{rule}\n\n{text}\n");
    }
    notices
}
