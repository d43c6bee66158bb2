//! Gives a game's shader a namespace of its own, by prefixing the names that it declares.

use std::ops::Range;

pub const PREFIX: &str = "camshaft_game_";

/// WGSL split into identifiers, numbers and single characters, without comments.
pub struct Tokens<'a> {
    source: &'a str,
    ranges: Vec<Range<usize>>,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Self {
        // WGSL's other non-ASCII characters are blank space, and its identifiers are XID.
        let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}');
        let is_word =
            |c: char| c == '_' || c.is_ascii_alphanumeric() || !(c.is_ascii() || is_blank(c));
        let (mut ranges, mut start, mut comment_depth) = (Vec::new(), 0, 0);
        while let Some(first) = source[start..].chars().next() {
            let rest = &source[start..];
            let find = |is_end: &dyn Fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
            start += if rest.starts_with("/*") {
                comment_depth += 1;
                2
            } else if comment_depth > 0 && rest.starts_with("*/") {
                comment_depth -= 1;
                2
            } else if comment_depth > 0 || is_blank(first) {
                first.len_utf8()
            } else if rest.starts_with("//") {
                find(&|c| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}'))
            } else {
                let length = match first {
                    '0'..='9' => find(&|c| !is_word(c) && c != '.'),
                    _ if is_word(first) => find(&|c| !is_word(c)),
                    _ => 1,
                };
                ranges.push(start..start + length);
                length
            };
        }
        Self { source, ranges }
    }

    /// Returns the empty string for an `index` that is out of range.
    fn get(&self, index: usize) -> &'a str {
        self.ranges
            .get(index)
            .map_or("", |range| &self.source[range.clone()])
    }

    /// Returns the names that are declared at module scope.
    pub fn find_declared_names(&self) -> Vec<&'a str> {
        let (mut names, mut brace_depth) = (Vec::new(), 0);
        for index in 0..self.ranges.len() {
            match self.get(index) {
                "{" => brace_depth += 1,
                "}" => brace_depth -= 1,
                "fn" | "struct" | "const" | "alias" | "override" | "var" if brace_depth == 0 => {
                    let last_before_name = match self.get(index + 1) {
                        "<" => (index..self.ranges.len()).find(|&next| self.get(next) == ">"),
                        _ => Some(index),
                    };
                    names.extend(last_before_name.map(|last| self.get(last + 1)));
                }
                _ => {}
            }
        }
        names
    }

    /// Returns the source with [`PREFIX`] before every use of `names`. Members, attributes and their
    /// context-dependent arguments are other namespaces, and stay as they are.
    pub fn add_prefixes(&self, names: &[&str]) -> String {
        let (mut output, mut copied_length) = (String::new(), 0);
        let (mut is_in_struct, mut is_in_attribute) = (false, false);
        for (index, range) in self.ranges.iter().enumerate() {
            let (previous, token) = (self.get(index.wrapping_sub(1)), self.get(index));
            match (previous, token) {
                (_, "struct") => is_in_struct = true,
                (_, "}") => is_in_struct = false,
                ("@", "builtin" | "interpolate") | (_, "diagnostic") => is_in_attribute = true,
                (_, ")") => is_in_attribute = false,
                _ => {}
            }
            let is_member = previous == "." || (is_in_struct && self.get(index + 1) == ":");
            if names.contains(&token) && !is_member && !is_in_attribute && previous != "@" {
                output += &self.source[copied_length..range.start];
                output += PREFIX;
                copied_length = range.start;
            }
        }
        output + &self.source[copied_length..]
    }
}
