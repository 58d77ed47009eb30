//! Each creature's numbers: its cards, what it costs, and what the dice must show against it.
//!
//! What is the same at every level goes in one table. Anything else has a column for each level.

use indexmap::{IndexMap, IndexSet};

use super::cards::{ByFoe, Card, by_foe, values};
use super::notation::{self, plain};
use super::rolls::{ANY, Prospects, first_roll};
use crate::base::{Fuel, Value, capitalised, limits, list};
use crate::compare::{Gap, Matchup};
use crate::compile::{Action, CHANGING, ExprId, ExprKind, OutcomeId, Reads, Ruleset, UNAFFECTED};
use crate::report::document::{Block, Table, even_blocks};

/// The most columns of levels in one table, which then fits a phone.
const COLUMNS: usize = 10;

const ABOUT_ROLLS: &str = "That is the dice alone: every modifier is already counted.";

const ABOUT_LUCK: &str = "Some work only if another roll or a choice goes your way.";

const ABOUT_OVERLAPS: &str = "Where a roll fits two outcomes, the steps say what settles it: \
    damage, another roll or your choice.";

/// One sort of figure, as it is printed.
struct FigureByFoe {
    label: String,
    cells: ByFoe<String>,
}

/// A table's column: its heading, and a cell for each creature.
struct ListedColumn {
    heading: String,
    cells: Vec<String>,
}

/// What an action can do to each foe of a matchup's last contender.
pub struct CreatureNumbers<'a> {
    matchup: &'a Matchup,
    ruleset: &'a Ruleset,
    roll: Option<ExprId>,
    prospects: ByFoe<Prospects>,
    costs: Option<ByFoe<Value>>,
}

fn each<T, U>(cells: &ByFoe<T>, map: impl Fn(&T) -> U) -> ByFoe<U> {
    let cell = |cell: &Result<T, Gap>| cell.as_ref().map(&map).map_err(Gap::clone);
    cells.iter().map(|line| line.iter().map(cell).collect()).collect()
}

fn of_values(label: &str, values: &ByFoe<Value>) -> FigureByFoe {
    let shown =
        |value: &Value| if *value == Value::None { "–".to_owned() } else { value.to_string() };
    FigureByFoe { label: label.to_owned(), cells: each(values, shown) }
}

/// What most rules take from a budget for each creature, if that is known before the dice.
fn cost(ruleset: &Ruleset, action: &Action) -> Option<ExprId> {
    let reads = |expr: ExprId| ruleset.exprs[expr].reads;
    let effects = action.rules.iter().flat_map(|rule| &rule.effects);
    let spent = effects.filter(|it| it.accounts.iter().any(|&from| reads(from).has(Reads::BUDGET)));
    let is_known = |&it: &ExprId| reads(it).has(Reads::UNDEAD) && !reads(it).has(CHANGING);
    let mut alike: IndexMap<&str, Vec<ExprId>> = IndexMap::new();
    for amount in spent.map(|it| it.amount).filter(is_known) {
        alike.entry(ruleset.exprs[amount].span.text()).or_default().push(amount);
    }
    alike.values().rev().max_by_key(|amounts| amounts.len()).map(|amounts| amounts[0])
}

impl<'a> CreatureNumbers<'a> {
    pub fn new(matchup: &'a Matchup, ruleset: &'a Ruleset, action: &'a Action) -> Self {
        let roll = first_roll(ruleset, action);
        let mut fuel = Fuel::new(limits::ATTEMPT_WORK);
        let costs = cost(ruleset, action).map(|cost| values(matchup, action, cost, &mut fuel));
        let prospects = by_foe(matchup, |ruleset, fight| {
            Ok(Prospects::new(ruleset, action, roll, fight, &mut fuel)?)
        });
        Self { matchup, ruleset, roll, prospects, costs }
    }

    /// Why some cells have no figures.
    pub fn gaps(&self) -> impl Iterator<Item = &Gap> {
        self.prospects.iter().flatten().filter_map(|cell| cell.as_ref().err())
    }

