//! Each verb: a call into `tagtone::tools`, and the printing of its result.

use std::io;
use std::path::PathBuf;

use clap::CommandFactory;
use serde_json::{Value, json};
use tagtone::Severity;
use tagtone::tools::{self, Audition, Coverage, Outcome, Program, Project, Question, Rendering};

use crate::args::{Build, Call, Dump, Event, Play, Render, Verb};
use crate::browser;
use crate::import::Imported;
use crate::terminal::{self, print, print_line, tell, tell_all};

/// Why the exit status is 1.
pub enum Failure {
    /// It has been printed as the result.
    Finding,
    Refusal(tagtone::Error),
    Message(String),
}

impl From<tagtone::Error> for Failure {
    fn from(error: tagtone::Error) -> Self {
        Self::Refusal(error)
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Message(format!("error: cannot write to stdout: {error}"))
    }
}

type Ending = Result<(), Failure>;

pub fn run(call: Call) -> Ending {
    let project = Project::new(&call.catalog)
        .packs(call.packs)
        .on_progress(terminal::show_progress);
    match call.verb {
        Verb::Init => report(project.init()?),
        Verb::Dump(options) => dump(&project, options),
        Verb::Check {
            strict,
            json,
            locales,
        } => check(&project.locales(locales), strict, json),
        Verb::Explain { event, json } => explain(&project, event, json),
        Verb::Play(options) => play(&project, options),
        Verb::Render(options) => render(&project, options),
        Verb::Edit { no_open } => edit(project, !no_open),
        Verb::Apply { dry_run, build } => apply(&project, &build, dry_run),
        Verb::Pack { folder, output } => report(project.pack(&folder, &output)?),
        Verb::Bundle { output } => report(project.bundle(&output)?),
        Verb::Import(import) => {
            let Imported { warnings, done } = import.run(&call.catalog)?;
            warnings.iter().for_each(tell);
            Ok(done.iter().try_for_each(print_line)?)
        }
        Verb::Schema { level: false } => Ok(print(tools::schema())?),
        Verb::Schema { level: true } => Ok(print(tools::level_schema())?),
        Verb::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Call::command(), "tagtone", &mut script);
            Ok(print(String::from_utf8_lossy(&script))?)
        }
    }
}

fn report(outcome: Outcome) -> Ending {
    tell_all(&outcome.warnings);
    outcome.done.iter().try_for_each(print_line)?;
    outcome.notes.iter().for_each(tell);
    Ok(())
}

fn passes_if(is_fine: bool) -> Ending {
    is_fine.then_some(()).ok_or(Failure::Finding)
}

fn dump(project: &Project, options: Dump) -> Ending {
    let program = match options.binaries.is_empty() {
        true => options.build.program()?,
        false => Program::from_binaries(&options.binaries)?,
    };
    let is_to_stdout = options.output.as_ref().is_some_and(|path| path == "-");
    let path = options
        .output
        .filter(|_| !is_to_stdout)
        .unwrap_or_else(|| project.events_path());
    let is_output = |binary: &PathBuf| binary.canonicalize().ok() == path.canonicalize().ok();
    if options.check {
        let mend = "run `tagtone dump`";
        if !path.exists() {
            return Err(format!("error: {} is missing: {mend}", path.display()).into());
        }
        let changes = program.changes_since(&Program::read(&path)?);
        changes.iter().try_for_each(print_line)?;
        match changes.is_empty() {
            true => Ok(print_line(format_args!(
                "{} is up to date",
                path.display()
            ))?),
            false => Err(format!("error: {} is out of date: {mend}", path.display()).into()),
        }
    } else if is_to_stdout {
        Ok(print(program.to_toml())?)
    } else if options.binaries.iter().any(is_output) {
        Err(format!(
            "error: will not write `{}`: it is the program",
            path.display()
        )
        .into())
    } else {
        report(project.dump(&program, &path)?)
    }
}

fn check(project: &Project, is_strict: bool, is_json: bool) -> Ending {
    let report = project.check();
    let findings = &report.findings;
    let errors = findings
        .iter()
        .filter(|finding| finding.severity() == Severity::Error)
        .count();
    report
        .notes
        .iter()
        .for_each(|note| tell(format_args!("note: {note}")));
    if is_json {
        let objects = findings.iter().map(|finding| {
            json!({
                "severity": if finding.severity() == Severity::Error { "error" } else { "warning" },
                "code": finding.code(),
                "message": finding.message(),
                "file": finding.file(),
                "line": finding.line(),
                "help": finding.mends(),
            })
        });
        print_line(format_args!("{:#}", objects.collect::<Value>()))?;
    } else {
        for finding in findings {
            print_line(format_args!(
                "{}\n",
                terminal::styled(finding, io::stdout())
            ))?;
        }
        let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let warnings = counted(findings.len() - errors, "warning");
        print_line(format_args!("{}, {warnings}", counted(errors, "error")))?;
        if let Some(Coverage { covered, total, .. }) = report.coverage {
            print_line(format_args!("{covered} of {total} sites have a sound"))?;
        }
    }
    passes_if(if is_strict {
        findings.is_empty()
    } else {
        errors == 0
    })
}

fn question(event: Event) -> Question {
    let mut question = Question::new(event.subject.join(" "));
    (question.with, question.surrounding) = (event.with, event.context);
    (question.line, question.locale) = (event.line, event.locale);
    question
}

fn explain(project: &Project, event: Event, is_json: bool) -> Ending {
    let explanation = project.explain(&question(event))?;
    Ok(print_line(
        match (is_json, terminal::takes_colour(io::stdout())) {
            (true, _) => explanation.to_json(),
            (false, true) => explanation.coloured(),
            (false, false) => explanation.to_string(),
        },
    )?)
}

fn play(project: &Project, options: Play) -> Ending {
    let mut audition = Audition::default();
    (audition.at, audition.params) = (options.at, options.param);
    (audition.hold, audition.seed) = (options.hold, options.seed);
    report(project.play(&question(options.event), &audition)?)
}

fn render(project: &Project, options: Render) -> Ending {
    let mut rendering = Rendering::default();
    (rendering.rate, rendering.seed) = (options.rate, options.seed);
    (rendering.workers, rendering.log) = (options.workers, options.log);
    (rendering.map, rendering.locale) = (options.map, options.locale);
    rendering.layout = options.layout.map(|name| name.parse()).transpose()?;
    rendering.hrtf = options.hrtf;
    report(project.render(&options.capture, &options.output, &rendering)?)
}

/// Every edit is saved as it is made, so the command may be ended at any time.
fn edit(project: Project, opens_browser: bool) -> Ending {
    let events = project.events_path();
    let editor = tagtone_editor::serve_project(project)?;
    print_line(editor.address())?;
    if !events.exists() {
        tell(format_args!(
            "note: without {}, the editor has no sites; `tagtone dump` writes it",
            events.display()
        ));
    }
    tell("The editor is open until you press Ctrl+C.");
    if opens_browser && !browser::open(editor.address()) {
        tell("note: no browser could be started; open the address in one");
    }
    loop {
        std::thread::park();
    }
}

fn apply(project: &Project, build: &Build, is_dry_run: bool) -> Ending {
    let retagging = project.retagging(build.program()?, build.workspace()?)?;
    tell_all(retagging.refusals());
    if is_dry_run {
        print(retagging.diff())?;
    } else {
        let outcome = retagging.apply(|| build.program())?;
        if outcome.done.is_empty() && retagging.refusals().is_empty() {
            print_line("the catalog has no `retag` to apply")?;
        }
        report(outcome)?;
    }
    passes_if(retagging.refusals().is_empty())
}
