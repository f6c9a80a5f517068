"""What there is to say about the rows of a second file."""

import numpy as np

from knn_desktop.model.evaluation import Evaluation
from knn_desktop.model.marks import FAR, GAP, TIE, UNSEEN_LEVEL
from knn_desktop.model.split import TEST
from knn_desktop.model.study import Study
from knn_desktop.notices import Notice, Remedy
from knn_desktop.text import listed, quoted, tr, tr_n


def new_row_notices(study: Study, evaluation: Evaluation | None) -> list[Notice]:
    new = study.document.new_rows
    if new is None:
        return []
    file = quoted(new.table.origin.name)
    notices = [Notice(tr("{file}: {notice}", file=file, notice=notice), notice.remedy, new) for notice in new.notices]
    if not study.has_new_rows:
        return notices
    if strangers := study.classes[len(study.model.classes) :]:
        text = tr(
            "The model cannot predict {names} in {file}: no training row has that class.",
            file=file,
            names=listed(strangers),
        )
        notices.append(Notice(text))
    if evaluation and evaluation.complete:
        rows = study.rows(new=True)
        for mark in (FAR, UNSEEN_LEVEL, GAP, TIE):
            if len(marked := np.flatnonzero(evaluation.marks[rows] & mark)):
                notices.append(
                    Notice(
                        _marked(mark, len(marked), new.table.grid.lines[marked[0]]),
                        Remedy.SHOW_ROWS,
                        marked + rows.start,
                    )
                )
    if held_out := int(study.split.counts[TEST]):
        text = tr_n(
            "{n} row is held out for testing, so the model that predicts {file} has not learnt from it.",
            "{n} rows are held out for testing, so the model that predicts {file} has not learnt from them.",
            held_out,
            file=file,
        )
        notices.append(Notice(text, Remedy.CROSS_VALIDATE))
    return notices


def _marked(mark: int, count: int, line: int) -> str:
    if mark == FAR:
        return tr_n(
            "{n} new row lies far from all training rows (line {line}), so its prediction is a guess.",
            "{n} new rows lie far from all training rows (first: line {line}), so their predictions are guesses.",
            count,
            line=line,
        )
    if mark == UNSEEN_LEVEL:
        return tr_n(
            "{n} new row has a category that no training row has (line {line}).",
            "{n} new rows have categories that no training row has (first: line {line}).",
            count,
            line=line,
        )
    if mark == GAP:
        return tr_n(
            "{n} new row has a gap (line {line}), filled in from the training rows.",
            "{n} new rows have gaps (first: line {line}), filled in from the training rows.",
            count,
            line=line,
        )
    return tr_n(
        "{n} new row has a tied vote (line {line}).",
        "{n} new rows have tied votes (first: line {line}).",
        count,
        line=line,
    )
