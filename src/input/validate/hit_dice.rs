//! Printed Hit Dice, the one value that sets several stats.

use crate::base::{Result, Value, limits};
use crate::compile::{Ruleset, Stat, StatId};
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
        for (id, value) in printed.into_iter().zip(hit_dice(stat, token)?) {
            set(id, value);
        }
    } else {
        set(id, reading::value(stat, token)?);
    }
    Ok(())
}

/// Printed Hit Dice, which may be a sum such as `8d12 plus 10d8 (97 hp)` or `5d8+10+5`.
fn hit_dice(stat: &Stat, token: &Datum) -> Result<[Value; 3]> {
    let summed = || {
        let text = token.text().to_lowercase().replace("points", "hp").replace("plus", "+");
        // `11 HD; 7d8+4d10` says it twice.
        let text = text.split_once("hd;").map_or(&*text, |parts| parts.1);
        let (sum, remark) = text.split_at(text.find('(').unwrap_or(text.len()));
        let terms: Vec<&str> = sum.split('+').filter(|term| !term.trim().is_empty()).collect();
        let read = |text: &str| {
            let [dice, plus, stars] =
                reading::hit_dice(stat, &Datum::new(token.span.clone(), text)).ok()?;
            Some([dice.as_number()?, plus.as_number()?, stars.as_number()?])
        };
        let (first, rest) =
            terms.split_first().filter(|(first, rest)| rest.is_empty() || first.contains('d'))?;
        let [mut dice, mut plus, stars] = read(&format!("{first}{remark}"))?;
        for term in rest.iter().take(limits::PARTS) {
            // Words may say what a plus is for.
            let term = term.trim_end_matches(|c: char| c.is_alphabetic() || c == ' ');
            let [count, more, _] = read(term)?;
            let total = if term.contains('d') { &mut dice } else { &mut plus };
            *total = total.plus(count)?;
            plus = plus.plus(more)?;
        }
        let is_sound = rest.len() <= limits::PARTS
            && plus.as_whole().is_some()
            && stat.allows(Value::Number(dice));
        is_sound.then(|| [dice, plus, stars].map(Value::Number))
    };
    reading::hit_dice(stat, token).or_else(|problems| summed().ok_or(problems))
}

/// The stats that printed Hit Dice give: the dice, the plus and the stars.
pub fn printed_hit_dice(ruleset: &Ruleset) -> [StatId; 3] {
    let known = ruleset.known;
    [known.hd, known.hd_plus, known.hd_stars].map(|id| id.expect("every rule set has it"))
}
