"""The distance to one neighbour and its weight, worked out with the real numbers."""

from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Floats
from knn_desktop.core.metrics import CosineRuler, MahalanobisRuler
from knn_desktop.core.weights import MARGIN, WEIGHTINGS, ByDistance, place_weights
from knn_desktop.model.explanation import Explanation
from knn_desktop.text import cell_text, percent, short_number, tr

# Sums of more terms than this are shown with dots in the middle.
MOST_TERMS = 6


@dataclass(frozen=True)
class Arithmetic:
    """A line per feature, the one that contributes most first, and then the steps from their terms to the weight."""

    headings: list[str]
    lines: list[list[str]]
    steps: list[str]

    def as_text(self) -> str:
        return "\n".join([*("\t".join(line) for line in [self.headings, *self.lines]), "", *self.steps])


def work_out(explanation: Explanation, place: int) -> Arithmetic:
    """`place` is the neighbour's position on the ballot."""
    model, row = explanation.model, explanation.ballot.rows[place]
    query, neighbour = explanation.columns, model.scale.columns[row]

    def by_feature(columns: Floats) -> Floats:
        return np.add.reduceat(columns, model.scale.starts)

    work = {CosineRuler: _cosine, MahalanobisRuler: _mahalanobis}.get(type(model.ruler), _minkowski)
    headings, figures, steps = work(explanation, query, neighbour)
    parts = by_feature(model.ruler.parts(query[None, :], neighbour[None, :])[0])
    shares = parts / (parts.sum() or 1)
    lines = [
        [
            str(feature.name),
            cell_text(feature.cell(explanation.point[position])),
            cell_text(feature.cell(model.coded.values[row, position])),
            *("–" if np.isnan(column[position]) else short_number(column[position]) for column in figures),
            percent(shares[position]),
        ]
        for position, feature in enumerate(model.encoding.features)
    ]
    headings = [tr("Feature"), tr("Query point"), tr("Neighbour"), *headings, tr("Share")]
    return Arithmetic(
        headings,
        [lines[position] for position in np.argsort(-shares, kind="stable")],
        steps + _weight(explanation, place),
    )


Working = tuple[list[str], list[Floats], list[str]]


def _minkowski(explanation: Explanation, query: Floats, neighbour: Floats) -> Working:
    scale, ruler = explanation.model.scale, explanation.model.ruler
    gaps = np.abs(ruler.prepare(query[None, :])[0] - neighbour) * ruler.stretch
    scaled = np.array([_norm(own, ruler.power) for own in np.split(gaps, scale.starts[1:])])
    # Only a single column has a difference and a divisor that can be written down.
    difference = np.where(scale.widths == 1, np.abs(query - neighbour)[scale.starts], np.nan)
    divisor = np.divide(
        1, ruler.stretch[scale.starts], out=np.full(len(scaled), np.nan), where=(scale.widths == 1) & ~scale.constant
    )
    distance, power, ordered = (
        short_number(_norm(scaled, ruler.power)),
        short_number(ruler.power),
        np.sort(scaled)[::-1],
    )
    if ruler.power == np.inf:
        formula = f"max({_joined(ordered, '; ')})"
    elif ruler.power == 1:
        formula = _joined(ordered, " + ")
    else:
        formula = (
            f"√({_joined(ordered, ' + ', '²')})"
            if ruler.power == 2
            else f"({_joined(ordered, ' + ', f'^{power}')})^(1/{power})"
        )
    steps = [
        tr("Each difference is divided by its feature’s scale. A category’s is 0 where the two agree."),
        _distance(f"{formula} = {distance}"),
    ]
    return [tr("Difference"), tr("÷ scale"), tr("= scaled")], [difference, divisor, scaled], steps


