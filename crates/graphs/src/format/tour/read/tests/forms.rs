//! Random tours, whole and broken, in the forms that programs print.

use proptest::prelude::*;

use super::{Board, Notation, Square, SquarePath, find_tour, read_all, text_of, tour};

fn tours() -> impl Strategy<Value = SquarePath> {
    let tour = |(width, height, seed)| find_tour(Board::rectangle(width, height).unwrap(), seed);
    (5..=12u32, 5..=12u32, any::<u64>()).prop_filter_map("no tour", tour)
}

/// The tour with two neighbours in its order changed over, which puts both on the wrong colour.
fn broken(tour: &SquarePath, choice: prop::sample::Index) -> SquarePath {
    let mut indices = tour.indices().to_vec();
    let position = 1 + choice.index(indices.len() - 3);
    indices.swap(position, position + 1);
    SquarePath::from_indices(tour.frame(), indices)
}

fn joined<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Numbers in lines of this length.
fn wrapped(numbers: &[u32], length: usize) -> String {
    joined(numbers.chunks(length).map(|line| joined(line, " ")), "\n")
}

/// The grid, with each row written from its rank and its numbers.
fn rows(path: &SquarePath, spell: impl Fn(usize, &[u32]) -> String) -> String {
    let numbers = path.numbering();
    let rows = numbers.chunks(path.frame().width() as usize).enumerate().rev();
    rows.map(|(y, row)| spell(y + 1, row) + "\n").collect()
}

fn grid(path: &SquarePath) -> String {
    text_of(path, Notation::Grid)
}

/// The squares in chess notation.
fn names(path: &SquarePath) -> Vec<String> {
    text_of(path, Notation::Moves).lines().map(Into::into).collect()
}

/// The indices of the squares, counted from 1.
fn from_one(path: &SquarePath) -> Vec<u32> {
    path.indices().iter().map(|index| index + 1).collect()
}

/// A path's grid with labels, rules and notes, as programs print it.
fn grid_forms(path: &SquarePath) -> Vec<String> {
    let width = path.frame().width() as usize;
    let columns = joined(1..=width, " ");
    let files = joined(('a'..='z').take(width), "|");
    let both = rows(path, |y, row| format!("{y} | {} | {y}", joined(row, " ")));
    let markdown = rows(path, |y, row| format!("|**{y}**|{}|", joined(row, "|")));
    let boxed = |_, row: &[u32]| format!("|{}|\n+{}", joined(row, "|"), "-+".repeat(width));
    let empty = rows(path, |_, _| "0 ".repeat(width));
    vec![
        grid(path),
        format!("{columns}\n{both}{columns}"),
        format!("{files}\n{both}{files}"),
        rows(path, |y, row| format!("{} {}", joined(row, " "), y - 1)),
        rows(path, |y, row| format!("{} {}", char::from(b'@' + y as u8), joined(row, " "))),
        format!("| |{files}|\n|{}\n{markdown}", ":-:|".repeat(width + 1)),
        format!("| |{}|\n|{}\n{markdown}", columns.replace(' ', "|"), " - |".repeat(width + 1)),
        rows(path, boxed),
        rows(path, |y, row| format!("{y} || {}", joined(row, " | "))),
        format!("Size: {width}\nFirst square: (0, 0)\n{}Took 3 ms", grid(path)),
        format!("{empty}\n{}", grid(path)),
        format!("Before:\n{}After:\n{}", empty.replace('0', "-1"), grid(path)),
        grid(path).replace('\n', " "),
    ]
}

/// A path as lists of indices, moves and coordinates.
fn list_forms(path: &SquarePath) -> Vec<String> {
    let names = names(path);
    let count = path.len();
    let moves =
        (1..).zip(names.windows(2)).map(|(step, pair)| format!("{step}. N{}", pair.join("-N")));
    let arrivals = (1..).zip(&names[1..]).map(|(step, name)| format!("{step}. N{name} --"));
    let pairs = path.squares().map(|Square { x, y, .. }| format!("({} . {})", x - 1, y - 1));
    vec![
        format!("{:?}", path.indices()),
        joined(from_one(path), "\n"),
        joined(from_one(path), " -> "),
        wrapped(path.indices(), 13),
        format!(
            "NAME: t\nDIMENSION : {count}\nTOUR_SECTION\n{}\n-1\nEOF",
            joined(from_one(path), "\n")
        ),
        format!("TOUR_SECTION :\n{} -1\n-1", wrapped(&from_one(path), 10)),
        joined(moves, " "),
        format!("[Event \"?\"]\n[FEN \"8/8/N7 w - - 0 1\"]\n\n{} *", joined(arrivals, " ")),
        format!("({})", joined(pairs, " ")),
        joined((1..).zip(path.squares()).map(|(step, square)| format!("{square},{step}")), "\n"),
    ]
}

/// Two paths in one text.
fn several_forms(first: &SquarePath, second: &SquarePath) -> Vec<String> {
    let one = grid(first);
    let two = grid(second);
    let beside = one.lines().zip(two.lines()).map(|(left, right)| format!("|{left}|  |{right}|"));
    let nested = |path| format!("[{}]", rows(path, |_, row| format!("{row:?},")));
    let nodes = |path| joined(from_one(path), " ");
    vec![
        format!("{one}\n{two}"),
        format!("{one}{two}"),
        format!("Tour 1:\n{one}Tour 2:\n{two}Found 2 tours"),
        format!("# first\n{one}# second\n{two}"),
        format!("{one}-----\n{two}"),
        joined(beside, "\n"),
        format!("[{}, {}]", nested(first), nested(second)),
        format!("{:?}\n{:?}", first.indices(), second.indices()),
        format!("{}\n{}", names(first).join(" "), names(second).join(" ")),
        format!("{}\n\n{}", names(first).join("\n"), names(second).join("\n")),
        format!("TOUR_SECTION\n{} -1\n{} -1 -1", nodes(first), nodes(second)),
    ]
}

