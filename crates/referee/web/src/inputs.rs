//! What a teacher has dropped on the page, in place of the files on a disk.

use std::collections::BTreeMap;

use botyard_core::race::track::random::Seed;
use botyard_core::race::track::{Track, circuits};
use botyard_core::tag::map::Map;
use botyard_referee::handins::{Code, FileTree, Handins, Runner};
use botyard_referee::tournament::{Files, Program};
use wasm_bindgen::prelude::*;

use crate::{from_map, refusal};

/// The hand-ins, and the files that an assignment or a tournament names.
#[wasm_bindgen]
#[derive(Default)]
pub struct Inputs {
    /// By the names that the assignment has for them. A track is already in Botyard's own format.
    texts: BTreeMap<String, Result<String, String>>,
    pub(crate) handins: Option<Handins>,
}

#[wasm_bindgen]
impl Inputs {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Without a text, `refusal` says why there is none.
    #[wasm_bindgen(js_name = setText)]
    pub fn set_text(&mut self, name: &str, text: Option<String>, refusal: &str) {
        self.texts.insert(name.trim().into(), text.ok_or(refusal.into()));
    }

    /// The files of a folder by their paths in it, or one file under its own name. Gives the number of students.
    #[wasm_bindgen(js_name = setHandins)]
    pub fn set_handins(
        &mut self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "Map<string, Uint8Array>")] files: &js_sys::Map,
    ) -> Result<usize, JsError> {
        let read = || match from_map(files).next() {
            Some((path, bytes)) if path == name && files.size() == 1 => Handins::of_file(name, bytes),
            _ => {
                let mut tree = FileTree::default();
                from_map(files).try_for_each(|(path, bytes)| tree.add(&path, bytes))?;
                Handins::of_tree(name, tree)
            }
        };
        let handins = read().map_err(|why| refusal(format!("{name} {why}")))?;
        Ok(self.handins.insert(handins).students.len())
    }
}

impl Files for Inputs {
    fn text(&self, path: &str) -> Result<String, String> {
        self.texts.get(path.trim()).cloned().unwrap_or_else(|| Err(format!("drop the file {path} here too")))
    }

    fn track(&self, name: &str) -> Result<Track, String> {
        match (circuits::named(name.trim()), Seed::named(name.trim())) {
            (Some(circuit), _) => Ok(Track::clone(&circuit.track())),
            (_, Some(seed)) => Ok(seed?.track()),
            _ => Track::from_json(&self.text(name)?),
        }
        // The command line reads every track from its file's text, which is rounded.
        .and_then(|track| Track::from_json(&track.to_json(None)))
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        let stem = std::path::Path::new(name.trim()).file_stem().unwrap_or_default().to_string_lossy();
        Map::named(name.trim()).map_or_else(|| Map::from_text(&stem, &self.text(name)?), Ok)
    }

    fn check_folder(&self, _folder: &str) -> Result<(), String> {
        Ok(())
    }

    fn check_program(&self, _program: &Program) -> Result<(), String> {
        Err("the page cannot run a command: use handins, or the program botyard".into())
    }

    fn handins(&self, path: &str) -> Result<Handins, String> {
        self.handins.clone().ok_or(format!("drop the hand-ins, {path}, here too"))
    }

    fn check_code(&self, code: &Code) -> Result<(), String> {
        let why = "is a program of its own, so it needs the command line";
        matches!(code.runner, Runner::Handlers(_)).then_some(()).ok_or(why.into())
    }
}
