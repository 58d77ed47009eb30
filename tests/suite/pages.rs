//! Pages, pictures, Markdown and CSV: what they hold, and that users' names stay text in them.

use std::collections::{BTreeMap, BTreeSet};

use rebuke::{
    Block, CompareRequest, Detail, Document, Format, GridSubject, Job, Odds, OddsRequest,
    OneThread, Report, RunRequest, Slice, Terminal, Workspace,
};
use serde_json::{Value as Json, json};

use crate::support::{Folder, Ran, project};

/// The command that makes the picture in the README.
const CHART: &str = "compare ua srd35 srd51 pf1e ose bfrpg --levels 1-14 \
    --undead \"skeleton, zombie, ghoul, wight, wraith, mummy, spectre\" -o docs/games.svg";

#[test]
fn the_committed_chart_is_what_its_command_makes() {
    let folder = Folder::new();
    folder.write("docs/games.svg", "").rebuke(CHART).ok();
    let committed = std::fs::read_to_string(project("docs/games.svg")).unwrap();
    assert!(committed.lines().eq(folder.read("docs/games.svg").lines()), "run: rebuke {CHART}");
}

/// Checks that every tag is one of ours and is closed in order, and that nothing is fetched.
#[track_caller]
fn assert_sound(markup: &str) {
    let known = "html head meta title style body main h1 h2 p ul ol li b div figure figcaption table tr \
                 th td mark svg g rect text polyline circle footer details \
                 summary small strong pre i";
    let mut open = Vec::new();
    for tag in markup.split('<').skip(1).map(|rest| rest.split_once('>').unwrap().0) {
        let name = tag.trim_start_matches('/').split(' ').next().unwrap();
        assert!(name == "!DOCTYPE" || known.split(' ').any(|own| own == name), "<{tag}>");
        let outside_quotes: String = tag.split('"').step_by(2).collect();
        assert!(
            ![" on", "href", "src"].iter().any(|risk| outside_quotes.contains(risk)),
            "<{tag}>"
        );
        if tag.starts_with('/') {
            assert_eq!(open.pop(), Some(name));
        } else if !tag.ends_with('/') && !["!DOCTYPE", "meta"].contains(&name) {
            open.push(name);
        }
    }
    assert_eq!(open, [""; 0]);
    assert!(!["url(", "@import", "NaN", "\"inf"].iter().any(|text| markup.contains(text)));
}

#[test]
fn a_comparison_page_has_each_chart_and_exact_values_on_hover() {
    let folder = Folder::new();
    folder.rebuke("compare onn --set 'score=original + 1' --hd 1-3 -o page.html").ok();
    let page = folder.read("page.html");
    assert_sound(&page);
    for heading in ["Where it changes", "Lowest level", "The chances", "Level by level", "Outcomes"]
    {
        assert!(page.contains(&format!("<h2>{heading}</h2>")), "{heading}");
    }
    // 3d6 + 1 reaches 16 in 20 of 216 ways, and 3d6 + 2 in 35.
    assert!(
        page.contains("<title>2 HD, level 1\nbefore: 9.259259259%\nafter: 16.2037037%</title>")
    );
    assert!(page.contains("Caster: wisdom 14, charisma 14."));
}

#[test]
fn odds_make_a_page() {
    let folder = Folder::with_examples();
    let page =
        folder.rebuke("odds ua examples/encounters/ghouls.toml --fractions --format html").ok();
    assert_sound(&page.stdout);
    page.says("<title>1 affected: 33/80</title>").says("frozen: 1/32").says("press drive off");
    folder
        .rebuke("odds ua examples/encounters/ghouls.toml --trials 100 --seed 1 -o odds.html")
        .ok();
    assert!(folder.read("odds.html").contains("Sampled, not exact"));
}

#[test]
fn odd_shapes_of_grid_still_make_sound_pictures() {
    for arguments in [
        "ua --levels 1 --hd 1",
        "ua --vs '0 ghouls' --measure hd",
        "ua --set range=1 --caster fighter",
        "ua --vary dc=1..12 --undead wight --levels 1,7,100,101",
        "ua onn ose --levels 4",
    ] {
        for format in ["html", "svg"] {
            assert_sound(
                &Folder::new()
                    .rebuke(&format!("compare {arguments} --format {format}"))
                    .ok()
                    .stdout,
            );
        }
    }
}

const HOSTILE: &str =
    "=cmd() <script>alert(1)</script> | *a* [b](c) {{d}} & ' onload='e \x1b[31m\u{202e}";

