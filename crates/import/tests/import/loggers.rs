//! What lap timers, receivers, telemetry and Google Earth write.

use std::io::{Cursor, Write};

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::loop_length;
use proptest::prelude::*;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::*;

/// West of Greenwich, where the sign of a longitude matters.
fn place(at: Vec2) -> Vec2 {
    on_earth(at, -3.0)
}

fn laps(road: &[Vec2], laps: f64) -> Vec<Vec2> {
    road.iter().copied().cycle().take((road.len() as f64 * laps) as usize).collect()
}

fn sentence(body: &str) -> String {
    format!("${body}*{:02X}", body.bytes().fold(0, |sum, byte| sum ^ byte))
}

fn nmea(points: &[Vec2]) -> String {
    rows(points, |_, at| {
        let [lon, lat] = place(at).abs().to_array().map(|it| it.trunc() * 100.0 + it.fract() * 60.0);
        let gga = sentence(&format!("GNGGA,100000.00,{lat:010.5},N,{lon:011.5},W,1,09,0.9,12.0,M,47.0,M,,"));
        gga + "\n" + &sentence(&format!("GNRMC,100000.00,A,{lat:010.5},N,{lon:011.5},W,31.1,90.0,010620,,,A"))
    })
}

fn vbo(points: &[Vec2]) -> String {
    let data = rows(points, |_, at| {
        format!("009 100000.00 {:+012.5} {:+012.5} 057.600", place(at).y * 60.0, place(at).x * -60.0)
    });
    format!(
        "File created on 01/06/2020\n\n[header]\nsatellites\ntime\n\n[column names]\nsats time lat long velocity\n\n[data]\n{data}"
    )
}

fn kml(points: &[Vec2]) -> String {
    let tuples = rows(points, |_, at| format!("{:.8},{:.8},0", place(at).x, place(at).y));
    format!(
        "<kml><Document><Placemark><Point><coordinates>1,2</coordinates></Point></Placemark>\
        <Placemark><name>Ring</name><LineString><coordinates>{tuples}</coordinates></LineString></Placemark></Document></kml>"
    )
}

fn zipped(name: &str, content: &[u8]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, SimpleFileOptions::default()).unwrap();
    archive.write_all(content).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_nmea_log_gives_one_lap_whatever_else_is_in_it() {
    let road = line("sweeper", 8.0);
    let log = nmea(&laps(&road, 2.3));
    let import = read(&log);
    assert_follows(&import, &road, 0.5);
    assert_case_and_line_ends_do_not_matter(&log);

    let no_fix = (sentence("GPRMC,095959.00,V,,,,,,,010620,,,N") + "\n").repeat(2000);
    let wrong = sentence("GNRMC,100000.00,A,5100.0,N,00300.0,W,31.1,90.0,010620,,,A").replace("51", "52");
    let untidy = format!("{no_fix}{wrong}\n$GNRMC,1000\0\u{1}{log}$GNRMC,100000.00,A,50");
    assert_noted(&read(&untidy), "2000 sentences without a fix, and 3 sentences with a wrong");
    for file in [untidy, log.replace(',', ";"), log.replace('$', "2020-06-01 10:00:00 $")] {
        assert_eq!(read(file).track.fingerprint(), import.track.fingerprint());
    }
    assert_refused(no_fix, "", &["only 0 positions", "2000 sentences without a fix"]);
}

#[test]
fn a_vbo_log_gives_one_lap_and_not_its_mirror_image() {
    let road = line("sweeper", 8.0);
    let log = vbo(&laps(&road, 2.3));
    let import = read(&log);
    assert_follows(&import, &road, 0.5);
    assert_case_and_line_ends_do_not_matter(&log);
    let no_fix =
        log.replace("[data]\n", &format!("[data]\n{}", "000 095959.00 +0.0 +0.0 0.0\n".repeat(2000)));
    let (head, data) = log.split_once("[data]").unwrap();
    let separated = ["\t", ";", ","].map(|separator| format!("{head}[data]{}", data.replace(' ', separator)));
    for file in [no_fix, log.clone() + "009 100000.00 +03000.1 +00", log.replace('.', ",")]
        .into_iter()
        .chain(separated)
    {
        assert_eq!(read(file).track.fingerprint(), import.track.fingerprint());
    }
    assert_refused(log.replace("lat long", "a b"), "", &["no columns lat and long"]);
}

