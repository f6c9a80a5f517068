"""Files as people save them give what the clean file gives."""

import csv
import io
import os
import subprocess
import sys
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

import knn_desktop as knn
from knn_desktop.tables import records
from knn_desktop.tables.options import ImportOptions
from knn_desktop.tables.reading import load
from knn_desktop.tables.table import Origin
from tests.support import example, shares

WORDS = {
    "cp1252": ["São Luís", "maçã", "ótimo, não", "aprovação", 'o "melhor"', "três; quatro"],
    "cp1251": ["вернул", "не вернул", "Нижний Новгород", "зачёт, да", "две\nстроки"],
    "utf-8": ["café", "чай", "a|b", "None", "it's", "=1+1"],
}
DATE_SPELLINGS = ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%y", "%B %d, %Y", "%Y/%m/%d %H:%M"]


def read(text, **options):
    return load(Origin("table.csv", data=text if isinstance(text, bytes) else text.encode()), ImportOptions(**options))


def spelt(value, decimal, thousands):
    return f"{value:,.2f}".translate({ord(","): thousands, ord("."): decimal})


@st.composite
def saved_tables(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, script = draw(st.integers(12, 60)), draw(st.sampled_from(list(WORDS)))
    frame = pd.DataFrame(
        {
            "id": [f"{number:05}" for number in random.choice(9999, rows, replace=False)],
            "when": pd.Timestamp(2024, 1, 20) + pd.to_timedelta([0, *random.integers(0, 300, rows - 1)], unit="D"),
            WORDS[script][0]: (random.normal(size=rows) * draw(st.sampled_from([3, 900, 2e6]))).round(2),
            "count": random.integers(0, 99, rows).astype(float),
            "label": (WORDS[script] * rows)[:rows],
        }
    )
    frame.iloc[random.integers(1, rows, 2), 2] = np.nan
    frame = frame[[*draw(st.permutations(list(frame.columns[:4]))), "label"]]
    separator = draw(st.sampled_from(",;\t| "))
    decimal, thousands = draw(
        st.sampled_from([(".", ""), (".", ","), (",", ""), (",", "."), (",", "\u00a0"), (",", " ")])
    )
    gap = "NA" if separator == " " else draw(st.sampled_from(["", "?", "NA", "-"]))
    texts = frame.assign(
        when=frame.when.dt.strftime(draw(st.sampled_from(DATE_SPELLINGS))), count=frame["count"].astype(int)
    )
    texts[WORDS[script][0]] = [
        gap if np.isnan(value) else spelt(value, decimal, thousands) for value in texts[WORDS[script][0]]
    ]
    lines = [list(frame.columns), *texts.to_numpy().tolist()]
    if separator != " " and draw(st.booleans()):
        lines = [[*line, ""] for line in lines]
    padding = [""] * (len(lines[0]) - 1) if separator != " " and draw(st.booleans()) else []
    for _ in range(draw(st.integers(0, 2))):
        lines.insert(draw(st.integers(1, len(lines))), padding and ["", *padding])
    if draw(st.booleans()):
        lines[:0] = [["Survey of 2024", *padding], padding and ["", *padding]]
    out = io.StringIO()
    quoting, ending = (
        draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        draw(st.sampled_from(["\n", "\r\n", "\r"])),
    )
    csv.writer(out, delimiter=separator, quoting=quoting, lineterminator="\r\n").writerows(lines)
    return frame, out.getvalue().replace("\r\n", ending).encode(
        draw(st.sampled_from([script, "utf-8", "utf-8-sig", "utf-16"]))
    )


@given(saved_tables(), st.sampled_from([64, records.BLOCK_BYTES]))
def test_random_tables_in_random_dialects_read_back_equal(saved, block_bytes):
    frame, data = saved
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "BLOCK_BYTES", block_bytes)
        table = read(data)
    assert table.frame.astype(object).fillna("").to_dict("list") == frame.astype(object).fillna("").to_dict("list")
    assert list(table.frame.columns) == list(frame.columns)
    assert (table.target, set(table.features)) == ("label", set(frame.columns) - {"id", "when", "label"})


@pytest.mark.parametrize("key", ["penguins", "points", "wine"])
@pytest.mark.parametrize(
    "resave",
    [
        lambda frame: frame.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n"),
        lambda frame: frame.to_csv(sep="\t"),
        lambda frame: frame.to_csv(index=False, sep="|", header=False),
        lambda frame: frame.to_string(index=False),
        lambda frame: frame.to_csv(index=False).upper().replace(",", ", "),
        lambda frame: "Field work, spring\n\n" + frame.to_csv(index=False).replace("\n", "\n\n") + "Source: our own\n",
        lambda frame: frame[:7].to_csv(index=False) + frame[7:].to_csv(index=False),
    ],
)
def test_resaved_examples_give_the_same_predictions(key, resave):
    def predictions(table):
        return shares(knn.fit(table.frame, table.target, table.features).predict(table.frame))

    frame = example(key)
    np.testing.assert_allclose(predictions(read(resave(frame))), predictions(read(frame.to_csv(index=False))))


