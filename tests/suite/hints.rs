//! What people really type, what they are told, and how it is mended.

use rebuke::{Diagnostic, NoFiles, Source};

/// A line, words from its one error, and the line after its fix. A `?` first marks a guess.
type Case = (&'static str, &'static str, &'static str);

const STATEMENTS: &[Case] = &[
    ("reach = 10", "`let` is missing before `reach`", "?let reach = 10"),
    ("luck = 2d6 once", "`roll` is missing", "?roll luck = 2d6 once"),
    ("dc = original - 2", "`change` is missing", "?change dc = original - 2"),
    ("let x: 10", "expected `=`", "let x = 10"),
    ("let x is 10", "expected `=`", "let x = 10"),
    ("let x 10", "`=` is missing", "let x = 10"),
    ("let holy bonus = 2", "a name is one word", "?let holy_bonus = 2"),
    ("let default = 2", "already has a meaning", "?let my_default = 2"),
    ("let x = 50%", "percentage", "?let x = 50/100"),
    ("let x = level % 2", "remainder", ""),
    ("let x = level ^ 2", "power", ""),
    ("let x = 1,5", "comma", ""),
    ("let x = floor((1 + 2) / 2", "never closed", "?let x = floor((1 + 2) / 2)"),
    ("let x = 1 + 2)", "closes nothing", "?let x = 1 + 2"),
    ("let x = 2 level", "to multiply", "?let x = 2 * level"),
    ("let x = 2xlevel + 1", "nothing joins", "?let x = 2 * xlevel + 1"),
    ("let y = 2 x level", "to multiply", "let y = 2 * level"),
    ("let y = 2x + 1", "to multiply", "?let y = 2 * + 1"),
    ("let y = 2 times - 1", "expected `*`", "?let y = 2 * - 1"),
    ("let f(x) = 2x(x + 1)", "to multiply", "?let f(x) = 2 * (x + 1)"),
    ("let x2 = 1; let y = 3 x2", "to multiply", "?let x2 = 1; let y = 3 * 2"),
    ("let y = 2caster.level", "to multiply", "?let y = 2 * caster.level"),
    ("let y = ½undead.hd", "to multiply", "?let y = ½ * undead.hd"),
    ("let y = 1/2undead.hd", "to multiply", "?let y = 1/2 * undead.hd"),
    ("roll y = d20 once2", "did you mean `once`", "?roll y = d20 once"),
    ("change dc - 2", "`=` is missing", "?change dc = - 2"),
    ("let y = level\n  // 2", "begins with `#`", "?let y = level\n  # 2"),
    ("let y = level\n// note", "begins with `#`", "let y = level\n# note"),
    ("let y = 'a' is 'b'", "double quotes", "?let y = \"a' is 'b\""),
    ("let x = caster level", "with a dot", "?let x = caster.level"),
    ("let x = level=2", "write `is`", "let x = level is 2"),
    ("let x = !in_range", "expected `not`", "let x = not in_range"),
    ("let x = if level > 2 then 1", "no `else`", "?let x = if level > 2 then 1 else 0"),
    ("let x = if level > 2 1 else 0", "`then` is missing", "let x = if level > 2 then 1 else 0"),
    ("let x = IF(level > 2, 1, 0)", "not written with commas", ""),
    ("let x = rounddown(level)", "called `floor`", "?let x = floor(level)"),
    ("let x = 2d6", "write `roll x = ...`", "?roll x = 2d6"),
    ("// note", "begins with `#`", "# note"),
    ("roll x = d20 per undead", "expected `for each`", "roll x = d20 for each undead"),
    ("roll x = d20 onse", "did you mean `once`", "roll x = d20 once"),
    ("ruleset Our rules", "double quotes", "ruleset \"Our rules\""),
    ("ruleset 'Our rules'", "double quotes", "ruleset \"Our rules\""),
    ("ruleset \"Our rules", "no closing quote", ""),
    ("use ours.turn", "double quotes", "use \"ours.turn\""),
    ("change dc += 2", "original", "change dc = original + 2"),
    ("change dc = dc + 2", "original", "change dc = original + 2"),
    ("rule held: when yes then frozen", "inside an action", ""),
    ("outcome x { lasts 1 minute }", "unit minute = 10 rounds", ""),
    ("outcome x { lasts until dawn }", "broken by dawn", ""),
    (
        "outcome x { lasts until end of next turn }",
        "next turn",
        "?outcome x { lasts until next turn }",
    ),
    ("outcome x { each round: deal 1 }", "an action of its own", ""),
    (
        "action a every round { otherwise unaffected }",
        "expected `each`",
        "action a each round { otherwise unaffected }",
    ),
    ("change outcome turned { broken by round when check > 9 }", "each round", ""),
    ("change outcome turned { lasts while undead.distance < 9 }", "broken by move when", ""),
    ("change outcome turned { lasts 1 round then turned }", "followed in the end by itself", ""),
    ("unit age = 2 ages", "made of itself", ""),
    ("unit age = caster.level rounds", "always the same", ""),
    ("stat caster.blow = whole number, records damage", "default 0, records damage", ""),
    (
        "change press, drive_off when margin > 7, hold when margin > 6",
        "must always be on offer",
        "",
    ),
    ("change press, flee when margin > 7", "not an option", ""),
    ("change check = 4d6d1", "`4d6dl1` to drop", ""),
    ("change check = 4d6 reroll 1s", "to reroll once", ""),
    ("change check = 5d10 >= 7", "`5d10cs>=7`", ""),
    ("change eligible = unead is turned", "`undead`", "?change eligible = undead is turned"),
    ("change stat caster.class = original or paladin", "already have `paladin`", ""),
    ("change press = if margin > 1 then hold else drive_off", "`change let press = ...`", ""),
    ("stat caster.luck = integer", "not a sort of stat", ""),
    ("stat caster.luck = 1 to 9", "range", "?stat caster.luck = whole number from 1 to 9"),
];

const ACTION_LINES: &[Case] = &[
    ("when yes then turned", "no name", "?rule my_rule: when yes then turned"),
    ("if yes then turned", "no name", "?rule my_rule: when yes then turned"),
    ("rule: when yes then turned", "no name", "?rule my_rule: when yes then turned"),
    ("rule a when yes then turned", "`:` is missing", "rule a: when yes then turned"),
    ("rule a if yes then turned", "expected `: when`", "rule a : when yes then turned"),
    ("rule a: if yes then turned", "expected `when`", "rule a: when yes then turned"),
    ("rule a: when yes turned", "`then` is missing", "rule a: when yes then turned"),
    ("rule a: when yes -> turned", "expected `then`", "rule a: when yes then turned"),
    ("rule a: when yes\nthne turned", "did you mean `then`", "rule a: when yes\nthen turned"),
    ("rule a: when yes then turned else frozen", "no `else`", ""),
    ("rule a: when d20 > 3 then turned", "only in a roll", ""),
    ("otherwise turned and deal 1", "expected `,`", "otherwise turned, deal 1"),
    ("otherwise: turned", "not needed", "?otherwise turned"),
    ("else unaffected", "expected `otherwise`", "otherwise unaffected"),
    ("targets in_range", "`where` is missing", "targets where in_range"),
    ("order by rank ascending", "not needed", "?order by rank"),
    ("require level > 2 else \"no\"", "no name", "?require my_line: level > 2 else \"no\""),
    ("targets up to 3", "`pick` line", "?pick up to 3"),
    ("pick up to check", "a roll made `once`", ""),
    ("pick one caster.level", "pick one undead.kind", ""),
    ("pick 2\norder by count(targets)", "`undead where ...`", ""),
    ("otherwise deal 1 damage", "before the effects", "?otherwise unaffected, deal 1 damage"),
    ("otherwise (if margin > 1 then turned and frozen else turned)", "a rule of its own", ""),
    ("otherwise turned, set caster.level to 1", "`afterwards", ""),
    ("afterwards ouch: deal 1 damage", "`to caster`", ""),
    ("let y = 2", "outside any block", ""),
];

fn expect(cases: &[Case], above: &str, below: &str) {
    for &(line, words, mended) in cases {
        let text = format!("{above}{line}{below}");
        let mut found = rebuke::check(&Source::new("ours.turn", &text), &NoFiles).diagnostics;
        found.retain(Diagnostic::is_error);
        let [error] = &found[..] else { panic!("{line}: {found:?}") };
        let report = format!("{} {}", error.message, error.help.as_deref().unwrap_or(""));
        assert!(report.contains(words), "{line}: {report}");
        let fixed = error.fix.as_ref().map(|fix| {
            let (before, after) = (&text[above.len()..fix.span.start], &text[fix.span.end..]);
            let mark = if fix.certain { "" } else { "?" };
            [mark, before, &fix.replacement, after.strip_suffix(below).unwrap()].concat()
        });
        assert_eq!(fixed.unwrap_or_default(), mended, "{line}");
    }
}

#[test]
fn statements_as_people_type_them() {
    expect(STATEMENTS, "extends ua\n", "\n");
}

#[test]
fn rules_as_people_type_them() {
    expect(ACTION_LINES, "extends ua\nchange action turn {\n", "\n}\n");
}
