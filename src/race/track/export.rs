//! A track as files: Botyard's own, and TUMFTM's table.

use std::fmt::Write;

use serde::Serialize;

use super::Track;
use super::recipe::Recipe;

impl Track {
    /// With its recipe, the page can edit and share the track again.
    pub fn to_json(&self, recipe: Option<&Recipe>) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            #[serde(flatten)]
            track: &'a Track,
            #[serde(skip_serializing_if = "Option::is_none")]
            recipe: Option<String>,
        }
        let file = File { track: self, recipe: recipe.map(Recipe::code) };
        serde_json::to_string(&file).expect("a track is plain data") + "\n"
    }

    /// The first row is the timing line. The table has no place for obstacles.
    pub fn to_tumftm_csv(&self) -> String {
        let (before_line, after_line) = self.file.centerline.split_at(self.file.start_finish);
        let (mut table, half_width) =
            (String::from("# x_m,y_m,w_tr_right_m,w_tr_left_m\n"), self.half_width());
        for point in after_line.iter().chain(before_line) {
            writeln!(table, "{},{},{half_width},{half_width}", point.x, point.y)
                .expect("a String takes any write");
        }
        table
    }

    /// The name, as far as any file system takes it.
    pub fn file_stem(&self) -> String {
        crate::names::file_stem(self.name(), "track")
    }

    /// Tracks of one name and different roads never share it. A kept track starts with this id, and holds on to it.
    pub fn id(&self) -> String {
        format!("{}-{}", self.file_stem(), self.fingerprint())
    }
}
