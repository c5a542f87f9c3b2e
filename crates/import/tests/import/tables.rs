//! Tables as people save them.

use botyard_core::math::Vec2;
use botyard_core::race::track::random::Seed;
use botyard_core::race::track::sketch::Sketch;
use botyard_core::race::track::{Track, circuits};
use botyard_import::{Flag, Options};

use crate::support::*;

const HEADER: &str = "# x_m,y_m,w_tr_right_m,w_tr_left_m";

/// It lies past 1000 m east, so that its numbers can have thousands.
fn points() -> Vec<Vec2> {
    line("sweeper", 9.0)
        .iter()
        .map(|point| ((point + Vec2::new(800.0, -90.0)) * 100.0).round() / 100.0)
        .collect()
}

fn saved(header: &str, row: impl Fn(usize, f64, f64) -> String) -> String {
    format!("{header}\n{}", rows(&points(), |n, at| row(n, at.x, at.y)))
}

fn clean() -> String {
    saved(HEADER, |_, x, y| format!("{x:.2},{y:.2},6.25,5.75"))
}

fn headless(text: &str) -> &str {
    text.split_once('\n').unwrap().1
}

fn with_line(text: &str, number: usize, line: &str) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.insert(number - 1, line);
    lines.join("\n")
}

fn grouped(value: f64, group: &str, mark: &str) -> String {
    let text = format!("{value:.2}").replace('.', mark);
    if value >= 1000.0 { format!("{}{group}{}", &text[..1], &text[1..]) } else { text }
}

#[test]
fn the_clean_table_gives_its_line_and_its_width() {
    let import = read(clean());
    assert!(
        miss(
            &import.track,
            &line("sweeper", 1.0).iter().map(|it| it + Vec2::new(800.0, -90.0)).collect::<Vec<_>>()
        ) < 0.15
    );
    assert_eq!((import.track.half_width(), import.track.name(), turning(&import.track)), (6.0, "sample", 1));
    assert_eq!(import.track.pose(0.0, 0.0).0, points()[0]);
}

#[test]
fn a_table_saved_another_way_gives_the_same_track() {
    let (clean, semicolons) = (clean(), clean().replace(',', ";"));
    let commas = semicolons.replace('.', ",");
    let utf16 = format!("\u{feff}{}", clean.replace(',', "\t"));
    let mut variants: Vec<Vec<u8>> = [
        semicolons.clone(),
        commas.clone(),
        commas.replace(';', "\t"),
        commas.replace(';', " "),
        commas.replace(';', ", "),
        commas.replace(';', ","),
        rows(&[Vec2::ZERO], |_, _| {
            commas.lines().map(|it| format!("\"{}\"\n", it.replace(';', "\",\""))).collect()
        }),
        clean.lines().map(|line| format!("\"{line}\"\n")).collect(),
        clean.replace(',', "|"),
        clean.replace(',', "   "),
        clean.replace(',', " , "),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n"),
        clean.replace('\n', ",,\n"),
        clean.replace('-', "−"),
        clean.to_uppercase(),
        format!("\u{feff}{clean}"),
        format!("sep=;\n{semicolons}"),
        format!("My \"best circuit, 2024, 3\n\n,,,\n{clean}"),
        format!("Survey 12;4\n;;;\n{commas};;;\nTotal;12,5\n"),
        format!("{HEADER}\n{}", headless(&commas)),
        format!("0,1,2,3\n{}", headless(&clean)),
        headless(&clean).into(),
        headless(&commas).into(),
        with_line(&clean, 30, "# 1.0,2.0,3.0,4.0 was \"wrong"),
        with_line(&clean, 30, "Sector two"),
        with_line(&clean, 30, &HEADER[2..]),
        with_line(&clean, 30, ",,,"),
        with_line(&clean, 30, "NaN,NaN,6.25,5.75"),
        saved("Left (m),Y (m),Right (m),X (m)", |_, x, y| format!("5.75,{y},6.25,{x}")),
        saved(",posY,posX,trackWidth,note", |n, x, y| format!("{n},{y},{x},12,\"a, b\"")),
        saved("Y-Koordinate;X-Koordinate;road_width", |_, x, y| format!("{y};{x};12")),
        saved("N,E,left_dist,right_dist", |_, x, y| format!("{y},{x},5.75,6.25")),
        saved("yc_cm,xc_cm,width_l,width_r", |_, x, y| format!("{:.0},{:.0},575,625", y * 100.0, x * 100.0)),
        saved("", |_, x, y| format!("{},{y},{},{y}", x - 6.0, x + 6.0)),
        saved("#;x;y;Half width", |n, x, y| format!("{n};{x};{y};6")),
        saved("East [cm] North [cm] width", |_, x, y| format!("{:.0} {:.0} 1200", x * 100.0, y * 100.0)),
        saved("x,y,width\nmm,mm,m", |_, x, y| format!("{:.0},{:.0},12", x * 1000.0, y * 1000.0)),
        saved("x,y,z,width", |n, x, y| format!("{x},{},{y},12", n % 3)),
        saved("x;y;w", |_, x, y| format!("{};{};12", grouped(x, ".", ","), grouped(y, ".", ","))),
        saved("x,y,w", |_, x, y| format!("\"{}\",{y},12", grouped(x, ",", "."))),
        saved("", |n, x, y| format!("{n},{x},0,{y},6.25,5.75")),
        saved("", |_, x, y| format!("[{x:e}, {y:e}, 6.25, 5.75],")),
        saved("", |_, x, y| format!("{x},{y},{},{y},{},{y}", x - 6.0, x + 6.0)),
    ]
    .map(String::into_bytes)
    .into();
    variants.push(utf16.encode_utf16().flat_map(u16::to_le_bytes).collect());
    variants.push([b"N\xfcrburg\n", clean.as_bytes()].concat());

    let expected = read(&clean).track;
    for variant in variants {
        let start = String::from_utf8_lossy(&variant[..120]).into_owned();
        let track = try_with(&variant, "").unwrap_or_else(|refusal| panic!("{refusal}\n{start}")).track;
        assert!(track == expected, "{start}");
    }
}

