use std::{
    error::Error as _,
    fs, io,
    panic::{RefUnwindSafe, UnwindSafe},
    path::Path,
};

use chomp_tablebase::{Cause, Engine, Error, ErrorKind, Generator, Prober, Settings, Table, Values};

fn generator(board: &str) -> Generator {
    Generator::new(board.parse().unwrap())
}

#[test]
fn an_error_keeps_its_facts_and_source_when_cloned_and_placed() {
    fn shareable<T: Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>(error: &T) -> T {
        error.clone()
    }
    let error = shareable(&Table::open("no/such\x1b[2J\n.chomp").unwrap_err()).context("line 3");
    assert!(error.to_string().starts_with(r"line 3: cannot read no/such\u{1b}[2J\n.chomp: "), "{error}");
    assert!(matches!(error.known_cause(), Some(Cause::Io { path, .. }) if path == Path::new("no/such\x1b[2J\n.chomp")));
    assert_eq!(error.source().unwrap().downcast_ref::<io::Error>().unwrap().kind(), io::ErrorKind::NotFound);
    let own = Error::new(ErrorKind::Input, "mine");
    assert_eq!((own.kind(), own.to_string(), own.known_cause()), (ErrorKind::Input, "mine".to_owned(), None));
}

#[test]
fn each_refusal_has_its_cause_and_names_no_flag() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let table = generator("3x5").engine(Engine::Sieve).write(path("made")).unwrap().table;
    fs::write(path("letter"), "Dear reader\n".repeat(50)).unwrap();
    fs::write(path("next.work"), "Dear reader\n".repeat(50)).unwrap();
    fs::write(path("short"), &fs::read(path("made")).unwrap()[..120]).unwrap();
    macro_rules! refused {
        ($result:expr, $cause:pat $(if $guard:expr)?) => {
            let error = $result.map(drop).unwrap_err();
            assert!(matches!(error.known_cause(), Some($cause) $(if $guard)?), "{error:?}");
            assert!(![" --", "(--", "`chomp"].iter().any(|flag| error.to_string().contains(flag)), "{error}");
        };
    }
    refused!(generator("2x2").write(path("made")), Cause::Exists { path: found, .. } if *found == path("made"));
    refused!(Table::open(path("letter")), Cause::NotATable { .. });
    refused!(Table::open(path("short")), Cause::Damaged { .. });
    refused!(Table::open(path("next")), Cause::Unfinished { .. });
    refused!(generator("2x2").write(path("next")), Cause::OtherWorkFile { .. });
    refused!(generator("3x9").extend_from(path("made")).solve(), Cause::OtherEngine { engine, .. } if engine == "sieve");
    refused!(table.layers(), Cause::NeedsTable { board, values, .. } if board == "3x5" && values == "depth");
    refused!(table.three_rows(), Cause::NeedsTable { .. });
    for (board, values) in [("20x20", Values::Outcome), ("3x1000000", Values::Outcome), ("14x14", Values::Grundy)] {
        let tight = generator(board).values(values).settings(Settings::new().memory(1000));
        refused!(tight.solve(), &Cause::Memory { needed, budget: 1000, .. } if needed > 1000);
    }
    let root = "1000000000,999999998,2".parse().unwrap();
    refused!(
        Prober::for_strategy(&root, &Settings::new()).unwrap().proof(&root, 9),
        Cause::ProofSize { depth: 0 | 1, .. }
    );
}
