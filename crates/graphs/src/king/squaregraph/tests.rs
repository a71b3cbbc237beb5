//! Tests of reading, checking and drawing squaregraphs.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::board::Board;

/// The counts of a squaregraph, which must agree with the formulas.
fn census(text: &str) -> KinggraphCensus {
    let squaregraph = text.parse::<Squaregraph>().unwrap();
    let stop = Stop::default();
    let graph = squaregraph.kinggraph(&stop).unwrap();
    let census = KinggraphCensus::of(&squaregraph, &graph, &stop).unwrap();
    assert_eq!(census.disagreements(), [""; 0], "{text}");
    census
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let message = text.parse::<Squaregraph>().unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

/// Faces around the vertex `o`.
fn rosette(faces: usize) -> String {
    (0..faces).map(|face| format!("o s{face} t{face} s{}\n", (face + 1) % faces)).collect()
}

/// A block of faces whose vertices are named by `name`.
fn block(columns: usize, rows: usize, name: impl Fn(usize, usize) -> (usize, usize)) -> String {
    let face = |x, y| {
        let corners = [name(x, y), name(x + 1, y), name(x + 1, y + 1), name(x, y + 1)];
        corners.map(|(x, y)| format!("{x},{y}")).join(" ") + "\n"
    };
    (0..columns * rows).map(|index| face(index % columns, index / columns)).collect()
}

#[test]
fn a_rectangle_of_faces_gives_the_kings_graph() {
    let stop = Stop::default();
    let kinggraph = "####\n####\n".parse::<Squaregraph>().unwrap().kinggraph(&stop);
    assert_eq!(kinggraph, EdgeList::of_king_moves(Board::rectangle(5, 3).unwrap(), &stop));
}

#[test]
fn a_listed_rectangle_is_drawn_as_a_grid() {
    let squaregraph: Squaregraph = block(4, 2, |x, y| (x, y)).parse().unwrap();
    let places: Vec<_> = squaregraph.places().iter().map(|(x, y)| format!("{x},{y}")).collect();
    assert_eq!(places, squaregraph.names());
}

#[test]
fn five_faces_around_a_vertex_make_a_kinggraph() {
    let star = census(&rosette(5));
    assert_eq!(star.vertices, 11);
    assert_eq!(star.interior_vertices, 1);
    assert_eq!(star.edges, 25);
    assert_eq!(star.crossings, 5);
    assert_eq!(star.degrees, [(3, 5), (5, 5), (10, 1)].into());
}

#[test]
fn faces_may_meet_at_a_single_vertex() {
    assert_eq!(census("#.\n.#").vertices, 7);
    assert_eq!(census("o a b c\no d e f\no g h i").vertices, 10);
}

#[test]
fn lists_are_read_however_they_are_punctuated() {
    for text in
        ["a,b,c,d\nb,a,e,f", "# two faces\n[1, 2, 3, 4],\n\n[1, 2, 5, 6]", "a;b;c;d\nd\tc\te\tf"]
    {
        assert_eq!(census(text).edges, 11);
    }
}

#[test]
fn each_fault_is_named_with_its_face_or_vertex() {
    assert_refused("", "no face");
    assert_refused("a b c d\nb a e", "line 2: the face `b a e` needs 4 vertices and has 3");
    assert_refused("a b a d", "the vertex `a` twice");
    assert_refused("a b <c> d", "`<c>` cannot name a vertex");
    assert_refused("a b c d\nd c b a", "(line 2) has the same vertices");
    assert_refused("a b c d\na b e f\na b g h", "`a b g h` (line 3) is the third on the edge");
    assert_refused(&rosette(3), "the interior vertex `o` has only 3 neighbours");
    assert_refused("a b c d\na b c e", "the interior vertex `b` has only 2 neighbours");
    assert_refused(&(rosette(4) + "o x y z"), "faces surround the vertex `o`");
    assert_refused("a b c d\ne f g h", "nothing joins the face `e f g h` (line 2)");
    assert_refused("##\n\n##", "nothing joins");
    assert_refused("##\n#o#", "line 2, column 2");
    assert_refused("####\n#..#\n####", "a hole of 6 sides");
    assert_refused("##.\n#.#\n###", "a hole of 4 sides");
    assert_refused(&block(5, 1, |x, y| if x == 5 { (0, 1 - y) } else { (x, y) }), "a twisted band");
    let torus = block(5, 5, |x, y| (x % 5, y % 5));
    assert_refused(&torus, "a handle");
    let (_, punctured_torus) = torus.split_once('\n').unwrap();
    assert_refused(punctured_torus, "a handle");
}

/// Grows a squaregraph by laying each face on one or two sides of the outline. Each choice says
/// where on the outline, and whether to cover two sides if that leaves a squaregraph.
fn grow(choices: &[(usize, bool)]) -> Vec<[usize; 4]> {
    let mut faces = vec![[0, 1, 2, 3]];
    let mut outline = vec![0, 1, 2, 3];
    let mut degrees = vec![2; 4];
    for &(position, cover_two_sides) in choices {
        let turn = position % outline.len();
        outline.rotate_left(turn);
        let a = outline[0];
        let b = outline[1];
        let c = outline[2];
        let new = degrees.len();
        degrees[a] += 1;
        if cover_two_sides && degrees[b] >= 4 {
            faces.push([a, b, c, new]);
            outline[1] = new;
            degrees[c] += 1;
            degrees.push(2);
        } else {
            faces.push([a, new, new + 1, b]);
            outline.splice(1..1, [new, new + 1]);
            degrees[b] += 1;
            degrees.extend([2, 2]);
        }
    }
    faces
}

/// The faces as text, one on each line.
fn listing(faces: &[[usize; 4]]) -> String {
    faces.iter().map(|[a, b, c, d]| format!("{a} {b} {c} {d}\n")).collect()
}

proptest! {
    #[test]
    fn any_squaregraph_is_drawn_with_one_crossing_a_face(
        choices in vec(any::<(usize, bool)>(), 0..80),
    ) {
        prop_assert_eq!(census(&listing(&grow(&choices))).crossings, choices.len() as u64 + 1);
    }

    #[test]
    fn a_squaregraph_with_a_wrong_name_is_refused_or_still_one(
        choices in vec(any::<(usize, bool)>(), 0..14),
        slips in vec((0..24usize, 0..24usize), 1..4),
    ) {
        let mut faces = grow(&choices);
        for (name, wrong) in slips {
            for vertex in faces.as_flattened_mut() {
                if *vertex == name {
                    *vertex = wrong;
                }
            }
        }
        if listing(&faces).parse::<Squaregraph>().is_ok() {
            prop_assert_eq!(census(&listing(&faces)).crossings, faces.len() as u64);
        }
    }

    #[test]
    fn whatever_parses_is_drawn_with_one_crossing_a_face(
        text in "([##.]{0,5}\n){1,5}|(([a-i][ ,]){4}\n){1,4}|[a-dé#x., \t\n\\[]{0,20}",
    ) {
        if let Ok(squaregraph) = text.parse::<Squaregraph>() {
            prop_assert_eq!(census(&text).crossings, squaregraph.face_count() as u64);
        }
    }
}