    /// `stats` are those of the caster that matter, in words, unless the sheet has said.
    pub fn blocks(&self, cards: &[Card], stats: Option<&str>) -> Vec<Block> {
        let is_one_level = self.matchup.levels.len() == 1;
        let cards = cards.iter().filter(|card| is_one_level || !self.repeats_the_roll(card));
        // A creature's own numbers come before those that depend on the player.
        let mut cards: Vec<&Card> = cards.collect();
        cards.sort_by_key(|card| card.reads_caster);
        let mut listings: Vec<FigureByFoe> =
            cards.iter().map(|it| of_values(&it.label, &it.values)).collect();
        // Costs are not worth a table of their own.
        let costs = self.costs.iter().filter(|_| is_one_level || !cards.is_empty());
        listings.extend(costs.map(|costs| of_values("Cost", costs)));
        let mut notes = Vec::new();
        let rolls = if is_one_level { self.by_outcome() } else { vec![self.by_level(&mut notes)] };
        if let (Some(roll), true) = (self.roll_name(), is_one_level && !rolls.is_empty()) {
            notes.push(format!("Under each outcome is what the {roll} must show."));
        }
        if self.roll_name().is_some() {
            notes.push(ABOUT_ROLLS.to_owned());
            notes.extend(
                self.known().any(Prospects::needs_more_luck).then(|| ABOUT_LUCK.to_owned()),
            );
            let overlaps = is_one_level && self.known().any(Prospects::overlaps);
            notes.extend(overlaps.then(|| ABOUT_OVERLAPS.to_owned()));
        }
        listings.extend(rolls);
        let mut blocks = self.tables(&listings, notes);
        if let Some(stats) = stats.filter(|stats| !stats.is_empty() && !blocks.is_empty()) {
            let whose = format!("For a character with {stats}. For any other, follow the steps.");
            blocks.insert(0, Block::Paragraph(whose));
        }
        blocks
    }

    fn known(&self) -> impl Iterator<Item = &Prospects> {
        self.prospects.iter().flatten().flatten()
    }

    fn outcome_name(&self, outcome: OutcomeId) -> String {
        plain(self.ruleset.outcomes[outcome].name)
    }

    /// The dice of the first roll, as the first creature to need it has them.
    fn usual_dice(&self) -> Option<String> {
        self.known().find_map(|cell| cell.dice).map(|dice| notation::dice(&dice.to_string()))
    }

    /// Such as `d20 of the check`.
    fn roll_name(&self) -> Option<String> {
        let ExprKind::Dice(roll, ..) = self.ruleset.exprs[self.roll?].kind else { return None };
        let name = plain(self.ruleset.variables[roll].name);
        Some(format!("{} of the {name}", self.usual_dice()?))
    }

    /// Whether a card is the roll needed, give or take a modifier.
    fn repeats_the_roll(&self, card: &Card) -> bool {
        let pairs = card.values.iter().flatten().zip(self.prospects.iter().flatten());
        let differences = pairs.filter_map(|(value, prospects)| {
            let value = value.as_ref().ok()?.as_number()?.as_whole()?;
            value.checked_sub(prospects.as_ref().ok()?.threshold()?)
        });
        let varies = |line: &Vec<Result<Value, Gap>>| {
            line.iter().flatten().collect::<IndexSet<_>>().len() > 1
        };
        differences.collect::<IndexSet<_>>().len() == 1 && card.values.iter().any(varies)
    }

    fn outcomes(&self) -> Vec<OutcomeId> {
        let all = self.known().flat_map(|cell| cell.totals.keys().copied());
        let all: std::collections::BTreeSet<_> = all.filter(|id| *id != UNAFFECTED).collect();
        all.into_iter().collect()
    }

    fn by_outcome(&self) -> Vec<FigureByFoe> {
        let listing = |outcome: OutcomeId| {
            let printed =
                |it: &Prospects| it.printed(&it.totals.get(&outcome).cloned().unwrap_or_default());
            FigureByFoe {
                label: capitalised(&self.outcome_name(outcome)),
                cells: each(&self.prospects, printed),
            }
        };
        self.outcomes().into_iter().map(listing).collect()
    }

    /// The totals that do anything, or the initial of an outcome that takes no luck.
    fn by_level(&self, notes: &mut Vec<String>) -> FigureByFoe {
        let mut initials: IndexMap<String, OutcomeId> = IndexMap::new();
        for outcome in self.known().filter_map(Prospects::foregone) {
            let name = capitalised(&self.outcome_name(outcome));
            let mut starts = name.char_indices().skip(1).map(|(at, _)| &name[..at]);
            let free = starts.find(|start| initials.get(*start).is_none_or(|it| *it == outcome));
            initials.insert(free.unwrap_or(&name).to_owned(), outcome);
        }
        let printed = |cell: &Prospects| {
            let initial = initials.iter().find(|(_, outcome)| cell.foregone() == Some(**outcome));
            initial.map_or_else(|| cell.printed(&cell.affecting), |(initial, _)| initial.clone())
        };
        let roll = self.roll_name();
        if let Some(roll) = &roll {
            notes.push(format!("This is what the {roll} must show to affect each creature."));
        }
        let cells = each(&self.prospects, printed);
        if cells.iter().flatten().flatten().any(|cell| cell == ANY) {
            notes.push(format!("\"{ANY}\" means that every roll will do."));
        }
        let key =
            initials.iter().map(|(initial, &id)| format!("{initial}: {}", self.outcome_name(id)));
        let key = key.collect::<Vec<_>>().join(", ");
        let label = if roll.is_some() { "Roll needed" } else { "Result" };
        let key = if key.is_empty() { key } else { format!(" ({key}, whatever the roll)") };
        FigureByFoe { label: format!("{label}{key}"), cells }
    }

