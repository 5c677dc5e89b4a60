use std::io;

use chomp_tablebase::Position;

use super::{cells::MOST_CELLS, *};

struct Silent;

impl Observer for Silent {}

/// Each entry as `line:rows` or `line:error`.
fn read(bytes: impl Into<Vec<u8>>, columns: Option<&str>) -> Result<Vec<String>> {
    let columns = columns.map(str::parse).transpose()?;
    let mut file =
        PositionFile::new(Box::new(io::Cursor::new(bytes.into())), Path::new("f"), columns, Arc::new(Silent))?;
    let show =
        |it: Entry| format!("{}:{}", it.line, it.position.map_or_else(|error| error.to_string(), |it| it.to_string()));
    std::iter::from_fn(|| file.next_entry().transpose()).map(|entry| entry.map(show)).collect()
}

#[track_caller]
fn assert_reads_the_two(bytes: impl Into<Vec<u8>>, columns: Option<&str>) {
    let bytes = bytes.into();
    let entries = read(bytes.clone(), columns).unwrap_or_else(|error| vec![format!(":{error}")]);
    let rows: Vec<&str> = entries.iter().map(|entry| entry.split_once(':').unwrap().1).collect();
    assert_eq!(rows, ["5,5,3", "4,2"], "{}", String::from_utf8_lossy(&bytes));
}

#[test]
fn files_as_people_save_them_read_alike() {
    for text in [
        "5,5,3\n4,2",
        "(5^2, 3)  # known\n\n# next\ncols:2,2,1,1\n",
        "5,5,3\r4,2,\r",
        "5\t5\t3\n4\t2\t\n",
        "5 5 3\n\t4,2\n",
        "\"5\",\"5\",\"3\"\n\"4\",\"2\",\"\"\n",
        "\"5,5,3\"\n\"(4, 2)\",,\n",
        "5,0;5,0;3,0\n4,0;2,0;\n",
        "\u{feff}p,q,r\r\n5,5,3\r\n4,2,0\r\n",
        "sep=;\nSurvey of 3 rows;;\n;;\nRow 1;Row 2;Row 3\n5;5;3\n4;2;\n",
        "2026 survey\n-----\n5,5,3\n4,2\n",
        "Positions, by hand\n5,5,3\n4,2\n",
        "Position list\n5 5 3\n4 2\n",
        ",row1,row2,row3\n0,5.0,5.0,3.0\n1,4.0,2.0,\n",
        ",0,1,2\n0,5,5,3\n1,4,2,0\n",
        "0,1,2\n5,5,3\n4,2,0\n",
        "Unnamed: 0,a,b,c\n9,5,5,3\n8,4,2,0\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",5,5,3\n\"2\",4,2,NA\n",
        "r,q,p,score\n3,5,5,1\n0,2,4,1\n",
        "#,p,q,r\n7,5,5,3\n8,4,2,0\n",
        "# id p q r\n7 5 5 3\n8 4 2 0\n",
        "# id p q r s\n7 5 5 3\n8 4 2\n",
        "# p q r\n5,5,3\n4,2\n",
        "p,q,r\n5,5,3\np,q,r\n(4,2)\n",
        "id position\n7 5,5,3\n8 4,2\n",
        "position\n5,5,3\n4,2\n",
        "name,position\nknown,\"5,5,3\"\nnew,4 2\n",
        "p,q,r,note\n5,5,3,\"two\nlines\"\n4,2,0,#1\n",
        "id,p,q,r\n#1,5,5,3\n# checked, by hand\n#2,4,2,0\n",
        "#id;position\n%a;5,5,3\n//b;4,2\n",
        "id p q r\n#1 5 5 3\n# 1 more\n#2 4 2 0\n",
        "p,q,r\n#9,9,9\n5,5,3\n4,2 # was 4,1\n",
        "p,q,r,note\n5,5,3,\"seen twice:\n7,4,3,and more\"\n4,2,0,\n",
        "id,p,q,r,note\n#1,5,5,3,\"a \"\"b\"\"\n\n# c\n7,7,4,3\"\n#2,4,2,0,\"# d\"\n",
        "p,q,r,\"long\nnote\"\n5,5,3,6\" bar\n4,2,0,7\"\n",
        "5,5,3 # an \"open quote\n4,2 # shut\"\n",
        "# id;0;1;2\n0;5;5;3\n# id;0;1;2\n1;4;2;0\n",
        "5|5|3\n| 4 | 2 |\n",
        "5,5,3\tP\n4,2\tN\t(1,4) -> 3,2\n",
        "```csv\n5,5,3\n4,2\n```\n",
        "{\"position\":[\"5\",\"5\",\"3\"]}\n{\"position\":[4.0,2.0,null]}\n",
        "| p | q | r |\n|---|---|---|\n| 5 | 5 | 3 |\n| 4 | 2 | |\n",
        "(np.int64(5), np.int64(5), np.int64(3))\nPartition([4, 2])\n",
        "\"p\" \"q\" \"r\"\n\"1\" 5 5 3\n\"2\" 4 2 NA\n",
        "\"V1\"\t\"V2\"\t\"V3\"\n\"7\"\t5\t5\t3\n\"9\"\t4\t2\t0\n",
        "\"position\"\n\"7\" \"5,5,3\"\n\"9\" \"4,2\"\n",
        "row1,row2,row3\n5,5,3\nrow1,row2,grundy\n4,2,1\n",
        "5,5,3\nid;position\n7;4,2\n",
        "id,p,q,r\n7,5,5,3\n# p q r\n8,4,2,0\n",
        "id,p,q,r\n7,5,5,3\n{\"position\":[4,2]}\n",
        "# id p q r score\n7 5 5 3 1\n8 4 2 0 1\n",
        "Rows r1 r2 r3\n5 5 3\n4 2\n",
        "id,p,q,r\n1,５,５,３\n2,４,２,\n",
        "Position,,\n5,5,3\n4,2,NA\n",
        "{\"position\":[5,5,3],\"outcome\":\"P\"}\n[4,2]\n",
    ] {
        assert_reads_the_two(text, None);
    }
}