#[test]
fn kml_gives_its_path_its_outline_or_its_recorded_track() {
    let road = line("sweeper", 8.0);
    let file = kml(&road);
    let import = read(&file);
    assert_follows(&import, &road, 0.5);
    assert_eq!(import.track.name(), "Ring");
    assert_noted(&import, "does not say which way");
    assert_case_and_line_ends_do_not_matter(&file);
    for same in [zipped("files/Ring.KML", file.as_bytes()), file.replace(',', ", ").into()] {
        assert_eq!(read(same).track.fingerprint(), import.track.fingerprint());
    }
    let coords = rows(&laps(&road, 1.5), |_, at| {
        format!("<when/><gx:coord>{:.8} {:.8} 0</gx:coord>", place(at).x, place(at).y)
    });
    assert_follows(&read(format!(r#"<kml xmlns:gx="g"><gx:Track>{coords}</gx:Track></kml>"#)), &road, 0.5);
    assert_follows(&read(file.replace("LineString", "LinearRing")), &road, 0.5);
    assert_refused(
        kml(&[]).replace("<coordinates></", "<coordinates>7,95</"),
        "",
        &["“7,95” is no longitude"],
    );
    assert_refused("<kml><NetworkLink/></kml>", "", &["only links"]);
    assert_refused(zipped("sheet.xml", b"<a/>"), "", &["no KML in it"]);
    assert_refused(zipped("doc.kml", &vec![b' '; 20_000_001]), "", &["unpacks to more than 20 MB"]);
}

#[test]
fn a_tracks_segments_are_joined_across_a_loss_of_signal() {
    let road = line("harbour", 10.0);
    let with_gaps = |points: &[Vec2]| {
        let pieces = points.chunks(road.len() / 3 + 1).map(|piece| gpx(&piece[8..]));
        let bodies =
            pieces.map(|file| file[file.find("<trkseg>").unwrap()..file.find("</trk>").unwrap()].to_string());
        format!("<gpx><trk>{}</trk></gpx>", String::from_iter(bodies))
    };
    let import = read(with_gaps(&road));
    assert!((import.track.length() / loop_length(&road) - 1.0).abs() < 0.03);
    assert_noted(&import, "Joined the track's segments across 2 gaps");
}

#[test]
fn telemetry_in_tenths_of_a_metre_gives_the_circuit_at_its_size() {
    let (road, step) = (line("highlands", 10.0), 10.0);
    let file = |header: &str, scale: f64| {
        format!(
            "{header},X,Y\n{}",
            rows(&road, |n, at| format!("{},1.0,{:.1},{:.1}", n as f64 * step, at.x * scale, at.y * scale))
        )
    };
    let in_metres = read(file("Distance,Speed", 1.0)).track;
    for header in ["Distance,Speed", "SessionTime,Source"] {
        let import = read(file(header, 10.0));
        assert!((import.track.length() - in_metres.length()).abs() < 2.0);
        assert_noted(&import, "tenths of a metre");
        // A scale that was given for such a file still means what it did.
        assert_eq!(
            try_with(file(header, 10.0), "scale=0.1").unwrap().track.fingerprint(),
            import.track.fingerprint()
        );
    }
    let record = |at: &Vec2| serde_json::json!({"session_key": 1, "driver_number": 4, "x": at.x * 10.0, "y": at.y * 10.0});
    let openf1 = read(serde_json::Value::from_iter(road.iter().map(record)).to_string());
    assert!((openf1.track.length() - in_metres.length()).abs() < 2.0);
    assert!(read(file("Time,Speed", 15.0)).report.warnings[0].contains("--scale 0.1"));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_log_of_any_circuit_gives_that_circuit(seed in 0..1000_u64, driven in 1.1..3.0, edits in damage()) {
        let road = random_line(seed, 8.0);
        let session = laps(&road, driven);
        let kmz = zipped("doc.kml", kml(&road).as_bytes());
        for file in [nmea(&session).into(), vbo(&session).into(), kml(&road).into(), kmz] {
            assert_follows(&read(&file), &road, 1.0);
            assert_sound(try_with(damaged(file, &edits), ""));
        }
    }

    #[test]
    fn a_session_that_drifts_gives_one_lap(seed in 0..1000_u64, driven in 2.1..7.0, drift in 5.0..30.0) {
        let road = random_line(seed, 20.0);
        // It comes back to the same place every second lap.
        let drifted = |(n, at): (usize, Vec2)| {
            at + Vec2::from(libm::sincos(n as f64 / road.len() as f64 * std::f64::consts::PI)) * drift / 2.0
        };
        let import = read(gpx(&Vec::from_iter(laps(&road, driven).into_iter().enumerate().map(drifted))));
        prop_assert!((import.track.length() / loop_length(&road) - 1.0).abs() < 0.06, "{:#?}", import.report);
    }
}
