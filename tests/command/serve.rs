//! `serve`, over HTTP. Its page is tested in a browser, by web/tests.

use std::{
    collections::HashSet,
    fs,
    io::{self, BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpStream},
    process::{Child, Stdio},
    time::Duration,
};

use serde_json::{Value, json};

use crate::common::Desk;

/// Far longer than any answer takes, so that a fault fails a test and does not hang it.
const PATIENCE: Duration = Duration::from_secs(60);
/// Many minutes of work, in little memory.
const SLOW: &str = "/api/probe?position=3x5000000";

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(desk: &Desk, args: &str) -> Self {
        let mut command = desk.command(&format!("serve --quiet --port 0 {args}"));
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let port = url.strip_prefix("http://127.0.0.1:").unwrap().strip_suffix('/').unwrap();
        Self { process, address: format!("127.0.0.1:{port}") }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// More headers may follow the name of the `host`.
    fn send(&self, method: &str, path: &str, host: &str) -> TcpStream {
        let mut stream = self.connect();
        write!(stream, "{method} {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream
    }

    /// The status, the headers and the body.
    fn request(&self, method: &str, path: &str, host: &str) -> (u16, String, String) {
        let mut text = String::new();
        self.send(method, path, host).read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), head.to_owned(), body.to_owned())
    }

    #[track_caller]
    fn get(&self, path: &str) -> Value {
        let (status, _, body) = self.request("GET", path, &self.address);
        assert_eq!(status, 200, "{path}: {body}");
        serde_json::from_str(&body).unwrap()
    }

    #[track_caller]
    fn refuses(&self, path: &str, expected: u16, cause: &str) {
        let (status, _, body) = self.request("GET", path, &self.address);
        let error: Value = serde_json::from_str(&body).unwrap();
        assert!(status == expected && error["error"].as_str().unwrap().contains(cause), "{path}: {status} {body}");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Reads no more of a reply than that.
fn status_of(client: &mut TcpStream) -> u16 {
    io::read_to_string(client.take(12)).unwrap()[9..].parse().unwrap()
}

fn take(object: &mut Value, name: &str) -> Value {
    object.as_object_mut().unwrap().remove(name).unwrap_or_default()
}

#[test]
fn a_probe_is_the_commands_with_every_move_judged_best_first() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    for (position, cells) in [
        ("1", 1),
        ("5,4,2", 11),
        ("5,5,3", 13),
        ("4,4,3,3,1", 15),
        ("6x6", 36),
        ("9,4", 13),
        ("[[3,3],[3,1],[2,0]]", 12),
        ("2x2x2x2", 16),
    ] {
        for values in ["outcome", "depth", "grundy"] {
            let mut answer = server.get(&format!("/api/probe?position={position}&values={values}"));
            let moves = take(&mut answer, "moves").as_array().unwrap().clone();
            assert_eq!([answer], &desk.json(&format!("probe {position} --values {values}"))[..]);
            assert_eq!(moves.len(), cells - 1);
            desk.write(
                "results",
                moves.iter().map(|step| format!("{}\n", step["result"])).collect::<String>() + "[1]\n",
            );
            for (step, probed) in moves.iter().zip(desk.json(&format!("probe --file results --values {values}"))) {
                assert!(["outcome", "plies", "grundy"].iter().all(|name| step[name] == probed[name]), "{step}");
            }
            assert!(moves.is_sorted_by_key(|step| {
                let (loses, plies) = (step["outcome"] == "N", step["plies"].as_i64().unwrap_or(0));
                (loses, if loses { -plies } else { plies })
            }));
        }
    }
}