/// A variant, a bestiary and an encounter, with hostile text wherever a user's words can go.
fn hostile() -> Folder {
    let folder = Folder::new();
    let rules = format!(
        "ruleset \"{HOSTILE}\"\nabout \"- {HOSTILE}\"\ncredit \"{HOSTILE}\"\nextends ua\n\
         # A {HOSTILE}\nchange dc = original - 2\ncard cost \"{HOSTILE}\"\n\
         outcome scorched \"{HOSTILE}\"\ntable notes (level down) {{\n| Level | Note |\n| 1+ | <script> |\n}}\n\
         change action turn \"{HOSTILE}\" {{ require high: level > 1 else \"{HOSTILE}\" }}"
    );
    let name = format!("{}\\\"", HOSTILE.replace('\x1b', "\\u001b"));
    let encounter = format!(
        "caster = {{ name = \"{name}\", level = 3, charisma = 12 }}\nundead = [{{ name = \"{name}\", kind = \"ghoul\" }}]"
    );
    folder
        .write("@ours.turn", rules.replace(['\x1b', '\u{202e}'], ""))
        .write("+crypt.toml", encounter);
    folder
}

/// What each command prints in a format, for the hostile files and a hostile creature.
fn printed(format: &str, commands: &[&str]) -> Vec<String> {
    let folder = hostile();
    let run = |command: &&str| {
        let mut process = folder.command(&format!("{command} --format {format}"));
        if !command.starts_with("odds") {
            process.args(["--levels", "1-3", "--undead", &format!("ghoul \"{HOSTILE}\"")]);
        }
        let printed = Ran::of(&mut process, "").ok().stdout;
        assert!(!printed.contains(['\x1b', '\u{202e}']), "{printed}");
        assert!(printed.contains("cmd()"), "{printed}");
        printed
    };
    commands.iter().map(run).collect()
}

const COMPARE: &str = "compare @ours.turn +crypt.toml";
const HANDOUT: &str = "handout @ours.turn";

#[test]
fn names_stay_text_in_pages_and_pictures() {
    let pages = printed("html", &[COMPARE, HANDOUT, "odds @ours.turn +crypt.toml"]);
    for markup in pages.iter().chain(&printed("svg", &[COMPARE])) {
        assert_sound(markup);
    }
}

#[test]
fn names_stay_text_in_markdown() {
    for text in printed("markdown", &[COMPARE, HANDOUT]) {
        let text = text.replace("<sub>", "").replace("</sub>", "");
        assert!(text.contains(
            r"=cmd() &lt;script&gt;alert(1)&lt;/script&gt; \| \*a\* \[b\](c) \{\{d\}\} &amp;"
        ));
        assert!(
            !["<", " | *a", "[b]", "{{", "\n- =cmd"].iter().any(|markup| text.contains(markup)),
            "{text}"
        );
    }
}

#[test]
fn names_are_never_formulas_in_csv() {
    let text = printed("csv", &[COMPARE]).remove(0);
    let mut rows =
        csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).peekable();
    assert!(rows.peek().is_some());
    for cell in rows.flat_map(|row| row.iter().map(str::to_owned).collect::<Vec<_>>()) {
        assert!(cell.parse::<f64>().is_ok() || !cell.starts_with(['=', '+', '-', '@']), "{cell}");
    }
}

#[test]
fn names_cannot_command_a_terminal() {
    let folder = hostile();
    let mut command = folder.command(&format!("{COMPARE} --levels 1-3"));
    let coloured =
        Ran::of(command.env("CLICOLOR_FORCE", "1").args(["--vs", "ghoul \"\x1b[31m\""]), "")
            .ok()
            .stdout;
    assert!(coloured.contains("\u{fffd}[31m") && !coloured.contains("\x1b[31m"), "{coloured}");
}

fn compared(workspace: &Workspace, request: Json) -> Document {
    let request: CompareRequest = serde_json::from_value(request).unwrap();
    workspace.compare(&request).unwrap().finish().unwrap().document(Detail::Page)
}

