//! `idmtr uses`

use idmtr::check::{Reach, Reference, Role, UseGraph};
use idmtr::diagnostic::{Span, printable};
use idmtr::dialect::DeclarationKind;
use serde_json::json;

use crate::args::GameArgs;
use crate::game::{Game, Purpose, game_path};
use crate::terminal::{self, count};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// One line for each user
    Human,
    /// One JSON object for each place
    Json,
}

#[derive(clap::Args)]
pub struct Args {
    /// A material, table, skin, particle or entity class, or the game path of any file
    name: String,
    /// How users are printed
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    #[command(flatten)]
    game: GameArgs,
}

/// How a reference uses its target, as in "the skin replaces the material".
fn verb(role: Role) -> &'static str {
    match role {
        Role::Parent => "inherits from",
        Role::Replaced => "replaces",
        Role::Offered => "is offered for",
        Role::Baked => "bakes",
        Role::Mention => "mentions",
        _ => "uses",
    }
}

fn human_line(reference: &Reference) -> String {
    let origin = reference.source.origin();
    let place = match reference.spans.first() {
        Some(_) => format!("{origin}:{}", reference.place().position().line),
        None => origin.to_string(),
    };
    let user = if reference.user.name.eq_ignore_ascii_case(&origin.path) {
        String::new()
    } else {
        format!("{} ", reference.user)
    };
    let object = match reference.role {
        Role::Mention => printable(&reference.target.name).into_owned(),
        _ => reference.target.to_string(),
    };
    let times = match reference.spans.len() {
        0 | 1 => String::new(),
        times => format!(", {times} times"),
    };
    format!(
        "{}: {user}{} {object}{times}\n",
        printable(&place),
        verb(reference.role)
    )
}

fn json_line(reference: &Reference, span: Option<Span>) -> String {
    let origin = reference.source.origin();
    let mut object = json!({ "file": printable(&origin.path) });
    if let Some(span) = span {
        let at = reference.source.at(span).position();
        object["line"] = json!(at.line);
        object["column"] = json!(at.column);
    }
    object["user"] = json!({ "kind": reference.user.kind, "name": reference.user.name });
    object["target"] = json!({ "kind": reference.target.kind, "name": reference.target.name });
    object["relation"] = json!(verb(reference.role));
    object["in_base"] = json!(origin.layer > 0);
    terminal::json_line(&object)
}

fn json_lines(reference: &Reference) -> String {
    if reference.spans.is_empty() {
        return json_line(reference, None);
    }
    let spans = reference.spans.iter();
    spans
        .map(|&span| json_line(reference, Some(span)))
        .collect()
}

/// What to say of a name that nothing uses.
fn verdict(game: &Game, name: &str) -> String {
    let library = &game.library;
    let mut kinds = DeclarationKind::ALL.iter().copied();
    let exists = kinds
        .clone()
        .any(|kind| library.definition(kind, name).is_some())
        || game.has_file(name);
    let likely = || {
        kinds
            .find_map(|kind| library.suggest(kind, name))
            .or_else(|| library.suggest_path(name))
    };
    match (!exists).then(likely).flatten() {
        Some(likely) if !likely.starts_with(&format!("{name}.")) => {
            format!("Nothing uses `{name}`; did you mean `{likely}`?")
        }
        _ => format!("Nothing uses `{name}`."),
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let game = Game::named(&args.game, Purpose::Verdict)?;
    // A shell completes paths on disk.
    let on_disk = std::path::Path::new(&args.name);
    let within = game
        .root
        .as_ref()
        .filter(|_| on_disk.is_file())
        .and_then(|root| game_path(root, on_disk));
    let name = within.as_ref().unwrap_or(&args.name);

    let users = UseGraph::new(&game.library, Reach::Everything).users_of(name);
    match args.format {
        Format::Human => terminal::print_each(&users, human_line)?,
        Format::Json => terminal::print_each(&users, json_lines)?,
    }
    terminal::say(&match users.len() {
        0 => verdict(&game, name),
        users => format!("Found {}.", count(users, "user")),
    });
    game.ensure_all_read()
}
