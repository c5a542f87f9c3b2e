//! Arrays of numbers, from NumPy or in JSON, which are tables without a header.

use npyz::{DType, NpyFile, Order, TypeChar};

use crate::message::Message;
use crate::trace::Trace;
use crate::{Notes, Options, table};

/// An array with no more rows than this, and more columns, has its points side by side.
const MAX_FIELDS: usize = 8;

pub fn read_npy(bytes: &[u8], options: &Options, notes: &mut Notes) -> Result<Trace, Message> {
    let damaged = |error: std::io::Error| format!("the npy file is damaged: {error}");
    let file = NpyFile::new(bytes).map_err(damaged)?;
    // Axes of length 1 change nothing.
    let shape: Vec<u64> = file.shape().iter().copied().filter(|length| *length != 1).collect();
    let (by_rows, dtype) = (file.order() == Order::C, file.dtype());
    let &[rows, columns] = &shape[..] else {
        return Err(format!(
            "the array's shape is {:?}, where a track has a row for each point",
            file.shape()
        )
        .into());
    };
    if rows == 0 || columns == 0 || rows.saturating_mul(columns) > bytes.len() as u64 {
        return Err("the npy file is empty or cut short".into());
    }
    let number_kind =
        if let DType::Plain(kind) = &dtype { Some((kind.type_char(), kind.size_field())) } else { None };
    let values = match number_kind {
        Some((TypeChar::Float, 8)) => file.into_vec::<f64>(),
        Some((TypeChar::Float, 4)) => file.into_vec::<f32>().map(widen),
        Some((TypeChar::Int, 8)) => {
            file.into_vec::<i64>().map(|it| it.into_iter().map(|n| n as f64).collect())
        }
        Some((TypeChar::Int, 4)) => file.into_vec::<i32>().map(widen),
        _ => return Err(format!("the array holds {}: save it with astype(float)", dtype.descr()).into()),
    };
    let (values, rows, columns) = (values.map_err(damaged)?, rows as usize, columns as usize);
    notes.read(format!("A NumPy array of {rows} by {columns}."));
    let index = |row, column| if by_rows { row * columns + column } else { column * rows + row };
    read_cells(rows, columns, |row, column| values[index(row, column)], options, notes)
}

/// `None` unless the text is one list of equally long lists of numbers.
pub fn read_json(text: &str, options: &Options, notes: &mut Notes) -> Option<Result<Trace, Message>> {
    let rows: Vec<Vec<f64>> = serde_json::from_str(text).ok()?;
    let columns = Some(rows.first()?.len()).filter(|&length| rows.iter().all(|row| row.len() == length))?;
    notes.read(format!("A JSON array of {} by {columns}.", rows.len()));
    Some(read_cells(rows.len(), columns, |row, column| rows[row][column], options, notes))
}

fn widen<T: Into<f64>>(values: Vec<T>) -> Vec<f64> {
    values.into_iter().map(Into::into).collect()
}

fn read_cells(
    rows: usize,
    columns: usize,
    cell: impl Fn(usize, usize) -> f64,
    options: &Options,
    notes: &mut Notes,
) -> Result<Trace, Message> {
    let sideways = rows <= MAX_FIELDS && columns > MAX_FIELDS;
    let (points, fields) = if sideways { (columns, rows) } else { (rows, columns) };
    table::check_width(fields)?;
    let value = |point, field| {
        let value = if sideways { cell(field, point) } else { cell(point, field) };
        if value.is_finite() { value } else { f64::NAN }
    };
    let columns: Vec<Vec<f64>> =
        (0..fields).map(|field| (0..points).map(|point| value(point, field)).collect()).collect();
    table::read_numbers(&columns, options, notes)
}