def long_file(cells, header="x;y;kind", filler="{};2,5;a"):
    """More rows than the sample that guesses are made from, and then the cells that matter."""
    return "\n".join([header, *(filler.format(row % 97) for row in range(1500)), *cells]) + "\n"


def test_a_misplaced_thousands_mark_is_no_number():
    table = read(long_file(["1.5;1,0;b", "0.125;1,0;b", "12.345,5;1,0;b"], filler="1.0{:02},25;2,5;a"))
    assert table.frame.x.fillna(-1).tolist()[-4:] == [1044.25, -1, -1, 12345.5]
    assert table.notices == [
        "2 cells in ‘x’ have another decimal mark than the rest (line 1502: ‘1.5’), and are treated as missing."
    ]


@pytest.mark.parametrize(("cell", "value"), [("1,5", 1.5), ("1.5", 1.5), ("1.234,5", 1234.5)])
def test_a_decimal_mark_that_first_shows_late(cell, value):
    assert read(long_file([f"{cell};2;b"], filler="{};2;a")).frame.x.iloc[-1] == value


def test_a_mark_that_nothing_settles_is_named_and_can_be_chosen():
    text = "x;kind\n1.234;a\n850;b\n12.000;a\n"
    assert read(text).frame.x.tolist() == [1234, 850, 12000]
    assert "‘1.234’ in ‘x’ is read as 1234" in read(text).notices[0]
    assert read(text, decimal=".").frame.x.tolist() == [1.234, 850, 12]


def test_lines_are_counted_through_titles_empty_rows_and_line_breaks_in_cells():
    text = 'Title\n\nweight,kind\n1,"a\nb"\n\n2,c\n,\n7o,c\n3,c\n4,c\n5,c\n'
    assert "(line 9: ‘7o’)" in read(text).notices[1]
    with pytest.raises(knn.InputError, match="Line 13 has 3 fields"):
        read(text + "6,5,c\n")
    assert len(read(text + "6,5,c\n", skip_bad_rows=True).frame) == 6


def test_inch_marks_are_not_quotes():
    assert read('size,item\n1,5" nail\n2,bolt\n3,2" screw\n').frame.item.tolist() == ['5" nail', "bolt", '2" screw']


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("0,1,2,target\n5.5,3,1,0\n4.5,2,7,1\n6.5,3,2,0\n", ["0", "1", "2", "target"], 3),
        ("2019,2020,kind\n5,3,a\n4,2,b\n6,3,a\n", ["2019", "2020", "kind"], 3),
        ("length,mass,kind\n(mm),(g),(none)\n5,3,a\n4,2,b\n6,3,a\n", ["length", "mass", "kind"], 3),
        ("length,spam\n5,spam\n4,ham\n6,spam\n", ["length", "spam"], 3),
        ("sky,play\nsun,yes\nrain,no\nsun,yes\n", ["sky", "play"], 3),
        ("sun,yes\nrain,no\nsun,yes\nrain,no\n", ["V1", "V2"], 4),
        ("2O.5,a\n3.5,b\n1.5,a\n2.5,b\n", ["V1", "V2"], 4),
        ("Exported:,2024-01-02,\nx,y,kind\n1,2,a\n3,5,b\n4,4,a\n", ["x", "y", "kind"], 3),
        ("# made by hand, twice\nx,kind\n1,a\n3,b\n4,a\nTotal,\n", ["x", "kind"], 3),
    ],
)
def test_the_header_is_found(text, names, rows):
    assert (list(read(text).frame.columns), len(read(text).frame)) == (names, rows)


def test_day_and_month_are_settled_for_the_whole_column():
    text = "when,kind\n03/02/2024,a\n{}/2024,b\n"
    assert read(text.format("13/02")).frame.when[0] == pd.Timestamp(2024, 2, 3)
    assert read(text.format("02/13")).frame.when[0] == pd.Timestamp(2024, 3, 2)
    assert "could be read either way" in read(text.format("04/02")).notices[0]
    assert read(text.format("04/02"), day_first=True).frame.when[0] == pd.Timestamp(2024, 2, 3)
    assert read("when;kind\n3 de fevereiro de 2024;a\n5 мая 2024 г.;b\n").frame.when.dt.month.tolist() == [2, 5]


def test_a_unit_typed_after_every_number_is_taken_off():
    table = read("length;kind\n" + "".join(f"{row},5 mm;{row % 2}\n" for row in range(12)))
    assert (table.frame.length[3], table.notices) == (3.5, ["‘length’ is read as numbers, without the unit ‘mm’."])


def test_accounting_zeros_quoted_thousands_and_a_closing_mean():
    assert read("saldo;kind\nR$ 35,10;a\n R$ -   ;b\n(R$ 20,00);a\nMédia;\n").frame.saldo.tolist() == [35.1, 0, -20]
    assert read('income,kind\n"50,627",a\n"8,100",b\n').frame.income.tolist() == [50627, 8100]
    assert read("height;kind\n" + "1,61;a\n1,62;b\n1,63;a\n1,64;b\n1,65;a\n1.75;b\n" * 5).frame.height.dtype == float


