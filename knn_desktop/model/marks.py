"""The reasons to take one prediction with care."""

from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Ints
from knn_desktop.core.vote import CLEAR, Votes
from knn_desktop.model.encoding import Coded

GAP, UNSEEN_LEVEL, TIE, FAR = 1, 2, 4, 8
# Exports carry these words in every language.
WORDS = {GAP: "gap filled", UNSEEN_LEVEL: "unseen category", TIE: "tied vote", FAR: "far from the training rows"}


def mark_rows(coded: Coded, votes: Votes, far_beyond: float = np.inf) -> Ints:
    marks = coded.had_gap * GAP + coded.has_unseen * UNSEEN_LEVEL + (votes.decided != CLEAR) * TIE
    marks += (votes.nearest_distance > far_beyond) * FAR
    return np.asarray(marks, dtype=np.uint8)


def as_notes(marks: Ints) -> "pd.Categorical[Any]":
    notes = [
        " + ".join(word for mark, word in WORDS.items() if combination & mark) for combination in range(2 * max(WORDS))
    ]
    return pd.Categorical.from_codes(marks.astype(np.int8), pd.Index(notes))
