//! The heuristics that have names: the published ones, and those that a program registers.

use std::sync::{Mutex, PoisonError, RwLock};

use knightlab_base::{Error, Result, text};

use super::squirrel_cull::SquirrelCull;
use super::{Heuristic, Strategy};
use crate::walk::Rule;
use crate::walk::rule::{CRITERIA, RegisteredCriterion};

/// A heuristic that every program has.
pub struct BuiltInHeuristic {
    pub name: &'static str,
    /// The heuristic's rule, or a description if it cannot be written as one.
    pub definition: &'static str,
    /// Makes the heuristic, if its definition is only a description.
    make: Option<fn() -> Heuristic>,
}

/// A heuristic that is just a name for a rule.
const fn rule(name: &'static str, definition: &'static str) -> BuiltInHeuristic {
    BuiltInHeuristic { name, definition, make: None }
}

/// The built-in heuristics. Their order gives each its colour in every figure, so a new one goes at
/// the end.
pub const HEURISTICS: [BuiltInHeuristic; 12] = [
    rule("warnsdorff", "degree+random"),
    // Ganzfried's variant, with random ties. Pohl's own rule ends in a fixed order of moves.
    rule("pohl", "degree+lookahead-sum+random"),
    rule("roth", "degree+far-from-centre+random"),
    rule("roth-original", "degree+most((x-ceil(w/2)+0.5)^2+(y-ceil(h/2)+0.5)^2)+order:34567812"),
    BuiltInHeuristic {
        name: SquirrelCull::NAME,
        definition: "degree, then a schedule of orders; from a square board's corners only",
        make: Some(SquirrelCull::heuristic),
    },
    rule("quadrants", "degree+same-quadrant+random"),
    rule("outside-in", "far-from-centre+random"),
    rule("homing", "keep-home+degree+far-from-start+random"),
    rule("random", "random"),
    // The winners of the experiments `tune-roth`, `tune-homing` and `tune-roth-large`.
    rule(
        "roth-tuned",
        "degree+least(if(remaining<18,5.3*lookahead_sum+8.9*lookahead_min+0.13*(dx*last_dx+dy*last_dy),\
         if(remaining<76,-2.99*lookahead_sum+8.4*lookahead_min+0.43*(dx*last_dx+dy*last_dy)\
         +0.8*abs(dx*last_dy-dy*last_dx)+0.26*abs((x-cx)*dy-(y-cy)*dx),0))\
         -hypot(x-cx,y-cy))+random",
    ),
    rule(
        "homing-tuned",
        "keep-home+least(40*degree-sqrt(from_start)+if(remaining<17,\
         -2.3*lookahead_sum+9.4*lookahead_min+0.81*sqrt(from_start)\
         +(from_start==5)*(15+1.8*lookahead_sum)\
         +73*(lookahead_min==1)*(from_start%2==0)*(from_start<=20),\
         50*(from_start==5)+122*(from_start<92)*(degree>1)+if(remaining<68,\
         -2.89*lookahead_sum+4*lookahead_min-2.69*sqrt(from_start)\
         +0.64*(dx*last_dx+dy*last_dy),0)))+random",
    ),
    rule(
        "roth-large",
        "degree+least(if(remaining<18,7.91*lookahead_sum+9.13*lookahead_min+1*(lookahead_min==1)\
         -0.148*(dx*last_dx+dy*last_dy),\
         if(remaining<81,-3.71*lookahead_sum+12.46*lookahead_min+0.534*(dx*last_dx+dy*last_dy)\
         +1.035*abs(dx*last_dy-dy*last_dx)-0.024*abs((x-cx)*dy-(y-cy)*dx),0))\
         -sqrt((x-cx)^2+(y-cy)^2+(remaining>=520)*abs((x-cx)*(y-cy))))+random",
    ),
];

/// The names of [`HEURISTICS`], in the same order.
pub const HEURISTIC_NAMES: [&str; HEURISTICS.len()] = {
    let mut names = [""; HEURISTICS.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = HEURISTICS[index].name;
        index += 1;
    }
    names
};

/// A heuristic that the program has added with [`register_heuristic`].
#[derive(Clone)]
struct RegisteredHeuristic {
    name: String,
    heuristic: Heuristic,
}

static REGISTRY: RwLock<Vec<RegisteredHeuristic>> = RwLock::new(Vec::new());