def test_labels_that_only_look_like_slips_are_kept():
    assert read("gene,kind\n" + "AA,x\nAa,y\naa,x\n" * 3).frame.gene.nunique() == 3
    assert read("children,kind\n" + "0,x\n1,y\n2,x\n0,y\n1,x\n3+,y\n" * 4).frame.children.notna().all()


def test_options_override_the_guesses(tmp_path):
    (tmp_path / "t.txt").write_bytes("a:b\nразмер:код\nL:1\nS:2\nM:1\ns:2\n".encode("koi8-r"))
    table = knn.read_table(
        tmp_path / "t.txt", encoding="koi8-r", separator=":", header=2, types={"размер": ["S", "M", "L"], "код": "text"}
    )
    assert table.frame["размер"].cat.codes.tolist() == [2, 0, 1, 0] and table.frame["размер"].cat.ordered
    assert table.frame["код"].tolist() == ["1", "2", "1", "2"]
    with pytest.raises(knn.InputError, match="no column ‘c’"):
        knn.read_table(tmp_path / "t.txt", separator=":", types={"c": "text"})


def test_workbooks_are_told_by_content_and_their_typed_numbers_are_numbers(tmp_path):
    rows = [
        ["x", "when", "kind"],
        [1.234, date(2024, 2, 3), "a"],
        ["2,5", date(2024, 2, 4), "b"],
        ["3.25", None, "a"],
        [4, None, "b"],
    ]
    new, old = openpyxl.Workbook(), xlwt.Workbook()
    sheet = old.add_sheet("data")
    for line, row in enumerate(rows):
        for position, cell in enumerate(row):
            new.active.cell(line + 3, position + 2, cell)
            sheet.write(
                line + 2,
                position + 1,
                cell,
                xlwt.easyxf(num_format_str="YYYY-MM-DD" if isinstance(cell, date) else "General"),
            )
    for book in (new, old):
        book.save(str(tmp_path / "book.csv"))
        table = knn.read_table(tmp_path / "book.csv")
        assert table.frame.x.tolist() == [1.234, 2.5, 3.25, 4]
        assert (list(table.frame.columns), table.frame.when[1], table.used.header) == (
            rows[0],
            pd.Timestamp(2024, 2, 4),
            3,
        )
    (tmp_path / "text.xlsx").write_text("x,kind\n1,a\n2,b\n")
    assert len(knn.read_table(tmp_path / "text.xlsx").frame) == 2
    with pytest.raises(knn.InputError, match="may be damaged"):
        read(b"PK\x03\x04 cut short")


@given(
    st.text("a1 ,;.\"'\n\r\t-#@%?\\é{}", max_size=60),
    st.sampled_from(["", "x,y\n1,2\n", "@relation r\n@attribute a ", "@attribute a real\n@data\n"]),
)
def test_any_text_is_read_or_refused_with_a_cause(text, start):
    try:
        table = read(start + text)
    except knn.InputError as error:
        assert str(error).endswith(".")
    else:
        assert len(table.frame) == len(table.grid.lines) == sum(len(block[0]) for block in table.originals())


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="the cap on memory is set with Linux's own limit")
def test_input_past_a_limit_is_refused_under_a_cap_on_memory(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(1_100_000_000)
    (tmp_path / "wide.csv").write_text(("1," * 5000 + "1\n") * 3)
    (tmp_path / "many.csv").write_text("a," * 999 + "b\n" + ("1," * 999 + "1\n") * 200 + "1\n" * 100_000)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "")
        archive.getinfo("xl/worksheets/sheet1.xml").file_size = 2_000_000_000
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ALL900000"] = "x", "stray"
    book.save(tmp_path / "stray.xlsx")
    code = """
import resource, sys, pandas as pd, knn_desktop as knn
resource.setrlimit(resource.RLIMIT_DATA, (900_000_000,) * 2)
names = pd.DataFrame({"name": map(str, range(60_000)), "two": ["a", "b"] * 30_000})
for attempt in [*(lambda file=file: knn.read_table(file) for file in sys.argv[1:]),
                lambda: knn.fit(names, "two"), lambda: knn.fit(names, "name")]:
    try:
        attempt()
    except knn.InputError as error:
        print(error)
"""
    files = [tmp_path / name for name in ("huge.csv", "wide.csv", "many.csv", "packed.xlsx", "stray.xlsx")]
    few_threads = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    said = subprocess.run(
        [sys.executable, "-c", code, *files], capture_output=True, text=True, env=few_threads
    ).stdout.splitlines()
    limits = ["1 GB", "5,000", "100 million", "1 GB", "100 million", "Leave out ‘name’", "limit is 200"]
    assert [limit in line for limit, line in zip(limits, said, strict=True)] == [True] * 7
