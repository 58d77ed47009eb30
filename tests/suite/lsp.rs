//! `rebuke lsp`, as an editor meets it. In these files `‸` marks the cursor.

use serde_json::{Value as Json, json};

use crate::lsp_client::{Client, uri};
use crate::support::{Folder, project};

/// A server with one open file.
struct Editor {
    client: Client,
    folder: Folder,
    uri: String,
    text: String,
    cursor: Json,
    diagnostics: Json,
}

fn position(before: &str) -> Json {
    let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
    json!({"line": before.matches('\n').count(), "character": character})
}

fn offset(text: &str, position: &Json) -> usize {
    (0..=text.len())
        .find(|&at| text.is_char_boundary(at) && self::position(&text[..at]) == *position)
        .unwrap()
}

fn covered<'a>(text: &'a str, range: &Json) -> &'a str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

fn edited(text: &str, edit: &Json) -> String {
    let [start, end] = ["start", "end"].map(|side| offset(text, &edit["range"][side]));
    [&text[..start], edit["newText"].as_str().unwrap(), &text[end..]].concat()
}

fn each<'a>(list: &'a Json, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

impl Editor {
    fn new(marked: &str) -> Self {
        Self::beside(Folder::new(), marked)
    }

    fn beside(folder: Folder, marked: &str) -> Self {
        Self::with(Client::start(), folder, marked)
    }

    fn with(mut client: Client, folder: Folder, marked: &str) -> Self {
        let uri = uri(&folder.path("règles à nous.turn"));
        client.open(&uri, "");
        let (text, cursor, diagnostics) = Default::default();
        let mut editor = Self { client, folder, uri, text, cursor, diagnostics };
        editor.write(marked);
        editor
    }

    fn write(&mut self, marked: &str) -> &mut Self {
        self.cursor = position(marked.split('‸').next().unwrap());
        self.text = marked.replace('‸', "");
        self.diagnostics = self.client.change(&self.uri, &self.text);
        self
    }

    fn ask(&mut self, method: &str) -> Json {
        let params = json!({
            "textDocument": {"uri": self.uri},
            "position": self.cursor,
            "range": {"start": self.cursor, "end": self.cursor},
            "context": {"diagnostics": [], "triggerKind": 1},
            "options": {"tabSize": 8, "insertSpaces": false},
        });
        let mut reply = self.client.request(&format!("textDocument/{method}"), params);
        assert_eq!(reply.get("error"), None, "{method} in:\n{}", self.text);
        reply["result"].take()
    }

    fn hover(&mut self) -> String {
        self.ask("hover")["contents"]["value"].as_str().unwrap_or("").to_owned()
    }

    fn errors(&self) -> Vec<&Json> {
        errors(&self.diagnostics)
    }
}

fn errors(diagnostics: &Json) -> Vec<&Json> {
    diagnostics.as_array().unwrap().iter().filter(|found| found["severity"] == 1).collect()
}

#[test]
fn a_mistake_is_underlined_and_its_fix_mends_it_however_the_file_was_saved() {
    let line = "card dc \"Défi 💀\"; change dc = original + le‸vle";
    for marked in [
        format!("extends ua\n{line}\n"),
        format!("# 💀\r\nextends ua\r\n\r\n{line}\r\n"),
        format!("\u{feff}{line}\nextends ua"),
    ] {
        let mut editor = Editor::new(&marked);
        let [problem] = editor.errors()[..] else { panic!("{}", editor.diagnostics) };
        assert_eq!(problem["code"], "unknown-name");
        assert_eq!(covered(&editor.text, &problem["range"]), "levle");
        assert!(problem["message"].as_str().unwrap().contains("did you mean `level`?"));

        let fixes = editor.ask("codeAction");
        assert_eq!(each(&fixes, "title"), ["Change `levle` to `level`"]);
        let mended = edited(&editor.text, &fixes[0]["edit"]["changes"][&editor.uri][0]);
        assert_eq!(mended, editor.text.replace("levle", "level"));
        assert!(editor.write(&marked.replace("le‸vle", "‸level")).errors().is_empty());
        assert_eq!(covered(&mended, &editor.ask("hover")["range"]), "level");
    }
}