/// Lets experiment files and commands in this process use `strategy` under `name`. It then gets the
/// same starts, intervals, figures, comparisons, resuming and shards as a built-in heuristic.
/// [`Heuristic::new`] explains the `version`.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// use knightlab::{Goal, Graph, Heuristic, MakePath, Result, Stop, Strategy};
///
/// struct StayPut;
///
/// impl Strategy for StayPut {
///     fn prepare(&self, _: &Graph, _: Goal, _: &Stop) -> Result<MakePath<'_>> {
///         Ok(Box::new(|attempt| Ok(vec![attempt.start()])))
///     }
/// }
///
/// knightlab::register_heuristic("stay-put", 1, StayPut)?;
/// assert_eq!("stay-put".parse::<Heuristic>()?.to_string(), "stay-put@1");
/// # Ok::<(), knightlab::Error>(())
/// ```
///
/// # Errors
/// If the name is taken, or is not made of lower-case letters, digits and hyphens.
pub fn register_heuristic(name: &str, version: u32, strategy: impl Strategy) -> Result<()> {
    let heuristic = Heuristic::new(name, version, strategy)?;
    with_free_name(name, || {
        let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
        registry.push(RegisteredHeuristic { name: name.into(), heuristic });
    })
}

fn registered() -> Vec<RegisteredHeuristic> {
    REGISTRY.read().unwrap_or_else(PoisonError::into_inner).clone()
}

/// The names of the built-in heuristics, and then of the registered ones.
pub(crate) fn all() -> Vec<String> {
    let built_in = HEURISTIC_NAMES.into_iter().map(String::from);
    built_in.chain(registered().into_iter().map(|entry| entry.name)).collect()
}

/// Refuses a name that could not stand in a rule. `what` is "criterion" or "heuristic".
pub(crate) fn require_plain(name: &str, what: &str) -> Result<()> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    if name.is_empty() || !name.chars().all(is_plain) {
        return Err(Error::new(format!("`{}` cannot name a {what}", text::excerpt(name)))
            .fix("use lower-case letters, digits and hyphens"));
    }
    Ok(())
}

/// Calls `register` if the name is free, and fails if a heuristic or a criterion already has it.
pub(crate) fn with_free_name(name: &str, register: impl FnOnce()) -> Result<()> {
    // Two threads must not both find the same name free.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);

    let mut taken = all();
    taken.extend(RegisteredCriterion::all().into_iter().map(|criterion| criterion.name));
    for (spelling, _) in &*CRITERIA {
        // Only the first word of `least(EXPR)` or `order:12345678` is a name.
        let word = spelling.split(['(', ':']).next().unwrap_or(spelling);
        taken.push(word.into());
    }
    if taken.iter().any(|known| text::fold(known) == text::fold(name)) {
        return Err(Error::new(format!("the name `{name}` is taken")).fix("choose another"));
    }
    register();
    Ok(())
}

/// The heuristic of this name, if there is one. The name of a registered one may be followed by its
/// version, as in `mine@2`.
pub(crate) fn find(spelling: &str) -> Result<Option<Heuristic>> {
    let folded = text::fold(spelling);
    if let Some(built_in) = HEURISTICS.iter().find(|built_in| built_in.name == folded) {
        return Ok(Some(match built_in.make {
            Some(make) => make(),
            None => built_in.definition.parse::<Rule>()?.into(),
        }));
    }

    let name = match folded.split_once('@') {
        Some((name, _version)) => name,
        None => &folded,
    };
    let Some(entry) = registered().into_iter().find(|entry| text::fold(&entry.name) == name) else {
        return Ok(None);
    };
    let names_a_version = folded != name;
    if names_a_version && folded != text::fold(&entry.heuristic.to_string()) {
        let asked = text::excerpt(spelling);
        return Err(Error::new(format!("this program has `{}`, not `{asked}`", entry.heuristic))
            .fix(format!("write `{}` to use this one", entry.name)));
    }
    Ok(Some(entry.heuristic))
}

/// The error for a heuristic's name that stands among the criteria of a rule, if `word` is one.
pub(crate) fn misplaced(word: &str) -> Option<Error> {
    let folded = text::fold(word);
    let name = all().into_iter().find(|name| text::fold(name) == folded)?;
    let built_in = HEURISTICS.iter().find(|built_in| built_in.name == name);
    let criteria = built_in.and_then(|built_in| built_in.definition.strip_suffix("+random"));
    let fix = match criteria {
        Some(criteria) => format!("write `{criteria}` in its place"),
        None => "use it alone".into(),
    };
    Some(Error::new(format!("`{name}` is a whole heuristic, not a criterion")).fix(fix))
}
