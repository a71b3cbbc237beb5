"""Prints tests/data/fits/answers.csv: what statsmodels and SciPy make of that folder's fits.

knightlab run tests/data/fits/experiment.toml --name fits
python3 scripts/fit_answers.py results/fits/rates.csv > tests/data/fits/answers.csv
"""

import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import statsmodels.api as sm
from numpy.typing import NDArray
from scipy import optimize, stats

Reals = NDArray[np.float64]
Model = Callable[..., Reals]


@dataclass
class Answer:
    """One series of one fit. `reach` counts the standard errors to each end of an interval."""

    parameters: Reals
    covariance: Reals
    reach: float
    deviance: float
    p_value: float | None


def binomial(rows: pd.DataFrame, terms: list[Reals], link: str, widen: bool = False) -> Answer:
    """A generalised linear model; if it is widened, at the level of 99%."""
    counts = np.column_stack([rows.tours, rows.viable_walks - rows.tours])
    family = sm.families.Binomial(getattr(sm.families.links, link)())
    start = [-0.1] + [0.0] * len(terms)
    design = np.column_stack([np.ones(len(rows)), *terms])
    fit = sm.GLM(counts, design, family).fit(start_params=start, tol=1e-14, maxiter=1000)
    scale = fit.pearson_chi2 / fit.df_resid if widen else 1
    reach = stats.t.ppf(0.995, fit.df_resid) if widen else stats.norm.ppf(0.975)
    p_value = stats.chi2.sf(fit.pearson_chi2, fit.df_resid)
    return Answer(fit.params, fit.cov_params() * scale, reach, fit.deviance, p_value)


def squares(rows: pd.DataFrame, model: Model, start: list[float], weigh: bool) -> Answer:
    """Least squares, with or without the errors that the rates' intervals imply."""
    z, freedom = stats.norm.ppf(0.975), len(rows) - len(start)
    errors = (rows.viable_rate_high - rows.viable_rate_low) / (2 * z) if weigh else None
    best, covariance = optimize.curve_fit(
        model, rows.width, rows.viable_rate, start, errors, weigh, method="trf", jac="3-point",
        xtol=1e-15, ftol=1e-15, gtol=1e-15,
    )  # fmt: skip
    misses = (rows.viable_rate - model(rows.width, *best)) / (1 if errors is None else errors)
    total = float((misses**2).sum())
    if weigh:
        return Answer(best, covariance, z, total, stats.chi2.sf(total, freedom))
    return Answer(best, covariance, stats.t.ppf(0.975, freedom), total, None)


def solution(answer: Answer, model: Model, target: float) -> tuple[float, float]:
    """Where the model has a value, and the standard error of that by the delta method."""

    def root(parameters: Reals) -> float:
        return float(optimize.brentq(lambda x: model(x, *parameters) - target, 20, 500, xtol=1e-13))

    best, steps = answer.parameters, np.diag(1e-6 * np.abs(answer.parameters))
    slopes = np.array([(root(best + step) - root(best - step)) / (2 * step.sum()) for step in steps])
    return root(best), float(np.sqrt(slopes @ answer.covariance @ slopes))


def show(label: str, names: list[str], answer: Answer, solve: tuple[Model, float] | None) -> None:
    """Prints a row for each parameter."""
    errors = np.sqrt(np.diag(answer.covariance))
    estimates = dict(zip(names, zip(answer.parameters, errors, strict=True), strict=True))
    if solve:
        estimates["solution"] = solution(answer, *solve)
    p_value = "" if answer.p_value is None else f"{max(answer.p_value, 1e-12):.9g}"
    for name, (value, error) in estimates.items():
        numbers = [value, value - answer.reach * error, value + answer.reach * error, answer.deviance]
        print(label, name, *(f"{number:.9g}" for number in numbers), p_value, sep=",")


def logistic(x: Reals, a: float, b: float) -> Reals:
    odds_against: Reals = np.exp(-a - b * x)
    return 1 / (1 + odds_against)


def log_quadratic(x: Reals, a: float, b: float, c: float) -> Reals:
    return np.exp(a - b * x - c * x**2)


def hill(x: Reals, half: float, k: float) -> Reals:
    return 1 / (1 + (x / half) ** k)


def exponential(x: Reals, a: float, b: float) -> Reals:
    return np.multiply(a, np.exp(-b * x))


def main() -> None:
    # It warns that a logarithmic link might leave the range of rates, which here it does not.
    warnings.filterwarnings("ignore", "The Log link")
    rates = pd.read_csv(sys.argv[1])
    own = rates[rates.heuristic == "warnsdorff"]
    print("fit,series,parameter,estimate,low,high,deviance,p_value")
    for name, rows in rates.groupby("heuristic", sort=False):
        show(f"logistic,{name}", ["a", "b"], binomial(rows, [rows.width], "Logit"), (logistic, 0.75))
    terms = [-own.width, -(own.width**2)]
    show("log-link,", ["a", "b", "c"], binomial(own, terms, "Log"), (log_quadratic, 0.5))
    show("widened,", ["a", "b"], binomial(rates, [rates.width], "Logit", widen=True), None)
    show("weighted,", ["half", "k"], squares(own, hill, [50, 3], weigh=True), None)
    show("plain,", ["a", "b"], squares(own, exponential, [1, 0.01], weigh=False), (exponential, 0.5))


if __name__ == "__main__":
    main()