#[test]
fn huge_and_infinite_positions_are_exact_and_list_the_first_moves() {
    let server = Server::start(&Desk::new(), "");
    let answer = server.get("/api/probe?position=1e18,999999999999999901");
    let best = json!({
        "move": [1, 999_999_999_999_999_903u64],
        "result": [999_999_999_999_999_902u64, 999_999_999_999_999_901u64],
        "outcome": "P",
    });
    assert_eq!((&answer["moves"][0], &answer["more_moves"]), (&best, &json!(true)));
    assert_eq!(answer["moves"].as_array().unwrap().len(), 2500);
    let best = json!({"move": [1, 3], "result": "cols:inf,inf", "outcome": "P"});
    assert_eq!(server.get("/api/probe?position=infx3")["moves"][0], best);
    assert_eq!(server.get("/api/position?position=(%CF%89,+5%5E2)"), json!({"position": ["inf", 5, 5]}));
}

#[test]
fn the_table_that_covers_a_position_answers() {
    let desk = Desk::new();
    let tables = ["5x9", "4x6 --values depth", "3x200", "4x12 --engine tails", "3x3x4"].map(|job| {
        let name = format!("{}.chomp", job.split(' ').next().unwrap());
        desk.text(&format!("generate {job} -o {name}"));
        name
    });
    let server = Server::start(&desk, &tables.join(" "));
    for (query, table) in [
        ("5,4,2", json!("4x6")),
        ("9x5", json!("5x9")),
        ("inf,1e17,150", json!("3x200")),
        ("inf,1e17,9,9", json!("4x12")),
        ("4x2x3", json!("3x3x4")),
        ("2x2x5", json!(null)),
        ("6x7", json!(null)),
        ("5,4,2&values=grundy", json!(null)),
    ] {
        assert_eq!(server.get(&format!("/api/probe?position={query}"))["table"], table, "{query}");
    }
    assert_eq!(server.get("/api/tables"), json!(tables.map(|name| desk.json(&format!("info {name}")).remove(0))));
    for board in ["5x9", "10x8", "3x200", "40x3", "3x4", "200x3", "3x3x4", "2x3x3", "4x2x2", "3x4x3"] {
        assert_eq!(server.get(&format!("/api/openings?board={board}")), json!(desk.json(&format!("openings {board}"))));
    }
    for board in ["3x200", "4x12", "4x7", "5x4", "5x3"] {
        assert_eq!(server.get(&format!("/api/periods?board={board}")), json!(desk.json(&format!("periods {board}"))));
    }
    assert_eq!(server.get("/api/periods?board=3x500&min_period=2"), json!(desk.json("periods 3x500 --min-period 2")));
    let sheet = json!({"r": 3, "first_p": 6, "period": 0, "q": 5, "offsets": [], "values": [6, 7]});
    assert_eq!(server.get("/api/sheet?r=3"), sheet);
}

#[test]
fn bad_requests_and_those_past_a_limit_are_refused() {
    let desk = Desk::new();
    desk.text("generate 4x7");
    let server = Server::start(&desk, "4x7.chomp --time 0.5 --memory 256MiB");
    for (path, status, cause) in [
        ("/api/probe", 400, "missing field `position`"),
        ("/api/probe?position=3,5", 400, "rows grow"),
        ("/api/probe?position=%ff%00", 400, "cannot read"),
        ("/api/probe?position=3&values=all", 400, "outcome, depth or grundy"),
        ("/api/openings?board=4x7.chomp", 400, "4x7.chomp"),
        ("/api/sheet?r=-1", 400, "whole number"),
        ("/api/probe?position=inf,inf,2%5E15", 422, "cannot be solved"),
        ("/api/probe?position=inf,inf,inf,9&values=grundy", 422, "open problem"),
        ("/api/probe?position=infxinf", 422, "infinite both down and across"),
        ("/api/probe?position=1%5E10001", 422, "limit of 10000"),
        ("/api/openings?board=1x1000000000", 422, "limit of 300000"),
        ("/api/openings?board=30x30", 422, "may have 192.0 MiB"),
        ("/api/probe?position=5x5x6&values=depth", 422, "start the server with more --memory"),
        ("/api/probe?position=inf&skip=1000001", 422, "skips at most"),
        ("/api/sheet?r=4000001", 422, "limit of a sheet"),
        (SLOW, 422, "limit of 0.5 s"),
        ("/4x7.chomp", 404, "no such route"),
        ("/../4x7.chomp", 404, "no such route"),
    ] {
        server.refuses(path, status, cause);
    }
    assert_eq!(server.request("POST", "/api/tables", "localhost").0, 405);
    assert_eq!(server.request("GET", "/api/tables", "foreign.example").0, 403);
    let (status, head, page) = server.request("GET", "/?position=%3Cscript%3E", "localhost:9000");
    assert!(status == 200 && head.contains("content-security-policy: default-src 'none'") && page.contains("<title>"));
}

