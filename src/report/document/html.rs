//! A document as one HTML page, which has no script and fetches nothing.

use super::{Block, Chart, Document, Grid, KeyEntry, Point, Table, TextLine, Tone, escaped, heat};

/// The least and greatest widths of a heat map on a desk, and its width on a phone.
const WIDE: f64 = 520.0;
const WIDEST: f64 = 1000.0;
const NARROW: f64 = 340.0;

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"#;

pub fn text(document: &Document) -> String {
    // Without grids, it reads better in a narrow column.
    let has_grids = document.blocks.iter().any(|block| matches!(block, Block::Grids { .. }));
    let mut page = HEAD.to_owned() + &element("title", &document.title);
    page += &format!("<style>\n{}</style>\n</head>\n<body>\n", include_str!("page.css"));
    page += if has_grids { "<main>\n" } else { "<main class=\"prose\">\n" };
    page += &element("h1", &document.title);
    page += &element("p class=\"subtitle\"", &document.subtitle);
    page.extend(document.blocks.iter().map(block));
    page + "</main>\n</body>\n</html>\n"
}

/// `html` inside a tag, which may have attributes.
fn around(tag: &str, html: &str) -> String {
    let name = tag.split(' ').next().unwrap_or(tag);
    format!("<{tag}>{html}</{name}>")
}

/// `text` inside a tag, on a line of its own. With no text there is no element.
fn element(tag: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { around(tag, &escaped(text)) + "\n" }
}

/// Lines of HTML inside a tag.
fn group(tag: &str, lines: impl IntoIterator<Item = String>) -> String {
    around(tag, &format!("\n{}", lines.into_iter().collect::<String>())) + "\n"
}

fn block(block: &Block) -> String {
    let paragraphs = |texts: &[String]| texts.iter().map(|text| element("p", text)).collect();
    match block {
        Block::Heading(text) => element("h2", text),
        Block::Lead(text) => element("p class=\"lead\"", text),
        Block::Paragraph(text) => element("p", text),
        Block::List(points) => group("ul", points.iter().map(point)),
        Block::Steps(steps) => group("ol", steps.iter().map(|step| element("li", step))),
        Block::Notes(notes) => group("div class=\"notes\"", [paragraphs(notes)]),
        Block::Notices(notices) => group("footer", [paragraphs(notices)]),
        Block::Lines(all) => lines("p class=\"lines\"", all),
        Block::Code(all) => lines("pre", all),
        Block::Working(steps) => {
            let step = |step: &super::Reasoning| {
                let summary = lines("summary", std::slice::from_ref(&step.summary));
                group("details open", [summary, lines("p class=\"lines\"", &step.lines)])
            };
            steps.iter().map(step).collect()
        }
        Block::Table(own) => table(own),
        Block::Grids { grids, key } => legend(key) + &heat_maps(grids),
        Block::Charts { charts, key } => {
            let width = charts.iter().map(|chart| chart.width).fold(0.0, f64::max);
            legend(key) + &gallery(width, charts.iter().map(|chart| figure("figure", chart)))
        }
    }
}

fn point(Point { opening, text }: &Point) -> String {
    let opening = if opening.is_empty() { String::new() } else { around("b", &escaped(opening)) };
    around("li", format!("{opening} {}", escaped(text)).trim()) + "\n"
}

fn lines(tag: &str, lines: &[TextLine]) -> String {
    let line = |line: &TextLine| {
        let mut html = "  ".repeat(line.indent);
        for run in &line.runs {
            let text = escaped(&run.text);
            html += &match run.tone {
                Tone::Plain => text,
                Tone::Strong => around("b", &text),
                Tone::Faint => around("small", &text),
                Tone::Good => around("strong", &text),
                Tone::Marked => around("mark", &text),
            };
        }
        html
    };
    around(tag, &lines.iter().map(line).collect::<Vec<_>>().join("\n")) + "\n"
}

fn table(table: &Table) -> String {
    let class = |at: usize| if table.columns[at].is_figures { " class=\"figure\"" } else { "" };
    let mut header = String::new();
    for (at, column) in table.columns.iter().enumerate() {
        header += &around(&format!("th scope=\"col\"{}", class(at)), &escaped(&column.heading));
    }
    let mut rows = vec![around("tr", &header) + "\n"];
    for row in &table.rows {
        let mut cells = String::new();
        for (at, cell) in row.iter().enumerate() {
            let mut html = escaped(&cell.text);
            if cell.marked {
                html = around("mark", &html);
            }
            if let Some(length) = cell.bar {
                html += &format!("<i class=\"bar\" style=\"width: {:.0}%\"></i>", length * 100.0);
            }
            let tag = if at == 0 { "th scope=\"row\"" } else { "td" };
            cells += &around(&format!("{tag}{}", class(at)), &html);
        }
        rows.push(around("tr", &cells) + "\n");
    }
    let rows = group(if table.has_figures() { "table class=\"figures\"" } else { "table" }, rows);
    group("figure class=\"table\"", [element("figcaption", &table.caption), group("div", [rows])])
}

fn legend(key: &[KeyEntry]) -> String {
    let entry = |entry: &KeyEntry| format!("<li>{}{}</li>\n", entry.svg, escaped(&entry.meaning));
    if key.is_empty() { String::new() } else { group("ul class=\"key\"", key.iter().map(entry)) }
}

fn figure(tag: &str, chart: &Chart) -> String {
    around(tag, &chart.svg()) + "\n"
}

/// Figures that are each at least `width` wide.
fn gallery(width: f64, figures: impl Iterator<Item = String>) -> String {
    group(&format!("div class=\"charts\" style=\"--least: {width}px\""), figures)
}

/// Each grid for a desk, and again for a phone.
/// They have one width, so that their text has one size.
fn heat_maps(grids: &[Grid]) -> String {
    let least = if grids.len() == 1 { 1.5 * WIDE } else { WIDE };
    let width = grids.iter().map(heat::least_width).fold(least, f64::max).min(WIDEST).ceil();
    let both = |grid| {
        figure("figure class=\"wide\"", &heat::map(grid, width))
            + &figure("figure class=\"narrow\"", &heat::map(grid, NARROW))
    };
    gallery(width, grids.iter().map(both))
}
