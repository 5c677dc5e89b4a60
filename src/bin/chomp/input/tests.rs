use std::io;

use super::*;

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
        ("    p  q  r\n17  5  5  3\n23  4  2  0\n", "2-4"),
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
        ("p;q\n1,200;5\n2;1", 2, "not one length"),
        ("p,q\n9,5,3\n2,1", 2, "the header has 2"),
        ("p,q,note\n5,3,\"open\n2,1,", 2, "unclosed"),
        ("p,q,note\n5,3,\"open\n2,1,\"shut\"", 2, "unclosed"),
        ("id,p,q\n#1,3,5\n#2,2,1", 2, "rows grow"),
        ("#DIV/0!,5,3\n2,1", 1, "not a number"),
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
    for text in ["0,0,0,0\n1,1,0,0\n\n2,1,1,0", "1\t5\t3\n2\t1\t1\n3\t2\t1"] {
        assert!(read(text, None).unwrap_err().to_string().contains("counts the lines"), "{text}");
    }
    assert_reads_the_two("n 0 1 2 weight\n7 5 5 3 1\n8 4 2 0 1\n", Some("2-4"));
    assert_reads_the_two("#1,5,5,3\n#2,4,2,0\n", Some("2-4"));
}

#[test]
fn a_file_of_something_else_is_refused() {
    assert!(read("PK\x03\x04\x14\0\0\0", None).unwrap_err().to_string().contains("not text"));
    assert!(read("Dear reader\nof letters\n", None).unwrap_err().to_string().contains("no position"));
    assert!(read("[\n  [\n    5,\n    3\n  ]\n]\n", None).unwrap_err().to_string().contains("JSON Lines"));
    assert!(read("# nothing yet\n", None).unwrap().is_empty());
}