#[test]
fn the_diagnostics_are_those_of_rebuke_check() {
    let text = "extends ua\nlet a = (1\nchange dc = nothing\nlet range = 3\n";
    let editor = Editor::new(text);
    let checked = editor.folder.write("a.turn", text).rebuke("check a.turn --json").json();
    assert_eq!(each(&editor.diagnostics, "code"), each(&checked["diagnostics"], "code"));
    assert_eq!(editor.errors().len(), 3);
}

#[test]
fn unsaved_changes_to_a_parent_reach_the_files_that_build_on_it() {
    let (folder, saved) = (Folder::new(), "extends ua\nlet boon = 1\n");
    folder.write("base/deep.turn", saved).write("middle.turn", "extends \"base/deep.turn\"");
    let parent = uri(&folder.path("base/../base/deep.turn"));
    let mut editor =
        Editor::beside(folder, "extends ‸\"middle.turn\"\nchange dc = original - boon");
    assert!(editor.errors().is_empty());
    let republished =
        |editor: &mut Editor| editor.client.published(&editor.uri)["diagnostics"].take();

    editor.client.open(&parent, "extends ua\nlet gift = 1\n");
    assert_eq!(
        covered(&editor.text.clone(), &errors(&republished(&mut editor))[0]["range"]),
        "boon"
    );

    editor.client.change(&parent, "extends ua\nlet boon = levle\n");
    let found = republished(&mut editor);
    let problem = errors(&found)[0];
    assert_eq!(covered(&editor.text, &problem["range"]), "middle.turn");
    assert!(problem["message"].as_str().unwrap().starts_with("in deep.turn, line 2: "));
    assert_eq!(problem["relatedInformation"][0]["location"]["uri"], parent);
    assert_eq!(editor.ask("codeAction")[0]["edit"]["changes"][&parent][0]["newText"], "level");

    editor.client.notify("textDocument/didClose", json!({"textDocument": {"uri": parent}}));
    assert_eq!(editor.client.published(&parent)["diagnostics"], json!([]));
    assert!(errors(&republished(&mut editor)).is_empty());

    editor.folder.write("base/deep.turn", "extends ua");
    editor.client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert_eq!(errors(&republished(&mut editor))[0]["code"], "unknown-name");
}

#[test]
fn hover_gives_comments_and_formulas_through_every_change() {
    let folder = Folder::new();
    folder.write("base.turn", "# How far.\n# In feet.\nlet reach = 30\n");
    let text = "extends \"base.turn\"\nchange reach = original * 2  # ```Twice.\nlet a = re‸ach";
    let mut editor = Editor::beside(folder, text);
    let expected = "````turn\n# From base.turn:\n# How far. In feet.\nlet reach = 30\n\n\
        # ```Twice.\nchange reach = original * 2\n````";
    assert_eq!(editor.hover(), expected);
    for (marked, shown) in [
        ("let a = undead.dis‸tance", "stat undead.distance = number"),
        ("let a = undead is tur‸ned", "outcome turned"),
        ("let a = turned.turner_‸charisma", "remembers turner_charisma"),
        ("let a = (mar‸gin +", "let margin = result - dc"),
        ("change action turn { remove rule he‸ld }", "rule held: when"),
        ("example \"x\" { caster le‸vel 3 }", "stat caster.level"),
        ("example \"x\" { expect po‸wer 3 }", "budget power"),
    ] {
        let hover = editor.write(&format!("extends ua\n{marked}")).hover();
        assert!(hover.contains(shown), "{marked}: {hover}");
    }
    for marked in ["let a = 1  # le‸vel", "let f(dc) = d‸c", "card dc \"le‸vel\""] {
        assert_eq!(editor.write(&format!("extends ua\n{marked}")).hover(), "");
    }
}

