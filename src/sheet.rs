//! CSV files for spreadsheets.

/// A CSV file that is being written.
pub struct Sheet(csv::Writer<Vec<u8>>);

impl Sheet {
    /// The headings may be anybody's text.
    pub fn new<'a>(headings: impl IntoIterator<Item = &'a str>) -> Self {
        // Without the byte-order mark, Excel misreads UTF-8.
        let mut sheet = Self(csv::Writer::from_writer(Vec::from("\u{feff}")));
        sheet.add_row(headings.into_iter().map(inert));
        sheet
    }

    /// Text from a user must be made [`inert`] first.
    pub fn add_row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.0.write_record(cells).expect("each row has a cell for each heading");
    }

    /// What has been written since the last call, so that a long file need not be held whole.
    pub fn take_text(&mut self) -> String {
        std::mem::replace(self, Self(csv::Writer::from_writer(Vec::new()))).finish()
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.0.into_inner().expect("a Vec takes any write")).expect("the cells were text")
    }
}

/// Stops a spreadsheet from running text as a formula, also one that splits cells at `;` or a tab.
pub fn inert(text: &str) -> String {
    let defuse = |part: &str| {
        let runs = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if runs { "'" } else { "" })
    };
    text.split_inclusive([';', '\t', '\r', '\n']).map(defuse).collect()
}
