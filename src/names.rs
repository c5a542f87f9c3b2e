//! People's names for things, as parts of file names.

const MAX_STEM_CHARS: usize = 40;

/// The words of `name`, as far as any file system takes them, or else `fallback`.
pub fn file_stem(name: &str, fallback: &str) -> String {
    let name: String = name.to_lowercase().chars().take(MAX_STEM_CHARS).collect();
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    if words.is_empty() { fallback.into() } else { words.join("-") }
}