#[test]
fn hover_gives_the_range_and_mean_of_a_roll() {
    let mut editor = Editor::new("");
    for (roll, figures) in [
        ("3d6 once", "Gives 3 to 18, with a mean of 10.5."),
        ("2d20kh1 for each undead", "Gives 1 to 20, with a mean of 13.825."),
        ("min(d20, d20) once", "Gives 1 to 20, with a mean of 7.175."),
        ("10 * (two)d4 - 50 once", "Gives -30 to 30, with a mean of 0."),
        ("(d2)d6 once", "Gives 1 to 12, with a mean of 5.25."),
        ("d8 for each undead.kind", "`d8` gives 1 to 8, with a mean of 4.5."),
        (
            "2d6 + caster.level once",
            "`2d6` gives 2 to 12, with a mean of 7. The total depends on `caster.level`.",
        ),
        (
            "(caster.level)d8 once",
            "Each `d8` gives 1 to 8, with a mean of 4.5. The total depends on `caster.level`.",
        ),
        ("200d1000 once", "Each `d1000` gives 1 to 1000, with a mean of 500.5."),
        ("d(caster.level) once", "The total depends on `caster.level`."),
    ] {
        let hover = editor.write(&format!("let two = 2\nlet half = (\nroll ‸r = {roll}")).hover();
        assert_eq!(hover.rsplit('\n').next(), Some(figures), "{hover}");
    }
}

#[test]
fn go_to_definition_reaches_a_parent_on_disk_and_a_shipped_one() {
    let folder = Folder::new();
    folder.write("a b.turn", "extends ua\ncard dc \"💀\"; let boon = 1\n");
    let mut editor = Editor::beside(folder, "extends \"a b.turn\"\nlet a = bo‸on");
    let found = editor.ask("definition");
    assert_eq!(found["uri"], uri(&editor.folder.path("a b.turn").canonicalize().unwrap()));
    assert_eq!(covered(&editor.folder.read("a b.turn"), &found["range"]), "boon");

    let shipped = std::fs::read_to_string(project("rulesets/ua.turn")).unwrap();
    for (marked, name) in [
        ("extends u‸a", ""),
        ("extends ua\nchange d‸c = 1", "dc"),
        ("extends ua\nchange range = orig‸inal", "range"),
        (
            "extends ua\nchange action turn { rule a before rou‸ted: when yes then turned }",
            "routed",
        ),
    ] {
        let found = editor.write(marked).ask("definition");
        let copy = found["uri"].as_str().unwrap().strip_prefix("file://").unwrap();
        assert_eq!(std::fs::read_to_string(copy).unwrap(), shipped);
        assert!(std::fs::metadata(copy).unwrap().permissions().readonly());
        assert_eq!(covered(&shipped, &found["range"]), name);
    }
    let copy = editor.write("use hit_‸points").ask("definition")["uri"].take();
    let part = std::fs::read_to_string(project("rulesets/shared/hit_points.turn")).unwrap();
    assert_eq!(editor.client.open(copy.as_str().unwrap(), &part), json!([]));
}

#[test]
fn completion_fits_its_place_in_a_half_typed_file() {
    let mut editor = Editor::new("");
    for (marked, offered, withheld) in [
        ("let own = 1\nlet a = (ma‸", "margin own caster.level turned floor drive_off", "held"),
        ("let a = undead.‸", "hd distance", "level margin"),
        ("let a = count(undead where this.h‸", "hd", "level"),
        ("let a = turned.‸", "rounds_left turner_charisma", "hd"),
        ("change action turn {\n  rule a: when yes then ‸", "frozen unaffected", "held"),
        ("change action turn {\n  ‸", "rule otherwise", "ruleset"),
        ("change action turn {\n  rule a before ‸\n}", "held routed", "margin"),
        ("change action ‸", "turn dispel", "margin"),
        ("outcome dazed { ‸ }", "lasts", "rule"),
        ("example \"x\" {\n  caster ‸\n}", "level charisma", "margin"),
        ("ch‸", "change choice", "check"),
        ("use ‸", "abilities", "margin"),
        ("let a = 1 # ma‸", "", "margin"),
        ("about \"ma‸", "", "margin"),
    ] {
        let items = editor.write(&format!("extends ua\n{marked}")).ask("completion");
        let labels = each(&items, "label");
        assert!(offered.split_whitespace().all(|w| labels.contains(&w)), "{marked}: {labels:?}");
        assert!(!withheld.split(' ').any(|word| labels.contains(&word)), "{marked}: {labels:?}");
    }
    let items = editor.write("extends onn-e‸").ask("completion");
    let item = items.as_array().unwrap().iter().find(|item| item["label"] == "onn-extended");
    assert_eq!(edited(&editor.text, &item.unwrap()["textEdit"]), "extends onn-extended");
}

