//! Dates that a spreadsheet has made of ranges and fractions, such as `03-Apr` for `3-4`.

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// If `text` is a date, its day and month, the smaller first. It must be in lower case.
pub fn day_and_month(text: &str) -> Option<Vec<usize>> {
    let text = text.strip_suffix("00:00:00").map_or(text, |day| day.trim_end_matches('t'));
    let pieces: Vec<&str> =
        text.split(['-', '/', '.', ' ']).filter(|piece| !piece.is_empty()).collect();
    let month = |piece: &str| MONTHS.iter().position(|name| *name == piece).map(|index| index + 1);
    let numbers = pieces.iter().map(|piece| month(piece).or_else(|| piece.parse().ok()));
    let mut numbers: Vec<usize> = numbers.collect::<Option<_>>()?;
    let named = pieces.iter().filter(|piece| month(piece).is_some()).count() == 1;
    let dated =
        numbers.len() == 3 && (text.matches('/').count() == 2 || numbers.iter().any(|&n| n > 1900));
    if !(dated || (named && numbers.len() > 1)) {
        return None;
    }
    numbers.retain(|&number| number <= 31);
    numbers.truncate(2);
    numbers.sort_unstable();
    Some(numbers)
}
