//! JavaScript's `Number()` and `Boolean()`, by which the protocol reads a command's fields.

use serde_json::value::RawValue;

/// Stands for a bare `NaN`, which JSON lacks and which differs from `null`. Nobody writes 0 like this.
pub const NAN: &str = "-0e-404";

pub fn number(value: &RawValue) -> f64 {
    match value.get() {
        NAN => f64::NAN,
        "null" | "false" => 0.0,
        "true" => 1.0,
        json if json.starts_with('"') => {
            serde_json::from_str::<String>(json).map_or(f64::NAN, |text| from_text(&text))
        }
        // An array goes by way of its text, so one element counts as itself unless it is a boolean.
        json if json.starts_with('[') => match serde_json::from_str::<Vec<&RawValue>>(json).as_deref() {
            Ok([]) => 0.0,
            Ok([only]) if !matches!(only.get(), "true" | "false") => number(only),
            _ => f64::NAN,
        },
        json => json.parse().unwrap_or(f64::NAN),
    }
}

/// `None` unless the value is a number as it stands.
pub fn uncast_number(value: &RawValue) -> Option<f64> {
    value.get().parse::<f64>().ok().map(|_| number(value))
}

pub fn truthy(value: &RawValue) -> bool {
    !matches!(value.get(), "null" | "false" | "\"\"") && value.get().parse() != Ok(0.0)
}

fn from_text(text: &str) -> f64 {
    let text = text.trim();
    let radix = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find(|(prefix, _)| text.get(..2).is_some_and(|start| start.eq_ignore_ascii_case(prefix)));
    // Rust also reads "inf" and "nan", in any case.
    let wordy = text.contains(['n', 'N']) && !text.ends_with("Infinity");
    match radix {
        _ if text.is_empty() => 0.0,
        Some((_, radix)) => u64::from_str_radix(&text[2..], radix).map_or(f64::NAN, |whole| whole as f64),
        None => text.parse().ok().filter(|_| !wordy).unwrap_or(f64::NAN),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn casts_agree_with_javascript() {
        for (json, as_number, as_boolean) in [
            ("null", 0.0, false),
            ("true", 1.0, true),
            ("-0.0", -0.0, false),
            ("-1e999", f64::NEG_INFINITY, true),
            (NAN, f64::NAN, false),
            (r#""""#, 0.0, false),
            (r#"" 3 ""#, 3.0, true),
            (r#""0""#, 0.0, true),
            (r#"".5e1""#, 5.0, true),
            (r#""0x1F""#, 31.0, true),
            (r#""-Infinity""#, f64::NEG_INFINITY, true),
            (r#""inf""#, f64::NAN, true),
            (r#""false""#, f64::NAN, true),
            ("[]", 0.0, true),
            (r#"[["2"]]"#, 2.0, true),
            ("[true]", f64::NAN, true),
            ("[1,2]", f64::NAN, true),
            ("{}", f64::NAN, true),
        ] {
            let value: &RawValue = serde_json::from_str(json).unwrap();
            assert_eq!(
                (number(value).to_string(), truthy(value)),
                (as_number.to_string(), as_boolean),
                "{json}"
            );
        }
    }
}
