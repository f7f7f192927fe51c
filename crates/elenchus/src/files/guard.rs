//! Refuses, before any work, an output that would destroy something or cannot be written.

use std::any::Any;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, bail, ensure};
use clap::{Arg, ArgMatches, Command};

use super::output::{Identity, OutputFile, OutputFileOrFolder, OutputFolder};
use super::read::walk;

/// The name, in the help, of a value that is a command line. The files that it names are inputs.
const COMMAND_LINE: &str = "CMD";

/// The outputs, for the inputs that come to light only later.
static OUTPUTS: OnceLock<Vec<Identity>> = OnceLock::new();

/// Checks every output among the arguments of the chosen subcommand.
pub(crate) fn guard(command: &Command, matches: &ArgMatches) -> anyhow::Result<()> {
    let Some((name, matches)) = matches.subcommand() else { return Ok(()) };
    let mut paths = Paths::default();
    for arg in command.find_subcommand(name).into_iter().flat_map(Command::get_arguments) {
        paths.add(arg, matches);
    }
    paths.refuse_overwrites()?;
    OUTPUTS.get_or_init(|| paths.files.iter().filter_map(|file| Identity::of(file)).collect());
    paths.refuse_unwritable()
}

/// Checks an input that no argument names, such as the lexer of an ANTLR grammar.
pub(crate) fn guard_input(path: &Path) -> anyhow::Result<()> {
    let is_output = |input| OUTPUTS.get().is_some_and(|all| all.contains(&input));
    let is_doomed = path.is_file() && Identity::of(path).is_some_and(is_output);
    ensure!(!is_doomed, "{} is an input, and would be overwritten", path.display());
    Ok(())
}

#[derive(Default)]
struct Paths<'a> {
    inputs: Vec<PathBuf>,
    files: Vec<&'a OutputFile>,
    folders: Vec<&'a OutputFolder>,
    /// Those of the folders that must hold nothing but the results.
    exclusive: Vec<&'a OutputFolder>,
}

impl<'a> Paths<'a> {
    fn add(&mut self, arg: &Arg, matches: &'a ArgMatches) {
        self.inputs.extend(values::<PathBuf>(arg, matches).cloned());
        if arg.get_value_names().is_some_and(|names| names == [COMMAND_LINE]) {
            let named = values::<String>(arg, matches);
            self.inputs.extend(named.flat_map(|line| sdl_learner::oracle::files_named(line)));
        }
        self.files.extend(values::<OutputFile>(arg, matches));
        self.folders.extend(values::<OutputFolder>(arg, matches));
        for output in values(arg, matches) {
            match output {
                OutputFileOrFolder::File(file) => self.files.push(file),
                OutputFileOrFolder::Folder(folder) => {
                    self.folders.push(folder);
                    self.exclusive.push(folder);
                }
            }
        }
    }

    fn refuse_overwrites(&self) -> anyhow::Result<()> {
        let files = self.files.iter().map(|&file| (&**file, file.is_stream()));
        let mut outputs: Vec<(&Path, bool, Identity)> = Vec::new();
        for (path, is_stream) in files.chain(self.folders.iter().map(|&folder| (&**folder, false)))
        {
            let Some(identity) = Identity::of(path) else { continue };
            // Two outputs may add to one stream.
            let clash = outputs.iter().find(|other| other.2 == identity && !(other.1 && is_stream));
            if let Some((other, ..)) = clash {
                bail!("{} is given for two outputs, and would be overwritten", both(path, other));
            }
            outputs.push((path, is_stream, identity));
        }
        if outputs.iter().all(|output| matches!(output.2, Identity::Future(_))) {
            return Ok(());
        }
        for input in &self.inputs {
            let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
            let inside = input.is_dir().then(|| walk(input).flatten()).into_iter().flatten();
            for input in inside.chain([input.to_owned()]) {
                let identity = Identity::of(&input);
                if let Some((path, ..)) = outputs.iter().find(|o| Some(&o.2) == identity.as_ref()) {
                    bail!("{} is an input, and would be overwritten", both(path, &input));
                }
            }
        }
        Ok(())
    }

    fn refuse_unwritable(&self) -> anyhow::Result<()> {
        for file in &self.files {
            file.check_writable().with_context(|| format!("cannot write {}", file.display()))?;
        }
        let context = |folder: &Path| format!("cannot write into {}", folder.display());
        for folder in &self.folders {
            folder.check_writable().with_context(|| context(folder))?;
        }
        for folder in &self.exclusive {
            let is_empty = fs::read_dir(&***folder).map_or(true, |mut all| all.next().is_none());
            ensure!(is_empty, "{}: it is not empty", context(folder));
        }
        Ok(())
    }
}

/// The values of `arg`, if they have type `T`.
fn values<'a, T: Any + Clone + Send + Sync>(
    arg: &Arg,
    matches: &'a ArgMatches,
) -> impl Iterator<Item = &'a T> + use<'a, T> {
    matches.try_get_many(arg.get_id().as_str()).ok().flatten().into_iter().flatten()
}

/// One file's two names.
fn both(one: &Path, other: &Path) -> String {
    match one == other {
        true => one.display().to_string(),
        false => format!("{}, which is {},", one.display(), other.display()),
    }
}
