"""The cells of a text table, read block by block with pandas."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.parallel import for_each
from knn_desktop.progress import stage
from knn_desktop.tables.formulas import unguard
from knn_desktop.tables.grid import Cells, FileGrid, Numbers
from knn_desktop.tables.numbers import NO_NUMBER, NumberStyle
from knn_desktop.tables.records import Block

# Stands in for a thousands mark where none belongs, so that pandas, which would read 1.5 as 15, sees no number.
_MISPLACED = "\x01"
# R writes a gap as NA and the label as "NA". This follows the label, since the quotes are lost in reading.
QUOTED_NA = "NA\x02"


@dataclass
class TextGrid(FileGrid):
    blocks: list[Block]
    separator: str
    written_by_r: bool

    def columns(self, numeric: set[int], style: NumberStyle) -> list[Numbers | Cells]:
        found: dict[int, Numbers | Cells] = {}
        everything = range(len(self.names))
        with stage(0, 0.9):
            found |= self._read(list(everything), numeric, style)
        if dirty := [position for position in everything if position not in found]:
            with stage(0.9, 1):
                found |= self._read(dirty, set(), style)
        return [found[position] for position in everything]

    def originals(self) -> Iterator[list[list[Any]]]:
        for block in self.blocks:
            data = bytes(block.data).replace(QUOTED_NA.encode(), b"NA")
            frame = self._parse(data, dtype=object, na_filter=False)
            columns = [column.tolist() for _, column in frame.items()]
            yield [list(map(unguard, column)) for column in columns] if b"'" in data else columns

    def _read(self, wanted: list[int], numeric: set[int], style: NumberStyle) -> dict[int, Numbers | Cells]:
        """The wanted columns, but for the `numeric` ones that turn out to hold something else."""
        thousands = style.thousands if numeric else None
        # pandas takes a one-byte mark only, which the no-break space is not.
        mark = thousands if thousands is None or thousands.isascii() else "\x03"
        ends = np.cumsum([len(block.lines) for block in self.blocks])
        numbers = {position: np.empty(ends[-1]) for position in numeric}
        whole = set(numeric)
        dirty: set[int] = set()
        pieces: dict[int, dict[int, Cells]] = {position: {} for position in wanted if position not in numeric}

        def read_block(index: int) -> None:
            data = bytes(self.blocks[index].data)
            if thousands and mark:
                data = _disarm_misplaced(data.replace(thousands.encode(), mark.encode()), mark)
            frame = self._parse(
                data,
                usecols=wanted if len(wanted) < len(self.names) else None,
                dtype=dict.fromkeys(pieces, object),
                keep_default_na=False,
                na_values=dict.fromkeys(numeric, NO_NUMBER),
                decimal=style.decimal if style.decimal != self.separator else "\x04",
                thousands=mark,
            )
            for position, column in zip(wanted, frame.items(), strict=True):
                values = column[1].to_numpy()
                if position in pieces:
                    pieces[position][index] = Cells.of(values)
                elif values.dtype.kind in "if" and not np.isinf(values).any():
                    numbers[position][ends[index] - len(values) : ends[index]] = values
                    if values.dtype.kind == "f":
                        whole.discard(position)
                else:
                    dirty.add(position)

        for_each(read_block, range(len(self.blocks)))
        found: dict[int, Numbers | Cells] = {}
        for position in numeric - dirty:
            values = numbers.pop(position)
            if position not in whole:
                found[position] = values
            elif np.abs(values).max() < 2**53:
                found[position] = values.astype(np.int64)
        for position, parts in pieces.items():
            cells = _joined([parts[index] for index in sorted(parts)])
            texts = list(map(unguard, cells.texts))
            if thousands and mark:
                texts = [text.replace(_MISPLACED, thousands).replace(mark, thousands) for text in texts]
            if self.written_by_r:
                texts = [{"NA": "", QUOTED_NA: "NA"}.get(text, text) for text in texts]
            found[position] = Cells(cells.codes, texts)
        return found

    def _parse(self, data: bytes, **options: Any) -> pd.DataFrame:
        frame: pd.DataFrame = pd.read_csv(
            io.BytesIO(data), sep=self.separator, names=range(len(self.names)), header=None, low_memory=False, **options
        )
        return frame


def _joined(parts: list[Cells]) -> Cells:
    merged = Cells.of([text for part in parts for text in part.texts])
    ends = np.cumsum([len(part.texts) for part in parts])
    codes = [
        merged.codes[end - len(part.texts) : end].astype(np.int32)[part.codes]
        for part, end in zip(parts, ends, strict=True)
    ]
    return Cells(np.concatenate(codes), merged.texts)


def _disarm_misplaced(data: bytes, mark: str) -> bytes:
    """Replace each thousands mark that does not stand between one to three digits and exactly three more."""
    text = np.frombuffer(b"\n" * 4 + data + b"\n" * 4, dtype=np.uint8)
    is_digit = text - np.uint8(ord("0")) < 10

    def digit(offset: int) -> Any:
        return is_digit[4 + offset : len(text) - 4 + offset]

    three_after = digit(2) & digit(3) & ~digit(4)
    few_before = digit(-1) & ~(digit(-2) & digit(-3) & digit(-4)) & (digit(-2) | (text[3:-5] != ord("0")))
    misplaced = (text[4:-4] == ord(mark)) & digit(1) & ~(three_after & few_before)
    if mark == " ":
        misplaced &= digit(-1)
    return np.where(misplaced, np.uint8(ord(_MISPLACED)), text[4:-4]).tobytes() if misplaced.any() else data
