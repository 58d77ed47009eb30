//! One figure of a document on its own, as for a blog.

use super::{Block, Document};
use crate::base::{Code, Diagnostic, Result, Span, normalise};

/// Where one grid or chart is in a document.
struct ChartPlace {
    block: usize,
    index: usize,
    title: String,
    /// Its heading and its title: `Level by level: Ghoul`.
    name: String,
}

impl Document {
    /// The title and the small print with one block, to be [written](Self::write) on their own. Of
    /// a block of grids or charts it keeps the key, and the one at `index`.
    pub fn excerpt(&self, block: usize, index: usize) -> Option<Self> {
        let kept = match self.blocks.get(block)? {
            Block::Grids { grids, key } => {
                Block::Grids { grids: vec![grids.get(index)?.clone()], key: key.clone() }
            }
            Block::Charts { charts, key } => {
                Block::Charts { charts: vec![charts.get(index)?.clone()], key: key.clone() }
            }
            other => other.clone(),
        };
        // A figure that is not of what the subtitle says has a paragraph of its own.
        let subtitle = match (&self.blocks[..block], &kept) {
            ([.., Block::Paragraph(own)], Block::Grids { .. }) => own,
            _ => &self.subtitle,
        };
        let is_small_print = |(at, other): &(usize, &Block)| {
            *at != block && matches!(other, Block::Notes(_) | Block::Notices(_))
        };
        let small_print = self.blocks.iter().enumerate().filter(is_small_print);
        let blocks = [kept].into_iter().chain(small_print.map(|(_, print)| print.clone()));
        Some(Self {
            title: self.title.clone(),
            subtitle: subtitle.clone(),
            blocks: blocks.collect(),
        })
    }

    /// The [excerpt](Self::excerpt) with the grid or chart that has this number, from 1, or this
    /// title, or these words in its heading and title.
    ///
    /// # Errors
    /// If none has, or several have. The help lists them.
    pub fn chart(&self, wanted: &str) -> Result<Self> {
        let all = self.chart_places();
        let key = normalise(wanted);
        let has_words = |place: &&ChartPlace| {
            let name = normalise(&place.name);
            key.split('_').all(|word| name.contains(word))
        };
        let fitting: Vec<&ChartPlace> = all.iter().filter(has_words).collect();
        let found = match key.parse::<usize>() {
            Ok(number) => all.get(number.wrapping_sub(1)),
            Err(_) if fitting.len() == 1 => Some(fitting[0]),
            Err(_) => all.iter().find(|place| normalise(&place.title) == key),
        };
        found.and_then(|place| self.excerpt(place.block, place.index)).ok_or_else(|| {
            let how_many = if fitting.len() > 1 { "several charts fit" } else { "no chart fits" };
            let help = match self.chart_names().join("\n") {
                none if none.is_empty() => "this result has no charts".to_owned(),
                offers => format!("give its number, or words from its name:\n{offers}"),
            };
            let problem = Diagnostic::error(Code::BadFlag, format!("{how_many} `{wanted}`"));
            problem.at(&Span::typed("chart", wanted), "here").help(help).into()
        })
    }

    /// A line for each grid and chart, with its number: `4. Level by level: Ghoul`.
    pub fn chart_names(&self) -> Vec<String> {
        let places = self.chart_places().into_iter().zip(1..);
        places.map(|(place, number)| format!("{number}. {}", place.name)).collect()
    }

    fn chart_places(&self) -> Vec<ChartPlace> {
        let mut places = Vec::new();
        let mut heading = "";
        for (block, own) in self.blocks.iter().enumerate() {
            let titles: Vec<&String> = match own {
                Block::Grids { grids, .. } => grids.iter().map(|grid| &grid.title).collect(),
                Block::Charts { charts, .. } => charts.iter().map(|chart| &chart.title).collect(),
                Block::Heading(text) => {
                    heading = text;
                    continue;
                }
                _ => continue,
            };
            for (index, title) in titles.into_iter().enumerate() {
                let joint = if title.is_empty() || heading.is_empty() { "" } else { ": " };
                let name = format!("{heading}{joint}{title}");
                places.push(ChartPlace { block, index, title: title.clone(), name });
            }
        }
        places
    }
}