#[test]
fn a_long_list_of_moves_comes_in_parts() {
    let server = Server::start(&Desk::new(), "");
    let first = server.get("/api/probe?position=3x1000");
    let rest = server.get("/api/probe?position=3x1000&skip=2500");
    assert!(first["more_moves"] == true && rest["more_moves"].is_null());
    let moves = [&first, &rest].into_iter().flat_map(|part| part["moves"].as_array().unwrap());
    let cells: Vec<String> = moves.map(|step| step["move"].to_string()).collect();
    assert_eq!(cells.len(), 2999);
    assert_eq!(HashSet::<&String>::from_iter(&cells).len(), 2999);
}

#[test]
fn a_table_gives_the_openings_of_its_turned_board() {
    let desk = Desk::new();
    for (table, boards) in [("8x40", ["40x8", "39x8"]), ("3x3x12", ["12x3x3", "3x11x2"])] {
        desk.text(&format!("generate {table}"));
        let server = Server::start(&desk, &format!("{table}.chomp --time 600"));
        for board in boards {
            let openings = desk.json(&format!("openings {board}"));
            assert_eq!(server.get(&format!("/api/openings?board={board}")), json!(openings));
        }
        // A server that solved them on the spot would not notice.
        desk.write(&format!("{table}.chomp"), "");
        server.refuses(&format!("/api/openings?board={}", boards[1]), 500, table);
    }
}

#[test]
fn other_sites_may_link_to_the_page_and_not_use_the_api() {
    let server = Server::start(&Desk::new(), "");
    let status = |path, site| server.request("GET", path, &format!("localhost\r\nSec-Fetch-Site: {site}")).0;
    assert_eq!(status("/api/probe?position=5,4,2", "cross-site"), 403);
    assert_eq!(status("/api/tables", "cross-site"), 403);
    assert_eq!(status("/?position=5,4,2", "cross-site"), 200);
    assert_eq!(status("/api/tables", "same-origin"), 200);
    assert_eq!(status("/api/tables", "none"), 200);
}

#[test]
fn the_names_of_a_proxy_can_be_allowed() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--allow-host hub.example --allow-host https://192.0.2.7:8000/user/ada/");
    for (host, status) in [("Hub.Example:443", 200), ("192.0.2.7", 200), ("localhost", 200), ("a.hub.example", 403)] {
        assert_eq!(server.request("GET", "/api/tables", host).0, status, "{host}");
    }
    desk.fails("serve --port 0 --allow-host *.example", 2, "write one name");
}

