//! Tells whose each file is, from the names that Moodle, Canvas or a teacher has given them.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use super::archive::{Content, is_zip};
use super::code::Source;
use super::{Handins, Platform, Student};
use crate::pattern;

/// One file of a student's.
#[derive(Clone)]
pub struct Upload {
    pub content: Content,
    /// Its path without the numbers that repeated uploads are given.
    pub first_path: String,
    pub order: Order,
}

/// Of repeated uploads, the last is the greatest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Order {
    pub is_late: bool,
    attachment: u64,
    /// The day of an export, and the number of a copy.
    copy: [u64; 2],
}

/// What a path says about its file.
struct Label<'a> {
    platform: Option<Platform>,
    name: &'a str,
    id: &'a str,
    /// Within the student's own files.
    path: String,
    order: Order,
}

type Files<'a> = Vec<(&'a str, &'a Content)>;

pub fn sort_out(own_name: &str, files: BTreeMap<String, Content>) -> Handins {
    let all = Vec::from_iter(files.iter().map(|(path, content)| (&**path, content)));
    let class = class_among(&all).unwrap_or(all);
    let is_one = is_one_handin(&class);
    let names = BTreeSet::from_iter(class.iter().map(|(path, _)| plain_name(path).to_lowercase()));
    // `Team (1)` is a second upload only beside `Team`.
    let first_name =
        |name| without_number(name).filter(|first| names.contains(&first.to_lowercase())).unwrap_or(name);
    let (mut students, mut ignored) = (BTreeMap::<_, Student>::new(), Vec::new());
    for &(path, content) in &class {
        let plain = |name| Label { platform: None, name, id: "", path: path.into(), order: Order::default() };
        let label = match label_of(path) {
            Some(label) => label,
            None if is_one => plain(stem(own_name)),
            None if is_paperwork(path) => {
                ignored.push(path.into());
                continue;
            }
            None => plain(first_name(plain_name(path))),
        };
        let name = one_line(label.name);
        let key =
            (label.platform, label.id, if label.id.is_empty() { name.to_lowercase() } else { String::new() });
        let student = students.entry(key).or_insert_with(|| Student {
            name,
            id: label.id.into(),
            platform: label.platform,
            uploads: BTreeMap::new(),
        });
        let (first_path, copy) = without_copy_numbers(&label.path, label.platform);
        let upload = Upload { content: content.clone(), first_path, order: Order { copy, ..label.order } };
        if student.uploads.get(&label.path).is_none_or(|other| other.order < upload.order) {
            student.uploads.insert(label.path, upload);
        }
    }
    let mut students = Vec::from_iter(students.into_values());
    students.sort_by_key(|student| student.name.to_lowercase());
    Handins { students, ignored, name: one_line(stem(own_name)) }
}

fn top(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}

fn stem(name: &str) -> &str {
    pattern!(r"(?i)(\.(py|js|botyard-work))?\.[\w-]+$")
        .find(name)
        .map_or(name, |ending| &name[..ending.start()])
}

fn bots<'a>(files: &Files<'a>) -> impl Iterator<Item = (&'a str, Source)> {
    files.iter().filter_map(|&(path, content)| Some((path, Source::recognise(path, content.as_ref().ok()?)?)))
}

/// Looks through the folders that are wrapped around a class. A folder with one student's work is not among those.
fn class_among<'a>(files: &Files<'a>) -> Option<Files<'a>> {
    let owners = BTreeSet::from_iter(bots(files).map(|(path, _)| top(path)));
    if owners.len() > 1 || files.iter().any(|(path, _)| label_of(top(path)).is_some()) {
        return Some(files.clone());
    }
    let entries = BTreeSet::from_iter(files.iter().filter(|it| !is_paperwork(it.0)).map(|it| top(it.0)));
    let inside = |&(path, content): &(&'a str, _)| Some((path.split_once('/')?.1, content));
    (entries.len() == 1).then(|| class_among(&files.iter().filter_map(inside).collect()))?
}