#[test]
fn utf16_and_latin1_are_decoded() {
    for text in ["\u{feff}p\tq\tr\r\n5\t5\t3\r\n4\t2\t0\r\n", "5,5,3\n4,2\n"] {
        assert_reads_the_two(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), None);
        assert_reads_the_two(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), None);
    }
    assert_eq!(read(*b"2 \xd7 3\n", None).unwrap(), ["1:3,3"]);
}

#[test]
fn doubtful_columns_are_refused_until_chosen() {
    for (text, columns) in [
        ("size,long,mid,short\n13,5,5,3\n6,4,2,0\n", "long,MID,short"),
        ("size,long,mid,short\n13,5,5,3\n6,4,2,0\n", "2-4"),
        ("0,5,5,3\n1,4,2,0\n", "2,3,4"),
        ("a,b,c,weight\n5,5,3,1\n4,2,0,0\n", "a,b,c"),
        ("row1,row2,row4\n5,5,3\n4,2,0\n", "1..3"),
        ("p,q,r,row1\n5,5,3,1\n4,2,0,1\n", "p,q,r"),
        ("size long mid short\n13 5 5 3\n6 4 2 0\n", "2-4"),
        ("who;what\nme;5,5,3\nyou;4,2\n", "2"),
    ] {
        let error = read(text, None).unwrap_err().to_string();
        assert!(error.contains("ambiguous") && error.contains("--columns"), "{text}: {error}");
        assert_reads_the_two(text, Some(columns));
    }
    assert!(read("long mid short\n7 4 x\n7 5 4\n", None).unwrap_err().to_string().contains("ambiguous"));
    for columns in ["x,y", "2-5", "0", "1,1", "p,,q"] {
        assert!(read("5,5,3\n", Some(columns)).is_err(), "{columns}");
    }
}

#[test]
fn each_bad_line_is_named_and_the_rest_are_read() {
    for (text, line, cause) in [
        ("3,5,5\n2,1", 1, "rows grow"),
        ("0\n2,1", 1, "poison"),
        ("5,x,3\n2,1", 1, "not a number"),
        ("\n\n5\t\t3\n2,1", 3, "row 2 is missing"),
        ("p,q,r\n5,,3\n2,1", 2, "row 2 is missing"),
        ("p,q,r\n1,000\n2,1", 2, "thousands"),
        ("p;q\n1,200;5\n2;1", 2, "not a whole number"),
        ("  p  q\n17  5  3\n2 1", 2, "the header has 2"),
        ("p,q\n9,5,3\n2,1", 2, "the header has 2"),
        ("p,q,note\n5,3,\"open\n2,1,", 2, "unclosed"),
        ("p,q,note\n5,3,\"open\n2,1,\"shut\"", 2, "unclosed"),
        ("id,p,q\n#1,3,5\n#2,2,1", 2, "rows grow"),
        ("#DIV/0!,5,3\n2,1", 1, "not a number"),
        ("-\n2,1", 1, "not a number"),
        ("#N/A\n2,1", 1, "not a number"),
        ("#Н/Д\n2,1", 1, "not a number"),
        ("Err:502\n2,1", 1, "prefixes"),
        ("Partition([3,5,5])\n2,1", 1, "rows grow"),
        ("Partition([])\n2,1", 1, "empty"),
        ("\"7\" 5 5 3\n2,1", 1, "name of the line"),
        ("[(5, 3, 2), (4, 2, 2)]\n2,1", 1, "several positions"),
        ("name,position\nmine,unknown\nyours,2 1", 2, "not a number"),
        ("5,5,#N/A\n2,1", 1, "not a number"),
        ("p;q;r\n#WERT!;5;3\n2;1", 2, "not a number"),
        ("p,q,r\n5,5,#REF!\n2,1", 2, "not a number"),
        ("{\"rows\":3}\n2,1", 1, "position"),
    ] {
        let entries = read(text, None).unwrap();
        assert!(entries[0].starts_with(&format!("{line}:")) && entries[0].contains(cause), "{text}: {entries:?}");
        assert_eq!(entries[1..], [format!("{}:2,1", line + 1)]);
    }
}

