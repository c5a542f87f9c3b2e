//! What all reports share. A report is one HTML file that has no script, and loads nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// `kind` says what sort of report it is, and `style` is what that sort adds to the common one.
pub fn report(kind: &str, title: &str, about: Markup, style: &str, sections: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            (head(title, "", &[include_str!("report.css"), style].concat()))
            body {
                header {
                    p.brand { "Botyard " (kind) }
                    h1 { bdi { (title) } }
                    p.muted { (about) }
                }
                main { (sections) }
            }
        }
    };
    page.into_string()
}

/// `allowed` adds to a content security policy that allows only the style.
pub fn head(title: &str, allowed: &str, style: &str) -> Markup {
    html! {
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content={ "default-src 'none'; style-src 'unsafe-inline'" (allowed) };
            title { (title) " · Botyard" }
            style { (PreEscaped(style)) }
        }
    }
}

/// A bar that is filled to `share`, from 0 to 1.
pub fn bar(share: f64) -> Markup {
    html! { div { span style=(format!("width:{:.1}%", 100.0 * share)) {} } }
}

/// Such as "1 lap" and "2 laps".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
