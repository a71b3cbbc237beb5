//! Holm's correction for making many tests at once.

/// Adjusts p-values so that rejecting those below some level makes any false rejection at most
/// that likely, however the tests depend on one another.
pub fn holm<'a>(p_values: impl Iterator<Item = &'a mut f64>) {
    let mut ascending: Vec<&mut f64> = p_values.collect();
    ascending.sort_by(|a, b| a.total_cmp(b));
    let count = ascending.len();
    let mut highest = 0.0f64;
    for (smaller_count, p_value) in ascending.into_iter().enumerate() {
        highest = highest.max(*p_value * (count - smaller_count) as f64);
        *p_value = highest.min(1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_is_multiplied_by_the_tests_left_and_none_overtakes_another() {
        let mut p_values = [0.75, 0.125, 0.03125, 0.109375, 0.625];
        holm(p_values.iter_mut());
        assert_eq!(p_values, [1.0, 0.4375, 0.15625, 0.4375, 1.0]);
    }
}
