//! Printed Hit Dice, the one value that sets several stats.

use crate::base::{Result, Value};
use crate::compile::{Ruleset, StatId};
use crate::input::{Datum, reading};

/// Sets a stat from text. Printed Hit Dice also set the plus and the stars.
pub fn assign(
    ruleset: &Ruleset,
    id: StatId,
    token: &Datum,
    mut set: impl FnMut(StatId, Value),
) -> Result<()> {
    let stat = &ruleset.stats[id];
    let printed = printed_hit_dice(ruleset);
    if id == printed[0] {
        for (id, value) in printed.into_iter().zip(reading::hit_dice(stat, token)?) {
            set(id, value);
        }
    } else {
        set(id, reading::value(stat, token)?);
    }
    Ok(())
}

/// The stats that printed Hit Dice give: the dice, the plus and the stars.
pub fn printed_hit_dice(ruleset: &Ruleset) -> [StatId; 3] {
    let known = ruleset.known;
    [known.hd, known.hd_plus, known.hd_stars].map(|id| id.expect("every rule set has it"))
}
