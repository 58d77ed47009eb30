//! Reads what follows `NdS`: which dice are kept, rerolled, exploded or counted.

use super::Rule;
use super::ast::{Formula, FormulaKind};
use super::parts::{Part, Parts};
use crate::base::dice::{FaceTest, Keep, Notation, Scoring};
use crate::base::{Code, Diagnostic, Result, Value};

/// The notation in `parts`, and its numbers after the count and the sides. `atom` reads one.
pub fn notation(
    parts: Parts,
    atom: impl Fn(&Part) -> Result<Formula>,
) -> Result<(Notation, Vec<Formula>)> {
    let mut notation = Notation::default();
    // What was said of the scoring, of rerolling and of exploding.
    let mut said: [Option<Part>; 3] = [None, None, None];
    for part in parts {
        let topic = match part.rule() {
            Rule::keep | Rule::count => 0,
            Rule::reroll => 1,
            _ => 2,
        };
        if let Some(first) = said[topic].replace(part.clone()) {
            let message = "these dice are told two things that do not go together";
            let problem = Diagnostic::error(Code::BadDice, message)
                .at(&part.span(), "this")
                .at(&first.span(), "and this")
                .help("keep one of them; to ask more of one roll, use `showing(ROLL, 6)`");
            return Err(problem.into());
        }
        match part.rule() {
            Rule::keep => notation.scoring = selection(part.parts().first().rule()),
            Rule::count => notation.scoring = Scoring::Count(test(&part)),
            Rule::reroll => notation.reroll = Some(test(&part)),
            _ => notation.explodes = true,
        }
    }
    let number = |part: &Part| {
        let written = &[Rule::number, Rule::bracketed, Rule::field, Rule::name];
        let Some(written) = part.parts().every(written).next() else {
            let one = Box::new(FormulaKind::Literal(Value::whole(1)));
            return Ok(Formula { span: part.span(), kind: one });
        };
        atom(&written)
    };
    Ok((notation, said[..2].iter().flatten().map(number).collect::<Result<_>>()?))
}

fn selection(opening: Rule) -> Scoring {
    match opening {
        Rule::keep_highest => Scoring::Keep(Keep::Highest),
        Rule::keep_lowest => Scoring::Keep(Keep::Lowest),
        Rule::drop_highest => Scoring::Drop(Keep::Highest),
        _ => Scoring::Drop(Keep::Lowest),
    }
}

fn test(part: &Part) -> FaceTest {
    let test = part.parts().find_map(|part| match part.rule() {
        Rule::less => Some(FaceTest::Less),
        Rule::at_most | Rule::or_less => Some(FaceTest::AtMost),
        Rule::more => Some(FaceTest::More),
        Rule::at_least | Rule::or_more => Some(FaceTest::AtLeast),
        _ => None,
    });
    test.unwrap_or(FaceTest::Is)
}