#[test]
fn the_outline_lists_this_file_alone() {
    let text = "extends ua\nchange dc = 1\nlet broken = (\nstat caster.luck = number\n\
        change action turn {\n  rule lucky: when yes then turned\n}\nexample \"luck\" {}";
    let outline = Editor::new(text).ask("documentSymbol");
    assert_eq!(each(&outline, "name"), ["dc", "caster.luck", "turn", "luck"]);
    assert_eq!(each(&outline, "detail"), ["change", "stat", "change action", "example"]);
    assert_eq!(covered(text, &outline[2]["children"][0]["selectionRange"]), "lucky");
}

#[test]
fn formatting_keeps_line_ends_and_leaves_a_broken_file_alone() {
    let mut editor = Editor::new("\u{feff}let a=1 # 💀\r\nlet b=2");
    let edits = editor.ask("formatting");
    let tidy = edited(&editor.text, &edits[0]);
    assert_eq!(tidy, "\u{feff}let a = 1  # 💀\r\nlet b = 2\r\n");
    assert_eq!(editor.write(&tidy).ask("formatting"), json!([]));
    assert_eq!(editor.write("let a=(").ask("formatting"), Json::Null);
}

#[test]
fn a_plain_editor_gets_only_what_it_can_take() {
    let marked = "let a = 1\nlet bee = ‸a + bea\naction t { rule r: when yes then unaffected }";
    let mut editor = Editor::with(Client::able_to(&json!({})), Folder::new(), marked);
    assert_eq!(editor.ask("hover")["contents"], json!({"kind": "plaintext", "value": "let a = 1"}));
    assert_eq!(editor.ask("codeAction"), json!([]));
    assert_ne!(Editor::new(marked).ask("codeAction"), json!([]));
    let outline = editor.ask("documentSymbol");
    assert_eq!(each(&outline, "name"), ["a", "bee", "t", "r"]);
    assert_eq!(outline[3]["location"]["uri"], editor.uri);
}

#[test]
fn an_editor_that_can_watch_files_is_asked_to() {
    let able = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    let mut client = Client::able_to(&able);
    let request = client.wait_for(|message| message["method"] == "client/registerCapability");
    let registration = &request["params"]["registrations"][0];
    assert_eq!(registration["method"], "workspace/didChangeWatchedFiles");
    let watched = &each(&registration["registerOptions"]["watchers"], "globPattern")[0];
    assert!(["turn", "csv", "yaml", "toml", "md"].iter().all(|ending| watched.contains(ending)));
    client.send(&json!({"jsonrpc": "2.0", "id": request["id"], "result": null}).to_string());
    assert_eq!(client.request("shutdown", Json::Null).get("result"), Some(&Json::Null));
}

#[test]
fn every_spelling_of_a_local_address_finds_the_files_beside_it() {
    let folder = Folder::new();
    folder.write("base.turn", "extends ua");
    let mut client = Client::start();
    for scheme in ["file://localhost/", "file:/"] {
        let address = uri(&folder.path("ours.turn")).replace("file:///", scheme);
        assert_eq!(client.open(&address, "extends \"base.turn\""), json!([]));
    }
}