/// As when a student tries their own folder: there is one bot, at the top, and it uses a file beside it or
/// has a name that is no student's.
fn is_one_handin(files: &Files) -> bool {
    let [(own, bot)] = &Vec::from_iter(bots(files))[..] else { return false };
    let is_used = |path: &str| path != *own && (bot.imports(top(path)) || bot.names(top(path)));
    let is_nameless = pattern!(r"(?i)^(my.?)?(bot|main|driver|agent)\.").is_match(own);
    !own.contains('/') && files.len() > 1 && (is_nameless || files.iter().any(|(path, _)| is_used(path)))
}

fn is_paperwork(path: &str) -> bool {
    pattern!(r"(?i)^(readme(\.\w+)?|[^/]*\.(toml|csv|xlsx?|ods|html?|md))$").is_match(path)
}

fn label_of(path: &str) -> Option<Label<'_>> {
    let canvas = pattern!(r"^([^/]+?)_((?i:late)_)?(\d+)_(\d+|text|link)[_.](.+)$");
    // In folders, or with the same words before each file's name.
    let moodle = pattern!(r"(?:^|/)([^/]+?)_(\d+)_assignsubmission_[a-z]+_?(?:/|$)?(.*)$");
    let part = |found: &regex_lite::Captures<'_>, index| found.get(index).map_or(0..0, |it| it.range());
    let by_moodle = |within: &str| {
        let found = moodle.captures(&path[..within.len()])?;
        let (name, id, own) =
            (&path[part(&found, 1)], &path[part(&found, 2)], &path[part(&found, 3).start..]);
        let path = own.trim_start_matches('/').into();
        Some(Label { platform: Some(Platform::Moodle), name, id, path, order: Order::default() })
    };
    let by_canvas = || {
        let found = canvas.captures(path).filter(|found| part(found, 5).start <= top(path).len())?;
        let order = Order {
            is_late: found.get(2).is_some(),
            attachment: found[4].parse().unwrap_or(0),
            copy: [0; 2],
        };
        let (name, id) = (&path[part(&found, 1)], &path[part(&found, 3)]);
        Some(Label { platform: Some(Platform::Canvas), name, id, path: found[5].into(), order })
    };
    // The outermost label counts, since the student chose whatever follows it.
    let outermost = [by_moodle(top(path)), by_canvas()].into_iter().flatten().min_by_key(|it| it.name.len());
    outermost.or_else(|| by_moodle(path))
}

/// A student without a platform is named by their folder, their zip or their file.
fn plain_name(path: &str) -> &str {
    if path.contains('/') && !is_zip(top(path)) { top(path) } else { stem(top(path)) }
}

fn without_number(name: &str) -> Option<&str> {
    pattern!(r" ?\(\d+\)$").find(name).map(|number| &name[..number.start()])
}

/// A browser saves a second `bot.py` as `bot (1).py`, and Canvas as `bot-1.py`. Exported work is named by its day.
fn without_copy_numbers(path: &str, platform: Option<Platform>) -> (String, [u64; 2]) {
    let number = match platform {
        Some(Platform::Canvas) => pattern!(r"(?: ?\((\d+)\))?(?:-(\d+))?((?:\.[\w-]+)?(?:/|$))"),
        _ => pattern!(r" ?\((\d+)\)()((?:\.[\w-]+)?(?:/|$))"),
    };
    let copies = number.captures_iter(path).flat_map(|found| [found.get(1), found.get(2)]);
    let copy = copies.filter_map(|it| it?.as_str().parse().ok()).max().unwrap_or(0);
    let first_path = number.replace_all(path, "$3");
    let export = pattern!(r"(\d{4})-(\d\d)-(\d\d)\.botyard-work$");
    let day = export.captures(&first_path).and_then(|it| [&it[1], &it[2], &it[3]].concat().parse().ok());
    (export.replace(&first_path, "work.botyard-work").into(), [day.unwrap_or(0), copy])
}

/// A Mac writes an accent apart from its letter.
fn one_line(name: &str) -> String {
    let name = String::from_iter(name.nfc());
    let words = name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    Some(Vec::from_iter(words).join(" ")).filter(|name| !name.is_empty()).unwrap_or("Unnamed".into())
}
