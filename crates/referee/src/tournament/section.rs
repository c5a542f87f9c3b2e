//! One table of a TOML file, read key by key, so that each mistake has its line.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const MAX_LIST_ENTRIES: usize = 100;

/// What is wrong in a TOML file, and on which line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// From 1.
    pub line: usize,
    pub what: String,
}

type Entry<'a> = (Spanned<String>, Spanned<DeValue<'a>>);

/// A TOML table that remembers which keys were read, so that it can refuse the others.
pub struct Section<'a> {
    file: &'a str,
    start: usize,
    entries: Vec<Entry<'a>>,
    known: Vec<&'static str>,
}

/// Neither letter case, `-`, `_` nor a plural tells two keys apart.
fn same_word(a: &str, b: &str) -> bool {
    let plain =
        |word: &str| word.trim().to_lowercase().replace(['_', '-', ' '], "").trim_end_matches('s').to_owned();
    plain(a) == plain(b)
}

/// Also from a text, which may have a decimal comma.
pub fn read_decimal(given: &Value) -> Option<f64> {
    given.as_f64().or_else(|| given.as_str()?.trim().replace(',', ".").parse().ok())
}

/// A whole TOML file as JSON, for a form that shows it.
pub fn toml_as_json(file: &str) -> Result<Value, Mistake> {
    let entries = Section::parse(file)?.entries.into_iter();
    Ok(entries.map(|(key, value)| (key.into_inner(), as_json(value.get_ref()))).collect())
}

fn as_json(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => Value::from(&**text),
        DeValue::Boolean(truth) => (*truth).into(),
        DeValue::Integer(digits) => digits.as_str().parse::<f64>().ok().into(),
        DeValue::Float(digits) => digits.as_str().parse::<f64>().ok().into(),
        DeValue::Datetime(moment) => moment.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| as_json(item.get_ref())).collect(),
        DeValue::Table(table) => {
            table.iter().map(|(key, it)| (key.get_ref().to_string(), as_json(it.get_ref()))).collect()
        }
    }
}

fn mistake(file: &str, offset: usize, what: impl Display) -> Mistake {
    Mistake {
        line: 1 + file.bytes().take(offset).filter(|&byte| byte == b'\n').count(),
        what: what.to_string(),
    }
}

impl<'a> Section<'a> {
    pub fn parse(file: &'a str) -> Result<Self, Mistake> {
        let table = DeTable::parse(file).map_err(|error| {
            let mistake = mistake(file, error.span().map_or(0, |span| span.start), error.message());
            let line = file.lines().nth(mistake.line - 1).unwrap_or_default();
            let remedy = match line {
                _ if line.contains(['“', '”', '‘', '’']) => "use straight quotes",
                _ if line.starts_with('[') && !line.starts_with("[[") => {
                    "each entrant starts with [[entrant]], and each task with [[task]]"
                }
                _ if line.contains('\\') => "put text with backslashes in 'single quotes'",
                _ => "a line is key = value, with text in \"quotes\", or a note after #",
            };
            Mistake { what: format!("{}; {remedy}", mistake.what), ..mistake }
        })?;
        Ok(Self::new(file, 0, table.into_inner()))
    }

    fn new(file: &'a str, start: usize, table: DeTable<'a>) -> Self {
        let owned =
            |(key, value): (Spanned<_>, _)| (Spanned::new(key.span(), String::from(key.into_inner())), value);
        let mut entries: Vec<Entry> = table.into_iter().map(owned).collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        Self { file, start, entries, known: Vec::new() }
    }

    /// At the key, or else at the start of the table.
    pub fn mistake_at(&self, key: &str, what: impl Display) -> Mistake {
        let entry = self.entries.iter().find(|(given, _)| same_word(given.get_ref(), key));
        mistake(self.file, entry.map_or(self.start, |(given, _)| given.span().start), what)
    }

    pub fn text<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, Mistake> {
        self.value(key)?.map(|value| self.read_text(key, &value, read)).transpose()
    }