#[test]
fn semantic_tokens_are_counted_in_the_editor_s_units() {
    let mut editor = Editor::new("\u{feff}card a \"💀\" # b\r\n\r\n  let a = (2");
    let data: Vec<u32> =
        serde_json::from_value(editor.ask("semanticTokens/full")["data"].take()).unwrap();
    let expected = [
        [0, 1, 4, 0, 0],
        [0, 5, 1, 1, 0],
        [0, 2, 4, 4, 0],
        [0, 5, 3, 5, 0],
        [2, 2, 3, 0, 0],
        [0, 4, 1, 1, 0],
        [0, 2, 1, 6, 0],
        [0, 3, 1, 2, 0],
    ];
    assert_eq!(data, expected.concat());
}

#[test]
fn a_burst_of_edits_ends_with_the_diagnostics_of_the_last() {
    let mut editor = Editor::new("");
    for number in 0..200 {
        editor.client.type_in(&editor.uri, &format!("extends ua\nchange dc = {number}"));
    }
    let last = editor.client.type_in(&editor.uri, "extends ua\nchange dc = nothing");
    let mut published = std::iter::repeat_with(|| editor.client.published(&editor.uri));
    let current = published.find(|params| params["version"] == last).unwrap();
    assert_eq!(errors(&current["diagnostics"]).len(), 1);
}

#[test]
fn the_server_outlives_bad_requests() {
    let mut client = Client::spawn();
    assert_eq!(client.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    assert_eq!(client.exit(), Some(1));

    let mut editor = Editor::new("extends ua\nlet a = d‸c");
    let client = &mut editor.client;
    assert_eq!(client.request("textDocument/hover", json!({"line": 3}))["error"]["code"], -32602);
    assert_eq!(client.request("textDocument/divine", json!({}))["error"]["code"], -32601);
    for body in ["{not JSON", "[]", ""] {
        client.send(body);
        assert_eq!(client.wait_for(|reply| reply.get("id").is_some())["error"]["code"], -32700);
    }
    client.notify("textDocument/didChange", 7);
    client.notify("$/unheardOf", json!({}));
    client.type_in("file:///never/opened.turn", "let");
    let elsewhere = json!({"textDocument": {"uri": "what:?"}, "position": editor.cursor});
    assert_eq!(client.request("textDocument/hover", elsewhere).get("result"), Some(&Json::Null));
    assert_eq!(errors(&client.open("untitled:1", "let a = b")).len(), 1);
    assert_eq!(client.open("untitled:2", &"#".repeat(2 << 20))[0]["code"], "too-large");

    assert!(editor.hover().contains("let dc"));
    for (line, character) in [(1, u32::MAX), (u32::MAX, 0)] {
        editor.cursor = json!({"line": line, "character": character});
        assert!(editor.hover().contains("let dc"));
    }
    assert_eq!(editor.client.request("shutdown", Json::Null).get("result"), Some(&Json::Null));
    assert_eq!(editor.client.request("shutdown", Json::Null)["error"]["code"], -32600);
    assert_eq!(editor.client.exit(), Some(0));
}

#[test]
fn every_request_is_answered_at_each_stage_of_typing_a_file() {
    let whole = "use abilities # é\nroll r = (n)d6 + t[2] once\nlet n = r\nchange n = original\n\
        table t (x down) {\n|1|2|\n}\noutcome o \"💀\" { remembers m = o.m }\n\
        action a extends a { change n = 1; rule b: when r > 1 then o }\nexample \"e\" { do a }";
    let mut editor = Editor::new("");
    for (at, _) in whole.char_indices() {
        for rest in ["", &whole[at..]] {
            editor.write(&format!("{}‸{rest}", &whole[..at]));
            for method in ["hover", "definition", "completion", "codeAction", "documentSymbol"] {
                editor.ask(method);
            }
            editor.ask("semanticTokens/full");
        }
    }
    assert_eq!(editor.client.exit(), Some(1));
}