#[test]
fn a_first_column_is_an_index_only_if_it_counts_on_and_leaves_positions() {
    for (text, rest) in [
        ("0,0,0\n1,0,0\n1,1,0\n1,1,1\n2,0,0", "2:1 3:1,1 4:1,1,1 5:2"),
        ("0,0\n1,0\n2,1\n3,2", "2:1 3:2,1 4:3,2"),
        ("1,5,3\n2,1\n7,7", "2:2,1 3:7,7"),
    ] {
        assert_eq!(read(text, None).unwrap()[1..].join(" "), rest);
    }
    for text in ["0,1,0,0\n\n1,1,1,0", "1\t5\t3\n2\t1\t1\n3\t2\t1"] {
        assert!(read(text, None).unwrap_err().to_string().contains("counts the lines"), "{text}");
    }
    assert_reads_the_two("    p  q  r\n17  5  5  3\n23  4  2  0\n", Some("2-4"));
    assert_reads_the_two("n 0 1 2 weight\n7 5 5 3 1\n8 4 2 0 1\n", Some("2-4"));
    assert_reads_the_two("#1,5,5,3\n#2,4,2,0\n", Some("2-4"));
}

#[test]
fn a_header_that_differs_and_cannot_be_followed_stops_the_file() {
    for (text, columns, cause) in [
        ("p,q,r\n5,5,3\nsize,long,short\n6,4,2\n", None, "line 3: the columns"),
        ("p,q,r\n5,5,3\np,q,grundy\n4,2,1\n", Some("p,q,r"), "line 3: the columns"),
        ("p,q,r\n5,5,3\np,q,grundy\n4,2,1\n", Some("1-3"), "line 3: the columns"),
    ] {
        let error = read(text, columns).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    assert!(read("5,5,3\n0,1\n4,2,1\n", None).unwrap()[1].contains("rows grow"));
}

#[test]
fn a_line_of_too_many_cells_is_a_bad_line() {
    for separator in [",", " ", "\t", "+"] {
        let entries = read(format!("1{separator}").repeat(MOST_CELLS + 1) + "\n2,1", None).unwrap();
        assert_eq!(entries, ["1:it is over the limit of 1048576 cells in a line", "2:2,1"]);
    }
}

/// `rows` in each notation of docs/input.md.
fn notations(rows: &[u64]) -> Vec<String> {
    let list = |numbers: &[u64], form: &str, between: &str| {
        Vec::from_iter(numbers.iter().map(|number| form.replace('@', &number.to_string()))).join(between)
    };
    let runs = |form: &str| {
        let run = |run: &[u64]| form.replace('@', &run[0].to_string()).replace('#', &run.len().to_string());
        Vec::from_iter(rows.chunk_by(|a, b| a == b).map(run)).join(", ")
    };
    let columns = Vec::from_iter((1..=rows[0]).map(|column| rows.iter().filter(|&&row| row >= column).count() as u64));
    let count = |height| columns.iter().filter(|&&column| column == height).count() as u64;
    let counts = Vec::from_iter((1..=rows.len() as u64).rev().map(count));
    let mut forms = Vec::from([",", " ", ";", "+", "\t"].map(|between| list(rows, "@", between)));
    let bracketed = ["(@)", "[@]", "{@}", "Partition([@])", "(@,0,0)", "\"@\"", "{\"position\":[@]}"];
    forms.extend(bracketed.map(|form| form.replace('@', &list(rows, "@", ", "))));
    forms.extend([
        list(rows, "@.0", ","),
        format!("({},)", list(rows, "np.int64(@)", ", ")),
        runs("@^#"),
        format!("({})", runs("@^{#}")),
        format!("[{}]", runs("@$#")),
        format!("{{{}}}", runs("@: #")),
        format!("cols:{}", list(&columns, "@", ",")),
        format!("counts:{}", list(&counts, "@", ",")),
    ]);
    forms.extend(rows.iter().all(|&row| row == rows[0]).then(|| format!("{} × {}", rows.len(), rows[0])));
    forms
}

#[test]
fn positions_in_any_mix_of_notations_give_one_answer_each() {
    let mut random = fastrand::Rng::with_seed(20);
    for _ in 0..1500 {
        let mut text = String::new();
        let mut expected = Vec::new();
        for line in 1..=random.u64(1..6) {
            let mut rows = Vec::from_iter((0..random.usize(1..5)).map(|_| random.u64(1..7)));
            rows.sort_unstable_by(|a, b| b.cmp(a));
            text += &(random.choice(notations(&rows)).unwrap() + "\n");
            expected.push(format!("{line}:{}", Position::new(rows).unwrap()));
        }
        assert_eq!(read(text.as_str(), None).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_file_of_something_else_is_refused() {
    assert!(read("PK\x03\x04\x14\0\0\0", None).unwrap_err().to_string().contains("not text"));
    assert!(read("Dear reader\nof letters\n", None).unwrap_err().to_string().contains("no position"));
    assert!(read("[\n  [\n    5,\n    3\n  ]\n]\n", None).unwrap_err().to_string().contains("JSON Lines"));
    assert!(read("# nothing yet\n", None).unwrap().is_empty());
}