    /// One text counts as a list of one.
    pub fn list<T>(
        &mut self,
        key: &'static str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<Vec<T>>, Mistake> {
        let Some(value) = self.value(key)? else { return Ok(None) };
        let items = value.get_ref().as_array().map_or(std::slice::from_ref(&value), |items| items);
        if !(1..=MAX_LIST_ENTRIES).contains(&items.len()) {
            return Err(self.mistake_at(key, format!("{key} must have 1 to {MAX_LIST_ENTRIES} entries")));
        }
        let read = |text: &str| {
            let hint = if text.contains([',', ';']) { r#"; a list is written ["one", "two"]"# } else { "" };
            read(text).map_err(|what| what + hint)
        };
        items.iter().map(|item| self.read_text(key, item, read)).collect::<Result<_, _>>().map(Some)
    }

    /// A value of any shape, as JSON.
    pub fn json<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&Value) -> Result<T, String>,
    ) -> Result<Option<T>, Mistake> {
        let given = self.value(key)?.map(|value| as_json(value.get_ref()));
        given.as_ref().map(read).transpose().map_err(|what| self.mistake_at(key, what))
    }

    /// A number that may have a fraction.
    pub fn decimal(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Result<Option<f64>, Mistake> {
        let bounds = || format!("{key} must be a number from {} to {}", range.start(), range.end());
        self.json(key, |given| read_decimal(given).filter(|it| range.contains(it)).ok_or_else(bounds))
    }

    pub fn truth(&mut self, key: &'static str) -> Result<Option<bool>, Mistake> {
        self.json(key, |given| {
            let typed = || given.as_str()?.trim().to_lowercase().parse().ok();
            given.as_bool().or_else(typed).ok_or(format!("{key} must be true or false"))
        })
    }

    /// Refuses a file of a later version than `newest`, and returns the file's title, or else `fallback`.
    pub fn version_and_title(&mut self, newest: u32, fallback: &str) -> Result<String, Mistake> {
        if self.number("version", 1..=u32::MAX)?.is_some_and(|version| version > newest) {
            return Err(self.mistake_at("version", "this version of the file needs a newer Botyard"));
        }
        Ok(self.text("title", |title| Ok(title.trim().to_owned()))?.unwrap_or(fallback.into()))
    }

    pub fn is_list(&self, key: &str) -> bool {
        self.entries
            .iter()
            .any(|(given, value)| same_word(given.get_ref(), key) && value.get_ref().is_array())
    }

    pub fn number<T>(&mut self, key: &'static str, range: RangeInclusive<T>) -> Result<Option<T>, Mistake>
    where
        T: TryFrom<u64> + PartialOrd + Display,
    {
        let Some(value) = self.value(key)? else { return Ok(None) };
        let number = match value.get_ref() {
            DeValue::Integer(digits) => u64::from_str_radix(digits.as_str(), digits.radix()).ok(),
            DeValue::String(digits) => digits.trim().parse().ok(),
            _ => None,
        };
        let number = number.and_then(|number| T::try_from(number).ok()).filter(|it| range.contains(it));
        let bounds = format!("{key} must be a whole number from {} to {}", range.start(), range.end());
        number.map(Some).ok_or_else(|| self.mistake_at(key, bounds))
    }

    pub fn choice<T>(
        &mut self,
        key: &'static str,
        choices: impl IntoIterator<Item = (&'static str, T)>,
    ) -> Result<Option<T>, Mistake> {
        let Some(value) = self.value(key)? else { return Ok(None) };
        let (names, mut values): (Vec<&str>, Vec<T>) = choices.into_iter().unzip();
        let chosen =
            value.get_ref().as_str().and_then(|given| names.iter().position(|name| same_word(name, given)));
        let listed =
            Vec::from_iter(names.iter().map(|name| format!("{:?}", name.to_lowercase()))).join(" or ");
        chosen
            .map(|index| Some(values.swap_remove(index)))
            .ok_or_else(|| self.mistake_at(key, format!("{key} must be {listed}")))
    }

    /// Each `[[key]]`, in the order of the file.
    pub fn sections(&mut self, key: &'static str) -> Result<Vec<Self>, Mistake> {
        self.known.push(key);
        let mut sections = Vec::new();
        for (_, value) in self.entries.iter().filter(|(given, _)| same_word(given.get_ref(), key)) {
            let misshapen = || self.mistake_at(key, format!("start each {key} with the line [[{key}]]"));
            for item in value.get_ref().as_array().ok_or_else(misshapen)? {
                let table = item.get_ref().as_table().ok_or_else(misshapen)?;
                sections.push(Self::new(self.file, item.span().start, table.clone()));
            }
        }
        sections.sort_by_key(|section| section.start);
        Ok(sections)
    }

    /// Refuses any key that nothing has asked for.
    pub fn finish(&self, hint: &str) -> Result<(), Mistake> {
        let mut keys = self.entries.iter().map(|(key, _)| key.get_ref());
        let Some(stranger) = keys.find(|key| !self.known.iter().any(|known| same_word(known, key))) else {
            return Ok(());
        };
        Err(self.mistake_at(
            stranger,
            format!("there is no key {stranger:?} here, only {}{hint}", self.known.join(", ")),
        ))
    }

    fn value(&mut self, key: &'static str) -> Result<Option<Spanned<DeValue<'a>>>, Mistake> {
        self.known.push(key);
        let mut given = self.entries.iter().filter(|(given, _)| same_word(given.get_ref(), key));
        match (given.next(), given.next()) {
            (_, Some((again, _))) => {
                Err(mistake(self.file, again.span().start, format!("{key} is given twice")))
            }
            (first, None) => Ok(first.map(|(_, value)| value.clone())),
        }
    }

    fn read_text<T>(
        &self,
        key: &str,
        value: &Spanned<DeValue>,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, Mistake> {
        let text = value.get_ref().as_str().ok_or(format!("{key} must be text in \"quotes\""));
        text.and_then(read).map_err(|what| mistake(self.file, value.span().start, what))
    }
}

impl Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.what)
    }
}