#[test]
fn an_ambiguous_table_names_the_flag_that_settles_it() {
    let expected = read(clean()).track;
    let whole = |value: f64| grouped(value.round(), ",", ".").replace(".00", "");
    for (table, cause, flags) in [
        (headless(&clean()).replace('.', ","), "--decimal comma", "decimal=comma"),
        (saved("", |_, x, y| format!("{x},{y},12")), "--columns x,y,width", "columns=x,y,width"),
        (saved("x,y,w", |n, x, y| format!("{n},{x},{y},12")), "line 1 names 3 columns", "columns=skip,x,y,w"),
        (saved("x,y,X,Y,w", |_, x, y| format!("{y},{x},{x},{y},12")), "same coordinate", "columns=-,-,x,y,w"),
        (
            saved("", |_, x, y| format!("{x},{y},{},12", y - x)),
            "which columns are x and y",
            "columns=x,y,-,w",
        ),
    ] {
        assert_refused(&table, "", &[cause]);
        assert!(try_with(&table, flags).unwrap().track == expected, "{flags}");
    }

    let thousands = saved("x\ty", |_, x, y| format!("{}\t{}", whole(x), whole(y)));
    assert_refused(&thousands, "", &["fraction or thousands", "--decimal point"]);
    assert!(miss(&try_with(&thousands, "decimal=point").unwrap().track, &points()) < 1.0);

    let degrees = saved("", |n, x, y| {
        format!("{n},{1},{0},{2}", on_earth(Vec2::X * x, 7.0).x, on_earth(Vec2::Y * y, 7.0).y, 500 + n % 9)
    });
    assert_refused(&degrees, "", &["--columns skip,lat,lon or --columns skip,lon,lat"]);
    let track = try_with(&degrees, "columns=skip,lat,lon").unwrap().track;
    assert!(miss_in_shape(&track, &points()) < 0.5 && (track.length() - expected.length()).abs() < 1.0);
}

#[test]
fn a_damaged_row_is_named_by_its_line() {
    for (line, cause) in [
        ("9O1.5,20.0,6.25,5.75", "line 30, column 1: “9O1.5” is not a number"),
        ("901.5,,6.25,5.75", "line 30 has only one"),
        ("901,5,20.0,6.25,5.75", "line 30 has 5 cells"),
        ("\"901,5\",20.0,6.25,5.75", "another decimal mark"),
        ("\"901.5,20.0,6.25,5.75", "quotation mark is never closed"),
    ] {
        assert_refused(with_line(&clean(), 30, line).replace('\n', "\r\n"), "", &[cause]);
    }
    for line in [2, points().len() + 2] {
        assert_refused(
            with_line(&clean(), line, "901.5,20.0-,6.25,5.75"),
            "",
            &[&format!("line {line}, column 2")],
        );
    }
    let mut sorted = points();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x));
    assert_refused(table(&sorted), "", &["order of travel"]);
    assert_refused(clean(), "columns=x,why", &["does not know “why”"]);
}