/// A tour in forms that are not read, each of which could pass for a broken one.
fn doubtful_forms(tour: &SquarePath) -> Vec<String> {
    let width = tour.frame().width() as usize;
    let height = tour.frame().height();
    let pairs = joined(tour.squares(), "\n");
    let mut successors = vec![tour.indices()[0]; tour.len()];
    for step in tour.indices().windows(2) {
        successors[step[0] as usize] = step[1];
    }
    let border = "-1 ".repeat(width + 2);
    let table = text_of(tour, Notation::Csv);
    let padded = tour.squares().map(|Square { x, y, .. }| Square::new(x + 2, y + 2));
    let edges = tour.indices().windows(2).map(|step| joined(step, " "));
    vec![
        rows(tour, |_, row| format!("{} {}", joined(row, " "), 200 + row.iter().sum::<u32>())),
        rows(tour, |y, row| format!("{} {}", 10 * y, joined(row, " "))),
        rows(tour, |_, row| joined(row.iter().map(|number| number + 1), " ")),
        format!("{border}\n{}{border}", rows(tour, |_, row| format!("-1 {} -1", joined(row, " ")))),
        wrapped(tour.indices(), width),
        wrapped(&successors, width),
        format!("{width} {height}\n{pairs}"),
        format!("Start: (1,1)\n{pairs}"),
        format!("Start: a1\n{}", names(tour)[1..].join(" ")),
        joined(names(tour)[1..].iter().map(|name| format!("N{name}")), " "),
        format!("{pairs}\n{pairs}"),
        format!("{table}{}", table.split_once('\n').unwrap().1),
        table
            .lines()
            .map(|line| line.replacen(',', "0,", 1).replace("step0", "step") + "\n")
            .collect(),
        format!("{}\n{}", tour.len(), joined(from_one(tour), " ")),
        joined(padded, " "),
        joined(edges, "\n"),
        joined(
            tour.indices().iter().enumerate().map(|(step, index)| format!("{step} {index}")),
            "\n",
        ),
        joined(
            tour.frame()
                .squares()
                .zip(tour.numbering())
                .map(|(square, step)| format!("{square},{step}")),
            "\n",
        ),
    ]
}

/// The paths in a text, which must be read, with no fault in their numbers.
fn paths(text: &str, board: Option<Board>) -> Vec<SquarePath> {
    let all = read_all(text, board).unwrap_or_else(|error| panic!("{text}\n{error}"));
    assert!(all.iter().all(|written| written.misnumbered.is_none()), "{text}");
    all.into_iter().map(|written| written.path).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn a_path_reads_back_from_every_form_whether_or_not_it_is_a_tour(
        tour in tours(),
        choice: prop::sample::Index,
        named: bool,
    ) {
        let board = named.then(|| tour.frame());
        let wrong = broken(&tour, choice);
        prop_assert!(tour::check(&wrong).is_err());
        for path in [tour, wrong] {
            for text in grid_forms(&path).into_iter().chain(list_forms(&path)) {
                prop_assert_eq!(paths(&text, board), std::slice::from_ref(&path), "{}", text);
            }
        }
    }

    #[test]
    fn each_of_several_paths_reads_back(
        tour in tours(),
        seed: u64,
        choice: prop::sample::Index,
        named: bool,
    ) {
        let other = find_tour(tour.frame(), seed).unwrap();
        let wrong = broken(&other, choice);
        for pair in [[tour.clone(), other], [tour.clone(), wrong.clone()], [wrong, tour.clone()]] {
            for text in several_forms(&pair[0], &pair[1]) {
                prop_assert_eq!(paths(&text, named.then(|| tour.frame())), &pair[..], "{}", text);
            }
        }
    }

    #[test]
    fn a_tour_in_a_form_that_is_not_read_is_refused_with_a_fix(tour in tours()) {
        for text in doubtful_forms(&tour) {
            let outcome = read_all(&text, None).map_err(|error| error.to_string());
            let has_fix = outcome.as_ref().is_err_and(|error| error.contains("fix: "));
            prop_assert!(has_fix, "{text}\n{outcome:?}");
        }
    }

    #[test]
    fn a_box_without_its_layers_marked_is_refused(board in "[4-6]x[3-6]x[246]", seed: u64) {
        let board: Board = board.parse().unwrap();
        let tour = find_tour(board, seed).unwrap();
        let text = grid(&tour);
        let rows = text.lines().filter(|line| !line.is_empty() && !line.starts_with('z'));
        let text = joined(rows, "\n");
        prop_assert!(read_all(&text, None).is_err(), "{text}");
        prop_assert_eq!(paths(&text, Some(board)), [tour]);
    }

    #[test]
    fn a_grid_with_one_wrong_number_is_surely_no_tour(
        tour in tours(),
        choice: prop::sample::Index,
        number in 1..200u32,
    ) {
        let mut numbers = tour.numbering();
        let old = std::mem::replace(choice.get_mut(&mut numbers), number);
        prop_assume!(old != number && old != 1);
        let all = read_all(&wrapped(&numbers, tour.frame().width() as usize), None).unwrap();
        prop_assert_eq!(all.len(), 1);
        prop_assert!(all[0].misnumbered.is_some());
    }
}