#[test]
fn every_square_opens_as_odds_with_its_own_figure() {
    let mut workspace = Workspace::new();
    let crypt = "caster = { name = \"Old Jana\", level = 1, wisdom = 9, charisma = 18 }\n\
                 undead = [{ kind = \"zombie\", count = 9 }]";
    workspace.put("crypt.toml", crypt);
    let everyone = json!({"levels": "2,4", "undead": ["wight \"Grey\""], "hd": "1/2,3"});
    let resistant = json!({"levels": "3", "caster": "cha 8", "with": "turn resistance 1"});
    let groups = ["3 ghouls at 10, 2 x 3 HD at 20 cha 9"];
    let mut opened = 0;
    for mut request in [
        json!({"rules": ["ua", "ose"], "opponents": everyone, "encounters": ["crypt.toml"]}),
        json!({"rules": ["ua"], "settings": ["dc=original-2"], "opponents": resistant, "groups": groups}),
        json!({"rules": ["ua"], "vary": "dc=9,14", "opponents": everyone, "attempt": {"choices": ["press=hold"]}}),
    ] {
        request["measure"] = "creatures".into();
        for block in compared(&workspace, request).blocks {
            let Block::Grids { grids, .. } = block else { continue };
            for grid in grids.iter().filter(|grid| matches!(grid.subject, GridSubject::Amounts)) {
                for (down, row) in grid.rows.iter().enumerate() {
                    for (across, square) in row.squares.iter().enumerate() {
                        let case = grid.case_at(down, across).unwrap();
                        let request = OddsRequest::from(case.clone());
                        let odds = workspace.odds(&request).unwrap().finish().unwrap().odds;
                        let shown: f64 = square.full.parse().unwrap();
                        let mean = Odds::mean(&odds.affected).to_f64();
                        assert!((mean - shown).abs() < 0.006, "{case:?}: {mean}, not {shown}");
                        workspace.run(&RunRequest::from(case)).unwrap();
                        opened += 1;
                    }
                }
            }
        }
    }
    assert_eq!(opened, 16 + 2 + 12);
}

#[test]
fn one_grid_or_chart_can_be_written_alone() {
    let opponents = json!({"levels": "1-2", "undead": ["ghoul, wight"]});
    let request = json!({"rules": ["ua"], "settings": ["dc=original-2"], "opponents": opponents});
    let document = compared(&Workspace::new(), request);
    let json = serde_json::to_value(&document).unwrap();
    let blocks = json["blocks"].as_array().unwrap();
    let first = |kind: &str| blocks.iter().position(|block| block["type"] == kind).unwrap();
    assert_eq!(blocks[first("grids")]["grids"][0]["subject"]["type"], "difference");

    let change = document.excerpt(first("grids"), 0).unwrap();
    assert_eq!(change.write(Format::Csv), "Level,1,2\nGhoul,·,+10\nWight,·,+10\n");
    assert!(change.write(Format::Markdown).contains("| Ghoul |   · | +10 |"));
    let grid = change.write(Format::Svg);
    let chart = document.excerpt(first("charts"), 1).unwrap().write(Format::Svg);
    for picture in [&grid, &chart] {
        assert_sound(picture);
        assert!(picture.contains("before and after"));
    }
    assert!(grid.contains("+ easier") && chart.contains("Wight") && !chart.contains("Ghoul"));
    assert_eq!(document.excerpt(first("table"), 0).unwrap().write(Format::Svg), "");
    assert!(document.excerpt(first("grids"), 1).is_none());
}

#[test]
fn an_attempt_keeps_its_result_apart_from_its_working_in_every_format() {
    let sides = json!({"casters": ["level 3, cha 12"], "undead": ["ghoul \"<b>\""]});
    let request =
        json!({"rules": {"name": "ua"}, "sides": sides, "attempt": {"rolls": ["check=12"]}});
    let request: RunRequest = serde_json::from_value(request).unwrap();
    let result = Workspace::new().run(&request).unwrap();
    let [Block::Working(steps), Block::Lines(lines), Block::Notes(_)] =
        &result.document(Detail::Text).blocks[..]
    else {
        panic!("there should be the working, and then the result");
    };
    assert_eq!(lines[0].text(), "Result: 1 frozen");
    assert!(steps[0].summary.text().ends_with(": frozen") && !steps[0].lines.is_empty());
    assert_sound(&result.write(Format::Html));
    for format in [Format::Html, Format::Markdown, Format::Terminal(Terminal::PLAIN)] {
        let text = result.write(format);
        assert!(
            text.contains("Result:") && text.contains("15") && !text.contains('\x1b'),
            "{text}"
        );
    }
}

/// How many slices a job takes on one thread.
fn slices<T>(mut job: Job<T>) -> usize {
    let mut count = 1;
    while let Slice::More(rest) = job.advance(&OneThread).unwrap() {
        assert!((0.0..=1.0).contains(&rest.progress()));
        job = rest;
        count += 1;
    }
    count
}