#[test]
fn our_own_export_comes_back_as_it_was() {
    // Its two sides overlap, so the clean-up would make it narrower.
    let mut sketch = Sketch::default();
    sketch.points =
        [[0.0, 0.0], [300.0, 0.0], [300.0, 80.0], [150.0, 9.0], [0.0, 80.0]].map(Vec2::from).into();
    let drawn = sketch.track().unwrap();
    let typed = Track::from_json(include_str!("../../../../tests/fixtures/track-v1.json")).unwrap();
    let made = circuits::ALL.iter().map(|it| (*it.track()).clone());
    for track in made.chain([drawn, Seed::typed("7", Some("hard")).unwrap().track()]) {
        let table = track.to_tumftm_csv();
        let from_a_spreadsheet = table.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
        for file in [table, from_a_spreadsheet] {
            assert_eq!(read(file).track.fingerprint(), track.fingerprint(), "{}", track.name());
        }
        assert_eq!(
            try_with(track.to_tumftm_csv(), "reverse").unwrap().track.half_width(),
            track.half_width()
        );
    }
    assert_eq!(read(typed.to_tumftm_csv()).track.fingerprint(), typed.fingerprint());
}

#[test]
fn another_programs_table_of_one_width_is_still_resampled() {
    let rows = rows(&line("harbour", 5.0), |_, at| format!("{:.4},{:.4},5.0,5.0", at.x, at.y));
    assert!(
        read(format!("# x_m,y_m,w_tr_right_m,w_tr_left_m\n{rows}"))
            .report
            .notes()
            .any(|it| it.1.contains("Resampled"))
    );
}

#[test]
fn degrees_in_a_table_are_read_whatever_stands_beside_them() {
    let at = |x: f64, y: f64, longitude: f64| on_earth(Vec2::new(x, y), longitude);
    for table in [
        saved("X,Y,Latitude,Longitude", |n, x, y| {
            format!("{},0.1,{},{}", n % 3, at(x, y, 7.0).y, at(x, y, 7.0).x)
        }),
        saved("LAT,N/S,LON,E/W", |_, x, y| format!("{},N,{},W", at(x, y, -7.0).y, -at(x, y, -7.0).x)),
        saved("lat;lon", |_, x, y| format!("{}° N;{}° W", at(x, y, -7.0).y, -at(x, y, -7.0).x)),
        saved("X,Y", |_, x, y| format!("{},{}", at(x, y, -0.014).x, at(x, y, -0.014).y)),
    ] {
        let track = read(&table).track;
        assert!(
            miss_in_shape(&track, &points()) < 0.5
                && (track.length() - read(clean()).track.length()).abs() < 2.0,
            "{}",
            &table[..80]
        );
    }
}

#[test]
fn a_loggers_other_rows_change_nothing() {
    let log = saved("time,sats,lat,lon,speed,driver", |n, x, y| {
        let place = on_earth(Vec2::new(x, y), 7.0);
        format!("{n},9,{:.7},{:.7},20,Red", place.y, place.x)
    });
    let (expected, end) = (read(&log).track, points().len() + 2);
    for (case, table) in [
        ("half a fix", with_line(&log, 30, "28,3,,7.01,20,Red")),
        ("a long wait for a fix", with_line(&log, 2, &"0,,,,\n".repeat(300))),
        ("a wait with every cell", with_line(&log, 2, &"0,0,,,0,Red\n".repeat(300))),
        ("a total", with_line(&log, end, ",Total:,9001.5,1260.3,3600")),
        ("a subtotal", with_line(&log, 30, "Subtotal,252,1400.1,196.3,560")),
        ("lap times", format!("laps_ms\n68010,67240,66730,66120,66480,66310\n\n\n{log}")),
        ("the start's place", format!("date,car,lat,lon,best,worst\n1,2,48.0,9.0,66.1,68.0\n{log}")),
        ("a header twice", with_line(&log, 6, "time,sats,lat,lon,speed,driver")),
    ] {
        for table in [table.replace(',', ";").to_uppercase(), table.replace('\n', "\r\n"), table] {
            let import = try_with(table, "").unwrap_or_else(|refusal| panic!("{case}: {refusal}"));
            assert!(import.track == expected, "{case}");
        }
    }
    assert_noted(&read(with_line(&log, 30, "28,3,,7.01,20,Red")), "Skipped 1 row without coordinates");
}

#[test]
fn a_flag_in_the_files_own_text_is_not_taken_for_an_option() {
    let mut options = Options::default();
    options.set_flag(Flag::Columns, "x,--close").unwrap();
    let refusal = botyard_import::read(b"1,2\n3,4\n5,7", "a.csv", &options).unwrap_err();
    assert_eq!(Vec::from_iter(refusal.flags()), [Flag::Columns]);
    assert!(refusal.worded(|flag| flag.name().to_uppercase()).starts_with("COLUMNS does not know “--close”"));
}