    /// A creature's name, with its dice if they are not the usual.
    fn name(&self, foe: usize) -> String {
        let label = &self.matchup.foes[foe].label;
        let dice = self.prospects[foe].iter().flatten().find_map(|cell| cell.dice);
        match dice.map(|dice| notation::dice(&dice.to_string())) {
            Some(dice) if Some(&dice) != self.usual_dice().as_ref() => {
                format!("{label}, on {dice}")
            }
            _ => label.clone(),
        }
    }

    fn tables(&self, listings: &[FigureByFoe], mut notes: Vec<String>) -> Vec<Block> {
        let Matchup { levels: all_levels, foes: all_foes, .. } = self.matchup;
        let is_known = |foe: &usize| {
            listings.iter().any(|listing| listing.cells[*foe].iter().any(Result::is_ok))
        };
        let (foes, missing): (Vec<usize>, Vec<usize>) = (0..all_foes.len()).partition(is_known);
        let names: Vec<String> = foes.iter().map(|&foe| self.name(foe)).collect();
        let shown = |cell: &Result<String, Gap>| {
            cell.clone().unwrap_or_else(|gap| gap.kind.mark().to_owned())
        };
        let mut fixed = Vec::new();
        let mut blocks = Vec::new();
        let mut gaps = IndexSet::new();
        for listing in listings {
            let values = |level: usize| foes.iter().map(move |&foe| &listing.cells[foe][level]);
            let cells = |level| values(level).map(shown).collect::<Vec<_>>();
            let is_covered = |level: &usize| values(*level).any(Result::is_ok);
            let levels: Vec<usize> = (0..all_levels.len()).filter(is_covered).collect();
            let all = levels.iter().flat_map(|&level| values(level));
            gaps.extend(all.filter_map(|value| value.as_ref().err()).map(|gap| gap.kind));
            // Levels that read alike share a column, as they do in a printed table.
            let runs = levels
                .chunk_by(|&a, &b| all_levels[a] + 1 == all_levels[b] && cells(a) == cells(b));
            let column = |run: &[usize]| ListedColumn {
                heading: heading(all_levels, run),
                cells: cells(run[0]),
            };
            let columns: Vec<ListedColumn> = runs.map(column).collect();
            if levels.len() == all_levels.len() && columns.iter().all(|own| own.cells == cells(0)) {
                fixed.push(ListedColumn { heading: listing.label.clone(), cells: cells(0) });
                continue;
            }
            let mut caption = format!("{}, by your level", listing.label);
            for block in even_blocks(columns.len(), COLUMNS) {
                blocks.push(table(&std::mem::take(&mut caption), &names, &columns[block]));
            }
        }
        if !fixed.is_empty() {
            let caption = match all_levels[..] {
                [level] => format!("At level {level}"),
                _ => String::new(),
            };
            blocks.insert(0, table(&caption, &names, &fixed));
        }

        notes.extend(gaps.iter().map(|gap| format!("\"{}\" means {}.", gap.mark(), gap.words())));
        if !missing.is_empty() {
            let missing = list(missing.iter().map(|&foe| &all_foes[foe].label), "or");
            notes.push(format!("These rules give no value for {missing}."));
        }
        notes.extend(self.matchup.premises.about_undead());
        if !blocks.is_empty() {
            blocks.push(Block::Notes(vec![notes.join(" ")]));
        }
        blocks
    }
}

fn table(caption: &str, names: &[String], columns: &[ListedColumn]) -> Block {
    let headings = columns.iter().map(|column| column.heading.as_str());
    let mut table = Table::of_figures(caption, ["Creature"].into_iter().chain(headings));
    let is_even = |column: &ListedColumn| column.cells.iter().all(|cell| *cell == column.cells[0]);
    let shared = ["All of them".to_owned()];
    let names = if names.len() > 1 && columns.iter().all(is_even) { &shared } else { names };
    for (at, name) in names.iter().enumerate() {
        table.push(name, columns.iter().map(|column| column.cells[at].clone()));
    }
    Block::Table(table)
}

fn heading(levels: &[i64], run: &[usize]) -> String {
    match *run {
        [first, .., last] => format!("{}–{}", levels[first], levels[last]),
        _ => levels[run[0]].to_string(),
    }
}
