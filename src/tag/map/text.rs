//! The map file: 48 rows of 48 characters, under any lines of notes.

use super::{Cell, Distances, Map, Terrain, WORLD_SIZE, Zone, all_cells};
use crate::tag::TEAM_SIZE;

const SIZE: usize = WORLD_SIZE as usize;
/// Version 2 adds zones.
const VERSION: u32 = 2;
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// One row of the map, and the line of the file that it is on.
struct Row {
    line: usize,
    cells: Vec<char>,
}

impl Map {
    /// An error gives the row and the column, counted from 1.
    pub fn from_text(id: &str, text: &str) -> Result<Self, String> {
        let rows = read_rows(text)?;
        let fault = |cell: Cell, what: String| {
            format!("row {}, column {} (line {}): {what}", cell.y + 1, cell.x + 1, rows[cell.y as usize].line)
        };
        let (mut cells, mut spawns) = (Vec::new(), [Vec::new(), Vec::new()]);
        for cell in all_cells() {
            let mark = rows[cell.y as usize].cells[cell.x as usize];
            cells.push(match mark {
                '#' => Terrain::Solid,
                _ if cell.min_element() == 0 || cell.max_element() == WORLD_SIZE - 1 => {
                    return Err(fault(cell, format!("the border must be '#', not {mark:?}")));
                }
                ':' => Terrain::Thin,
                '.' | ' ' | 'A' | 'B' | 'a' | 'b' | '1'..='9' => Terrain::Free,
                _ => {
                    return Err(fault(
                        cell,
                        format!("{mark:?} is none of '#', ':', '.', 'A', 'B' and '1' to '9'"),
                    ));
                }
            });
            if let Some(team) = "AB".find(mark.to_ascii_uppercase()) {
                if spawns[team].len() == TEAM_SIZE {
                    return Err(fault(cell, format!("this is a sixth spawn {mark:?}, and a team has five")));
                }
                spawns[team].push(cell);
            }
        }
        // On a point-symmetric map, robot n + 5 then stands opposite robot n.
        spawns[1].reverse();
        let counts = format!(
            "there are {} spawns 'A' and {} 'B', and each needs five",
            spawns[0].len(),
            spawns[1].len()
        );
        let marked = |id: u8| {
            all_cells()
                .filter(|cell| rows[cell.y as usize].cells[cell.x as usize] == (b'0' + id).into())
                .collect()
        };
        let zones =
            (1..=9).map(|id| Zone { id, cells: marked(id) }).filter(|zone| !zone.cells.is_empty()).collect();
        let map =
            Self { id: id.into(), cells, spawns: spawns.concat().try_into().map_err(|_| counts)?, zones };
        let distances = Distances::to(map.spawns[0], &map);
        let zones = map.zones.iter().flat_map(|zone| &zone.cells).map(|cell| (cell, "zone's cell"));
        let mut places = map.spawns.iter().map(|cell| (cell, "spawn")).chain(zones);
        match places.find(|(cell, _)| distances.from(**cell).is_none()) {
            Some((&cell, what)) => Err(fault(cell, format!("walls cut this {what} off from the first 'A'"))),
            None => Ok(map),
        }
    }

    /// The rows of a file that gives this map again.
    pub fn to_rows(&self) -> Vec<String> {
        let mark = |cell: Cell| match self.spawns.iter().position(|&spawn| spawn == cell) {
            Some(robot) => ['A', 'B'][robot / TEAM_SIZE],
            None => match self.zones.iter().find(|zone| zone.contains(cell)) {
                Some(zone) => (b'0' + zone.id).into(),
                None => ['.', '#', ':'][self.at(cell) as usize],
            },
        };
        (0..WORLD_SIZE).map(|z| (0..WORLD_SIZE).map(|x| mark(Cell::new(x, z))).collect()).collect()
    }
}

fn read_rows(text: &str) -> Result<Vec<Row>, String> {
    let mut rows: Vec<Row> = Vec::new();
    for (line, written) in (1..).zip(text.lines()) {
        let cells = read_cells(written.trim());
        let is_wall =
            cells.iter().filter(|&&mark| mark == '#').count() > cells.len() * 3 / 4 && cells.len() > SIZE / 2;
        if cells.iter().all(|&mark| mark == ' ') {
            continue;
        }
        if rows.is_empty() && !is_wall {
            let version = written.trim().to_lowercase().strip_prefix("version").map(str::to_owned);
            let version =
                version.and_then(|rest| rest.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok());
            if let Some(version) = version.filter(|version| !(1..=VERSION).contains(version)) {
                return Err(format!("version must be 1 or {VERSION}, not {version}"));
            }
            continue;
        }
        let (row, count) = (rows.len() + 1, cells.len());
        if row > SIZE || count != SIZE {
            let (column, what) = if row > SIZE {
                (1, format!("{row} rows"))
            } else {
                (count.min(SIZE) + 1, format!("a row of {count} cells"))
            };
            return Err(format!(
                "row {row}, column {column} (line {line}): {what}, but a map is {SIZE} by {SIZE}"
            ));
        }
        rows.push(Row { line, cells });
    }
    match rows.len() {
        SIZE => Ok(rows),
        count => Err(format!("row {}, column 1: the map ends after {count} of its {SIZE} rows", count + 1)),
    }
}

/// Cells may stand apart, as in a spreadsheet's export, where an empty one is floor.
fn read_cells(line: &str) -> Vec<char> {
    let spaced =
        line.chars().count() > SIZE + 1 && line.split_whitespace().all(|cell| cell.chars().count() == 1);
    if line.matches(SEPARATORS).count() > SIZE / 2 {
        let cell = |field: &str| {
            let mut marks = field.trim_matches([' ', '"']).chars();
            marks.next().map_or(' ', |mark| if marks.next().is_some() { '…' } else { mark })
        };
        line.trim_end_matches(SEPARATORS).split(SEPARATORS).map(cell).collect()
    } else {
        line.chars().filter(|mark| !(spaced && mark.is_whitespace())).collect()
    }
}
