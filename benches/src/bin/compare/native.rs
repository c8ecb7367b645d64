//! Runs peers in another process, which is this program built with `target-cpu=native`. They take
//! turns with the other contenders, so that all figures come from one run.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use mangle_benches::{Contender, Engine, Running, Workload};

use crate::Result;

/// Asks for the checksum. Any other request is a number of frames.
const CHECKSUM: &str = "checksum";

/// Adds each of the workload's peers again, as run by `program`.
pub(crate) fn add_peers(workload: &mut Workload, program: &Path) {
    for index in 0..workload.contenders.len() {
        if let Engine::Peer(name) = workload.contenders[index].engine {
            let (program, job) = (program.to_owned(), workload.name.clone());
            let start = move || Box::new(Remote::start(&program, &job, name)) as Box<dyn Running>;
            workload.contenders.push(Contender::new(Engine::NativePeer(name), start));
        }
    }
}

/// Answers the requests on the standard input, each with one line.
pub(crate) fn serve(workload: &str, peer: &str) -> Result<()> {
    let workloads = mangle_benches::all().into_iter().filter(|it| it.name == workload);
    let found = workloads.flat_map(|it| it.contenders).find(|it| it.engine.name() == peer);
    let mut world = found.ok_or_else(|| format!("{workload} has no peer {peer}"))?.start();
    for request in std::io::stdin().lines() {
        match request?.as_str() {
            CHECKSUM => println!("{}", world.checksum()),
            frames => {
                world.run(frames.parse()?);
                println!("{frames}");
            }
        }
    }
    Ok(())
}

struct Remote {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Remote {
    fn start(program: &Path, workload: &str, peer: &str) -> Self {
        let mut command = Command::new(program);
        command.args(["serve", workload, peer]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process =
            command.spawn().unwrap_or_else(|error| panic!("{}: {error}", program.display()));
        Self { answers: BufReader::new(process.stdout.take().expect("it is piped")), process }
    }

    fn ask(&mut self, request: &str) -> u64 {
        let (requests, mut answer) =
            (self.process.stdin.as_mut().expect("it is piped"), String::new());
        let outcome = requests.write_all(format!("{request}\n").as_bytes());
        outcome
            .and_then(|()| self.answers.read_line(&mut answer))
            .expect("the native program runs");
        answer.trim().parse().expect("the native program answers with a number")
    }
}

impl Running for Remote {
    fn run(&mut self, frames: u64) {
        self.ask(&frames.to_string());
    }

    fn checksum(&mut self) -> u64 {
        self.ask(CHECKSUM)
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        // Waiting closes the input first, which ends the process.
        _ = self.process.wait();
    }
}