def _mahalanobis(explanation: Explanation, query: Floats, neighbour: Floats) -> Working:
    scale = explanation.model.scale
    terms = np.add.reduceat(explanation.model.ruler.parts(query[None, :], neighbour[None, :])[0], scale.starts)
    difference = np.where(scale.widths == 1, (query - neighbour)[scale.starts], np.nan)
    factor = np.divide(terms, difference, out=np.full(len(terms), np.nan), where=np.abs(difference) > 0)
    steps = [
        tr(
            "The differences d are multiplied by the inverse S⁻¹ of the covariance, "
            "which allows for units and correlations."
        ),
        _distance(f"√({_joined(np.sort(terms)[::-1], ' + ')}) = {short_number(max(0.0, terms.sum()) ** 0.5)}"),
    ]
    return [tr("Difference"), "× S⁻¹d", tr("= term")], [difference, factor, terms], steps


def _cosine(explanation: Explanation, query: Floats, neighbour: Floats) -> Working:
    scale, ruler = explanation.model.scale, explanation.model.ruler
    assert isinstance(ruler, CosineRuler)
    one, other = ruler.vectors(np.vstack([query, neighbour]))
    products, lengths = np.add.reduceat(one * other, scale.starts), np.linalg.norm([one, other], axis=1)
    steps = [
        tr("Each value is centred and scaled. The products are added up, and divided by the lengths of the two rows.")
    ]
    if lengths.all():
        divisor = " × ".join(map(short_number, lengths))
        terms, result = _joined(np.sort(products)[::-1], " + "), short_number(1 - products.sum() / lengths.prod())
        steps.append(_distance(f"1 − ({terms}) / ({divisor}) = {result}"))
    else:
        steps += [tr("One of the two lies at the centre, and has no direction."), _distance("1")]
    singles = [np.where(scale.widths == 1, vector[scale.starts], np.nan) for vector in (one, other)]
    return [tr("Query, scaled"), tr("× neighbour’s"), tr("= product")], [*singles, products], steps


def _weight(explanation: Explanation, place: int) -> list[str]:
    ballot, rule = explanation.ballot, explanation.model.rule
    if place >= ballot.voter_count:
        return [tr("Next in line, but not among the K nearest, so it has no vote.")]
    weighting, first, beyond = WEIGHTINGS[rule.weighting], int(ballot.first[place]), int(ballot.beyond[place])
    weights = place_weights(np.append(ballot.distances[: rule.k], ballot.edge)[None, :], rule)[0]
    if isinstance(weighting, ByDistance):
        edge = max(ballot.edge, MARGIN)
        ratio = "{} / {} = {}".format(
            *map(short_number, (ballot.distances[place], edge, ballot.distances[place] / edge))
        )
        steps = [tr("u = its distance / that of neighbour K + 1 = {ratio}", ratio=ratio)]
    else:
        steps = []
    steps.append(
        tr(
            "weight in place i = {place}: {formula} = {weight}",
            place=first + 1,
            formula=weighting.written,
            weight=short_number(weights[first]),
        )
    )
    own = weights[first:beyond].sum() / (beyond - first)
    if beyond - first > 1:
        steps.append(
            tr(
                "{rows:,} equally near rows share their places: {total} / {rows:,} = {weight}",
                rows=beyond - first,
                total=short_number(weights[first:beyond].sum()),
                weight=short_number(own),
            )
        )
    if rule.balance:
        return [
            *steps,
            tr(
                "With each weight divided by the size of its class, its part of the vote is {share}.",
                share=percent(ballot.weights[place], 1),
            ),
        ]
    return [
        *steps,
        tr(
            "part of the vote = {weight} / {total} = {share}",
            weight=short_number(own),
            total=short_number(weights.sum()),
            share=percent(own / weights.sum(), 1),
        ),
    ]


def _distance(working: str) -> str:
    return tr("distance = {working}", working=working)


def _norm(values: Floats, power: float) -> float:
    largest = float(values.max())
    return largest * float(np.linalg.norm(values / largest, ord=power)) if largest else 0.0


def _joined(values: Floats, between: str, suffix: str = "") -> str:
    terms = [short_number(value, 5) + suffix for value in values]
    return between.join(terms if len(terms) <= MOST_TERMS else [*terms[: MOST_TERMS - 2], "…", terms[-1]]).replace(
        "+ -", "− "
    )