#[test]
fn a_client_that_half_closes_gets_its_whole_reply() {
    let server = Server::start(&Desk::new(), "--time 600");
    for path in ["/api/probe?position=5,4,2", "/api/periods?board=3x30000"] {
        let mut client = server.connect();
        write!(client, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        client.shutdown(Shutdown::Write).unwrap();
        let reply = io::read_to_string(client).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        assert!(head.starts_with("HTTP/1.1 200 OK\r\n"), "{head}");
        assert_eq!(serde_json::from_str::<Value>(body).unwrap(), server.get(path));
    }
}

#[test]
fn a_connection_takes_many_requests_and_none_past_the_limits() {
    let server = Server::start(&Desk::new(), "");
    let mut client = server.connect();
    let mut replies = BufReader::new(client.try_clone().unwrap());
    let padding = "x".repeat(40_000);
    for _ in 0..3 {
        write!(client, "GET /api/tables HTTP/1.1\r\nHost: localhost\r\nPadding: {padding}\r\n\r\n").unwrap();
        let mut reply = Vec::new();
        replies.read_until(b']', &mut reply).unwrap();
        assert!(reply.starts_with(b"HTTP/1.1 200 ") && reply.ends_with(b"[]"));
    }
    write!(client, "GET /?{}", "x".repeat(64 << 10)).unwrap();
    assert_eq!(status_of(&mut client), 431);
    assert_eq!(server.request("GET", "/api/tables", "localhost\r\nContent-Length: 1000000").0, 413);
}

#[test]
fn replies_that_are_not_taken_count_against_the_memory() {
    const LONG: &str = "/api/periods?board=3x130000";
    let desk = Desk::new();
    desk.text("generate 3x130000");
    let server = Server::start(&desk, "3x130000.chomp --memory 64MiB --time 600");
    let mut stalled = server.send("GET", LONG, "localhost");
    assert_eq!(status_of(&mut stalled), 200);
    server.refuses(LONG, 422, "16.0 MiB, with those that other clients have not yet taken");
    assert_eq!(server.get("/api/probe?position=5,5,3")["outcome"], "P");
    io::copy(&mut stalled, &mut io::sink()).unwrap();
    assert_eq!(server.request("GET", LONG, "localhost").0, 200);
    Server::start(&desk, "3x130000.chomp --memory 16MiB --time 600").refuses(LONG, 422, "4.0 MiB; more --memory");
}

#[cfg(target_os = "linux")]
#[test]
fn slow_work_holds_up_no_small_request_and_stops_when_its_client_leaves() {
    let desk = Desk::new();
    desk.text("generate 4x7");
    let server = Server::start(&desk, "4x7.chomp --time 86400 --threads 1");
    // Linux marks a thread that computes, or waits for a core, with R.
    let is_working = || {
        std::thread::sleep(Duration::from_millis(10));
        let threads = fs::read_dir(format!("/proc/{}/task", server.process.id())).unwrap().flatten();
        threads.flat_map(|thread| fs::read_to_string(thread.path().join("stat"))).any(|stat| stat.contains(") R "))
    };
    let await_work = |wanted: bool| {
        let began = std::time::Instant::now();
        while !(0..20).all(|_| is_working() == wanted) {
            assert!(began.elapsed() < PATIENCE);
        }
    };
    let client = server.send("GET", SLOW, "localhost");
    await_work(true);
    assert_eq!(server.get("/api/probe?position=5,5,3")["table"], "4x7");
    assert_eq!(server.get("/api/probe?position=100,99")["outcome"], "P");
    server.refuses("/api/openings?board=30x30", 422, "of memory");
    drop(client);
    await_work(false);
}

#[test]
fn a_damaged_table_fails_its_requests_alone() {
    let desk = Desk::new();
    desk.text("generate 5x9");
    desk.text("generate 3x200");
    let mut bytes = desk.read("5x9.chomp");
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    desk.write("5x9.chomp", bytes);
    let server = Server::start(&desk, "5x9.chomp 3x200.chomp");
    server.refuses("/api/probe?position=5x8", 500, "5x9.chomp is damaged");
    let tables = server.get("/api/tables");
    assert!(tables[0]["error"].is_string() && tables[1]["rows"] == 3);
    assert_eq!(server.get("/api/probe?position=3x100")["table"], "3x200");
    fs::File::options().write(true).open(desk.path("3x200.chomp")).unwrap().set_len(10).unwrap();
    server.refuses("/api/probe?position=3x100", 500, "has changed");
    assert_eq!(server.get("/api/probe?position=6x7")["outcome"], "N");
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let port = server.address.split_once(':').unwrap().1;
    desk.fails(&format!("serve --port {port}"), 1, &format!("port {port} of 127.0.0.1 is in use"));
    desk.fails("serve --port 0 missing.chomp", 1, "missing.chomp");
    desk.fails("serve --port 0 --time 0", 2, "number of seconds");
}
