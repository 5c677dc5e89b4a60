use super::{channels::on_threads, *};
use crate::run::{Run, Settings};

fn share(settings: Settings) -> impl Fn(usize, usize) -> Result<Member> {
    move |on_cores, on_machine| settings.divided(on_cores, on_machine)
}

fn join(transport: Box<dyn Transport>) -> Team {
    Team::join(transport, "a test", &share(Settings::new())).unwrap()
}

#[test]
fn other_versions_arguments_or_bad_settings_are_refused_by_every_process() {
    let refusals = |odd: [&'static str; 2], threads: usize| {
        on_threads(3, |transport| {
            let (identity, threads) = if transport.me() == 2 { (odd, threads) } else { (["1.0", "9x9"], 1) };
            let error = Team::join_as(transport, identity, &share(Settings::new().threads(threads))).err().unwrap();
            assert_eq!(error.kind(), ErrorKind::Input);
            error.to_string()
        })
    };
    let expected = "the processes have different versions: process 0 has `1.0`, and process 2 has `1.1`";
    assert_eq!(refusals(["1.1", "9x9"], 1), [expected; 3]);
    assert!(refusals(["1.0", "9x8"], 1).iter().all(|error| error.contains("different arguments")));
    let first = &refusals(["1.0", "9x9"], 0)[0];
    assert!(first.starts_with("process 2, on ") && first.contains("threads must be"), "{first}");
}

#[test]
fn the_processes_of_a_machine_divide_what_they_were_not_given() {
    let members = &on_threads(4, |transport| {
        let settings = if transport.me() == 1 { Settings::new().threads(7).memory(1 << 20) } else { Settings::new() };
        Team::join(transport, "", &share(settings)).unwrap().members
    })[0];
    let alone = Run::new(&Settings::new()).unwrap();
    assert_eq!((members[1].threads, members[1].memory), (7, 1 << 20));
    assert_eq!(members[0].threads, (alone.threads() / 4).max(1));
    assert!(members[0].memory < alone.memory() / 2);
}

#[test]
fn messages_of_any_length_come_whole_and_in_order() {
    let lengths = [0, 1, link::PACKET_BYTES, link::PACKET_BYTES + 1, 5, link::ROUND_PACKETS * link::PACKET_BYTES + 9];
    let message =
        |from: usize, to: usize, length| Vec::from_iter((0..length).map(|at| (at % 241 + 3 * from + to) as u8));
    on_threads(3, |transport| {
        let mut link = Link::new(transport);
        let me = link.me();
        for length in lengths {
            let given = link.swap(Vec::from_iter((0..3).map(|to| Message(message(me, to, length))))).unwrap();
            assert!(given == Vec::from_iter((0..3).map(|from| message(from, me, length))));
        }
        assert_eq!(link.gather(vec![link.me() as u8]), [[0], [1], [2]]);
    });
}

#[test]
fn the_first_hears_the_error_that_came_first_and_the_next_job_starts_clean() {
    let part = |order: &Order, link: &mut Link| {
        let order = order.shape.as_bytes();
        if order == b"fail" && link.me() == 2 {
            return Err(Error::limit("no room"));
        }
        let given = link.swap(Vec::from_iter((0..3).map(|_| Message(order.to_vec()))))?;
        assert_eq!(given, [b"again"; 3]);
        Ok(())
    };
    on_threads(3, |transport| {
        let team = join(transport);
        if team.me > 0 {
            return team.follow(part);
        }
        let lead = |text: &str| {
            let order = Order { shape: text.to_owned(), is_for_openings: false };
            team.lead(&order, |link| part(&order, link))
        };
        let error = lead("fail").unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().ends_with(": no room"), "{error}");
        lead("again").unwrap();
        assert!(team.has_others());
        team.dismiss();
        assert!(!team.has_others());
    });
}
