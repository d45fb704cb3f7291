"""One delimited file each."""

from datetime import date, datetime

from cases.values.case import Case, Rows

PEOPLE = Rows("id name", (1, "Ann"), (2, "Bo"), (3, "Cy"))


def hidden(name, usual, rare, usual_value, rare_value):
    """A value in row 5,000 of 30,000, where no sample of either end sees it."""
    cells = [(n, rare, rare_value) if n == 5_000 else (n, usual, usual_value) for n in range(30_000)]
    text = "id,qty\n" + "".join(f"{n},{cell}\n" for n, cell, _ in cells)
    return Case(name, text, Rows("id qty", *((n, value) for n, _, value in cells)))


def column(name, cells, values, separator=","):
    text = f"id{separator}v\n" + "".join(f"{n}{separator}{cell}\n" for n, cell in enumerate(cells, 1))
    return Case(name, text, Rows("id v", *enumerate(values, 1)))


CASES = [
    hidden("a_hidden_fraction", "3", "2.5", 3.0, 2.5),
    hidden("a_hidden_word", "3", "some", "3", "some"),
    hidden("a_hidden_quoted_comma", "few", '"one, two"', "few", "one, two"),
    hidden("a_hidden_line_break", "few", '"one\ntwo"', "few", "one\ntwo"),
    hidden("a_hidden_time", "2024-01-02", "2024-01-02 03:04:05", datetime(2024, 1, 2), datetime(2024, 1, 2, 3, 4, 5)),
    hidden("one_hidden_number_among_blanks", "", "7", None, 7),
    Case(
        "all_cells_are_quoted",
        '"id","price","day","ok"\n"1","2.50","2024-02-13","true"\n"2","","2024-03-01","false"\n',
        Rows("id price day ok", (1, 2.5, date(2024, 2, 13), True), (2, None, date(2024, 3, 1), False)),
    ),
    Case(
        "one_cell_is_quoted",
        'id,city,at\n1,"Rome, IT",2024-02-13 10:00:00\n2,Oslo,2024-02-14 11:30:00\n',
        Rows("id city at", (1, "Rome, IT", datetime(2024, 2, 13, 10)), (2, "Oslo", datetime(2024, 2, 14, 11, 30))),
    ),
    Case(
        "a_space_after_each_comma",
        "id, price, day, city\n1, 2.5, 2024-02-13, Oslo\n2, 4, 2024-03-01, Rome\n",
        Rows("id price day city", (1, 2.5, date(2024, 2, 13), "Oslo"), (2, 4.0, date(2024, 3, 1), "Rome")),
    ),
    Case(
        "a_space_before_a_quote",
        'id, city, n\n1, "Rome, IT", 5\n2, "Oslo", 6\n',
        Rows("id city n", (1, "Rome, IT", 5), (2, "Oslo", 6)),
    ),
    column("decimal_commas", ["10,5", "-0,25", "3"], [10.5, -0.25, 3.0], ";"),
    column("decimal_commas_and_thousands", ["1.234,5", "1.000", "7,25"], [1234.5, 1000.0, 7.25], ";"),
    column("quoted_decimal_commas", ['"10,5"', '"0,25"'], [10.5, 0.25]),
    column("quoted_thousands", ['"1,234,567"', '"12,000"', "15"], [1_234_567, 12_000, 15]),
    column("days_first", ["13/02/2024", "01/03/2024"], [date(2024, 2, 13), date(2024, 3, 1)]),
    column("months_first", ["02/13/2024", "3/1/2024"], [date(2024, 2, 13), date(2024, 3, 1)]),
    column("dates_with_points", ["13.02.2024", "01.03.2024"], [date(2024, 2, 13), date(2024, 3, 1)]),
    column("dates_with_slashes", ["2024/02/13", "2024/03/01"], [date(2024, 2, 13), date(2024, 3, 1)]),
    column("dates_with_two_meanings_stay_text", ["01/02/2024", "03/04/2024"], ["01/02/2024", "03/04/2024"]),
    column("years_of_two_lengths", ["10/13/1998", "10/14/98"], [date(1998, 10, 13), date(1998, 10, 14)]),
    column(
        "times_with_offsets",
        ["2024-01-02T03:04:05+02:00", "2024-01-02T03:04:05Z"],
        [datetime(2024, 1, 2, 1, 4, 5), datetime(2024, 1, 2, 3, 4, 5)],
    ),
    column("a_final_among_rounds", [*"12345", "Final"], [*"12345", "Final"]),
    column("quoted_nothing_among_numbers", ["1", '""', "3"], [1, None, 3]),
    column("words_for_nothing_among_numbers", ["1.5", "NA", "3", "NULL"], [1.5, None, 3.0, None]),
    column("leading_zeros", ['"00420"', '"10115"'], ["00420", "10115"]),
    column("digits_past_64_bits", ['"40000000000000000011"', '"1"'], ["40000000000000000011", "1"]),
    column("codes_like_exponents", ["41E2", "17E3"], ["41E2", "17E3"]),
    column("exponents_among_numbers", ["41E2", "1.5", "2.5e-3"], [4100.0, 1.5, 0.0025]),
    column("line_breaks_in_values", ['"a\nb"', '"say ""no"",\ntwice"', "c"], ["a\nb", 'say "no",\ntwice', "c"]),
    column("backslashes_in_paths", [r'"C:\new\table, 1"', r"D:\temp"], [r"C:\new\table, 1", r"D:\temp"]),
    Case("blank_lines", "id,name\n1,Ann\n\n2,Bo\n3,Cy\n\n\n", PEOPLE),
    Case("blank_lines_of_windows", "id,name\r\n\r\n1,Ann\r\n2,Bo\r\n3,Cy\r\n\r\n", PEOPLE),
    Case("comments", "# made by hand\nid,name\n1,Ann\n# checked\n2,Bo\n3,Cy\n", PEOPLE),
    Case("a_repeated_header", "id,name\n1,Ann\n2,Bo\nid,name\n3,Cy\n", PEOPLE),
    Case("a_title", "Staff of 2024\n\nid;name\n1;Ann\n2;Bo\n3;Cy\n", PEOPLE),
    Case("a_delimiter_of_two_characters", "id||name\n1||Ann\n2||Bo\n3||Cy\n", PEOPLE),
    Case(
        "row_names_of_r",
        '"mpg" "cyl"\n"Alba" 21.5 6\n"Cael" 22.8 4\n"Dun" 18.1 8\n',
        Rows("? mpg cyl", ("Alba", 21.5, 6), ("Cael", 22.8, 4), ("Dun", 18.1, 8)),
    ),
    Case(
        "row_names_of_r_with_tabs",
        "left\tright\ng1\t0.5\t7\ng2\t1.5\t8\ng3\tNA\t9\n",
        Rows("? left right", ("g1", 0.5, 7), ("g2", 1.5, 8), ("g3", None, 9)),
    ),
    Case(
        "row_numbers_of_r",
        '"city","n"\n"1","Oslo",5\n"2","Rome",6\n"3","Bern",7\n',
        Rows("? city n", (1, "Oslo", 5), (2, "Rome", 6), (3, "Bern", 7)),
    ),
    Case(
        "a_database_dump",
        "1\tone\\ntwo\t2.5\n2\ta\\tb\t\\N\n3\t\\N\t4.5\n4\tC:\\\\dir\t1.5\n",
        Rows("? ? ?", (1, "one\ntwo", 2.5), (2, "a\tb", None), (3, None, 4.5), (4, "C:\\dir", 1.5)),
    ),
    Case(
        "one_column_with_a_bar_in_a_value",
        "topic\nrent\nparking\nlifts|stairs\n",
        Rows("topic", ["rent"], ["parking"], ["lifts|stairs"]),
    ),
    Case(
        "one_column_with_a_semicolon_in_a_value",
        "topic\nrent\nparking\nnoise\nlifts; stairs\n",
        Rows("topic", ["rent"], ["parking"], ["noise"], ["lifts; stairs"]),
    ),
    Case(
        "names_that_repeat_or_are_missing",
        'id,Score,score,\n1,"2",3,4\n2,"5",6,7\n',
        Rows("id score ? ?", (1, 2, 3, 4), (2, 5, 6, 7)),
    ),
    Case("a_name_of_260_letters", f'id,{"n" * 260}\n1,"2"\n2,"3"\n', Rows("id ?", (1, 2), (2, 3))),
    Case("a_column_named_limno_file", 'id,limno_file\n1,"a, b"\n2,c\n', Rows("id ?", (1, "a, b"), (2, "c"))),
    Case(
        "short_rows",
        'id,name,n\n1,"Ann, A",5\n2,Bo\n3,Cy,7\n',
        Rows("id name n", (1, "Ann, A", 5), (2, "Bo", None), (3, "Cy", 7)),
    ),
]
