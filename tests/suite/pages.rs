//! Pages, pictures, Markdown and CSV: what they hold, and that users' names stay text in them.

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
    let known = "html head meta title style body main h1 h2 p ul li b div figure figcaption table tr \
                 th td mark svg g rect text polyline circle";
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
    page.says("<title>1 affected: 33/80</title>").says("frozen: 1/32").says("press = drive_off");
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
