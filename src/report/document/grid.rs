//! Tables of shaded figures, and their keys.

use serde::{Deserialize, Serialize};

use super::{Chart, Table};

/// A table of shaded figures.
#[derive(Clone, Debug, Serialize)]
pub struct Grid {
    /// It is empty where the document's title says it all.
    pub title: String,
    /// What its figures are.
    pub subject: GridSubject,
    /// What the columns are, such as `Level`. It may be empty.
    pub across: String,
    /// From left to right.
    pub columns: Vec<GridColumn>,
    /// From top to bottom.
    pub rows: Vec<GridRow>,
    /// What all its squares share.
    pub case: Case,
}

/// What a [`Grid`] shows. Its [`Case`] has the rules, if all its squares are of one rule set.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum GridSubject {
    /// The measure under the grid's rules, less the measure under others.
    Difference {
        /// Those others.
        before: Box<Case>,
    },
    /// The measure.
    Amounts,
    /// The share of each outcome.
    Shares,
}

/// A column of a [`Grid`].
#[derive(Clone, Debug, Serialize)]
pub struct GridColumn {
    /// Its heading.
    pub label: String,
    /// What its squares share.
    pub case: Case,
}

/// A row of a [`Grid`].
#[derive(Clone, Debug, Serialize)]
pub struct GridRow {
    /// Its heading.
    pub label: String,
    /// What its squares share.
    pub case: Case,
    /// One for each column.
    pub squares: Vec<Square>,
}

/// One figure in a [`Grid`].
#[derive(Clone, Debug, Serialize)]
pub struct Square {
    /// The figure in a few characters, or the mark for a gap.
    pub brief: String,
    /// The figure with its unit, or a gap in a few words.
    pub full: String,
    /// Where it is: `Ghoul, level 3`. It is empty in [`Detail::Text`](crate::Detail::Text).
    pub place: String,
    /// The figure in full, or for a change the two that it lies between. Also empty in text.
    pub figures: Vec<String>,
    /// What else is known. Also empty in text.
    pub others: Vec<String>,
    /// Its shade.
    pub fill: Fill,
    /// Whether it has the [flag](Swatch::Flag) that the key explains.
    pub flagged: bool,
}

/// The shade of a [`Square`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Fill {
    /// How much there is.
    Amount {
        /// From 0 to 1.
        value: f64,
    },
    /// How much harder or easier it is.
    Change {
        /// From -1 to 1.
        value: f64,
    },
    /// A stack of colours.
    Shares {
        /// For each series in turn, its share of the square. The rest is left empty.
        shares: Vec<f64>,
    },
    /// There is no figure.
    Gap,
}

/// The attempt that a square is about, as a request would put it.
///
/// A grid, a row and a column each give some of the fields, and no two give the same one. Together
/// they make an [`OddsRequest`](crate::OddsRequest) or a [`RunRequest`](crate::RunRequest), unless
/// they have neither `undead` nor `file`: then no request can say it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    /// The [name](crate::Rules::name) of the rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    /// The changes to them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<String>,
    /// The action, if it is not the usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// What the player always chooses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// Files of the user's own monsters.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bestiaries: Vec<String>,
    /// The caster but for the level: `wisdom 14, charisma 14`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caster: Option<String>,
    /// The caster's level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<i64>,
    /// The undead in a few words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undead: Option<String>,
    /// The encounter file that has the undead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

/// What one colour or mark means.
#[derive(Clone, Debug, Serialize)]
pub struct KeyEntry {
    /// The colour or mark.
    pub swatch: Swatch,
    /// A sample of it, as charts draw it.
    pub svg: String,
    /// A few words.
    pub meaning: String,
}

/// A colour or mark in a key.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Swatch {
    /// A shade.
    Square {
        /// That shade.
        fill: Fill,
    },
    /// The mark on a [flagged](Square::flagged) square.
    Flag,
    /// A line in a chart.
    Line {
        /// Counted from 0.
        series: usize,
    },
}

impl KeyEntry {
    pub(crate) fn new(swatch: Swatch, meaning: impl Into<String>) -> Self {
        Self { svg: Chart::of_swatch(&swatch).svg(), swatch, meaning: meaning.into() }
    }

    pub(crate) fn of_fill(fill: Fill, meaning: impl Into<String>) -> Self {
        Self::new(Swatch::Square { fill }, meaning)
    }

    /// An entry for each line in a chart.
    pub(crate) fn of_lines(names: impl Iterator<Item = impl Into<String>>) -> Vec<Self> {
        names.enumerate().map(|(series, name)| Self::new(Swatch::Line { series }, name)).collect()
    }
}

impl Grid {
    /// The whole case of one square.
    pub fn case_at(&self, row: usize, column: usize) -> Option<Case> {
        let mut whole = self.case.clone();
        for part in [self.rows.get(row)?.case.clone(), self.columns.get(column)?.case.clone()] {
            whole = Case {
                rules: whole.rules.or(part.rules),
                settings: [whole.settings, part.settings].concat(),
                action: whole.action.or(part.action),
                choices: [whole.choices, part.choices].concat(),
                bestiaries: [whole.bestiaries, part.bestiaries].concat(),
                caster: whole.caster.or(part.caster),
                level: whole.level.or(part.level),
                undead: whole.undead.or(part.undead),
                file: whole.file.or(part.file),
            };
        }
        Some(whole)
    }

    pub(super) fn squares(&self) -> impl Iterator<Item = &Square> {
        self.rows.iter().flat_map(|row| &row.squares)
    }

    /// All that is written down its left side.
    pub(super) fn labels(&self) -> impl Iterator<Item = &String> {
        self.rows.iter().map(|row| &row.label).chain([&self.across])
    }

    /// Its figures without their shades.
    pub(super) fn table(&self) -> Table {
        let headings = self.columns.iter().map(|column| &column.label);
        let mut table = Table::of_figures(&self.title, [&self.across].into_iter().chain(headings));
        for row in &self.rows {
            table.push(&row.label, row.squares.iter().map(|square| square.full.clone()));
        }
        table
    }
}