#[test]
fn heavy_odds_come_in_slices_alone_and_in_a_grid() {
    let mut workspace = Workspace::new();
    workspace.put(
        "duel.turn",
        "outcome hit\nroll ours = d20 for each undead\nroll theirs = d20 for each undead\n\
         budget power = 150 once\naction turn {\n\
         rule wins: when ours * power > theirs * power and power >= 1 then hit, spend 1 from power\n\
         otherwise unaffected\n}",
    );
    let sides = json!({"casters": ["level 1"], "undead": ["200 x 1 HD"]});
    let odds = json!({"rules": {"name": "duel.turn"}, "sides": sides});
    assert!(slices(workspace.odds(&serde_json::from_value(odds).unwrap()).unwrap()) > 1);
    let grid =
        json!({"rules": ["duel.turn"], "opponents": {"levels": "1"}, "groups": ["200 x 1 HD"]});
    assert!(slices(workspace.compare(&serde_json::from_value(grid).unwrap()).unwrap()) > 2);
}

#[test]
fn one_name_or_a_shared_file_can_be_shown_and_games_have_other_names() {
    let workspace = Workspace::new();
    let one = workspace.show(&"ua".into(), Some("rout_margin")).unwrap();
    assert!(one.text.contains("rout_margin = 5") && !one.text.contains("action"), "{}", one.text);
    assert!(one.write(Format::Markdown).starts_with("```\n"));
    assert!(workspace.show(&"abilities".into(), None).unwrap().text.contains("charisma"));
    let games = workspace.games().unwrap().rulesets;
    assert!(games.iter().any(|game| game.other_names.contains(&"5e".to_owned())));
}

/// Each colour that a picture is drawn in, but for its paper and its words.
fn colours(svg: &str) -> BTreeSet<&str> {
    let colours = svg.match_indices("=\"#").map(|(at, _)| &svg[at + 3..at + 9]);
    colours.filter(|colour| !["ffffff", "1b2430"].contains(colour)).collect()
}

#[test]
fn any_one_chart_comes_alone_with_its_own_title_and_fits_a_phone() {
    let folder = Folder::new();
    let pair = "compare ua --set 'dc=original - 2' --undead 'ghoul, wight'";
    for command in [pair, "compare ua srd35 ose --undead ghoul", "odds ose '3 ghouls' --level 3"] {
        let listed = folder.rebuke(&format!("{command} --chart list")).ok().stdout;
        assert!(listed.lines().count() >= 2, "{listed}");
        let mut meanings = BTreeMap::new();
        for (line, number) in listed.lines().zip(1..) {
            let svg = folder.rebuke(&format!("{command} --chart {number} --title 'Ours <3'"));
            let svg =
                svg.ok().says("viewBox=\"0 0 360 ").says(">Ours &#60;3<").says("Assumed").stdout;
            let heading = line.split(['.', ':']).nth(1).unwrap();
            for colour in colours(&svg) {
                assert_eq!(
                    *meanings.entry(colour.to_owned()).or_insert(heading),
                    heading,
                    "{colour}"
                );
            }
        }
    }
    let ghoul = folder.rebuke(&format!("{pair} --chart ghoul")).ok().says("<polyline").stdout;
    assert!(!ghoul.contains("Wight"));
    folder.rebuke(&format!("{pair} --chart change --format md")).ok().says("| +10 |");
    let several = folder.rebuke(&format!("{pair} --chart outcomes")).fails_with("bad-flag");
    several.complains("several charts fit").complains("4. Level by level: Ghoul");
    folder.rebuke(&format!("{pair} --chart 0")).fails_with("bad-flag");
    folder.rebuke(&format!("{pair} --chart ghoul --format text")).fails_with("bad-flag");
}

#[test]
fn rows_carry_titles() {
    for flags in ["--undead ghoul", "--level 3", "--levels 1-3"] {
        let ran = Folder::new().rebuke(&format!("compare ua srd35 ose {flags} --format md")).ok();
        let text = ran.says("| Old-school B/X").stdout;
        assert!(!text.contains("srd35"), "{text}");
    }
}

#[test]
fn an_outcome_that_gives_way_to_another_is_no_loss() {
    let folder = Folder::new();
    let stronger = "compare ua --set overwhelm_limit=level --undead ghoul --levels 4-5";
    let text = folder.rebuke(stronger).ok().says("Turned: destroyed instead in 2 cases").stdout;
    assert!(!text.contains("less likely"), "{text}");
    let turned = folder.rebuke(&format!("{stronger} --measure turned")).ok();
    turned.says("In all of these they are destroyed instead.");
    let harder = "compare ua --set 'dc=original + 2' --set rout_margin=9 --undead ghoul --level 4";
    folder.rebuke(harder).ok().says("Turned: less likely in 1 case");
}
