"""Which key a bare folder fills, where a table's folders are not all alike."""

from cases.boundaries import ITEM
from cases.files import Case, csv

NULL = "__HIVE_DEFAULT_PARTITION__"

CASES = [
    Case(
        "a_bare_date_fills_the_key_that_holds_dates",
        {"t/{country=de/dt=2024-05-01,2024-05-02}/a.csv": csv(ITEM)},
        f"t @t/ csv * country,dt: {NULL}/2024-05-02 de/2024-05-01",
    ),
    Case(
        "bare_years_and_months_pass_over_a_region",
        {"t/{2023/12,region=eu/year=2024/month=01}/a.csv": csv(ITEM)},
        f"t @t/ csv * region,year,month: {NULL}/2023/12 eu/2024/01",
    ),
    Case(
        "bare_folders_line_up_by_their_values",
        {"t/{eu,us}/2024/05/a.csv": csv(ITEM), "t/2023/12/a.csv": csv(ITEM)},
        f"t @t/ csv * partition_0,year,month: {NULL}/2023/12 eu/2024/05 us/2024/05",
    ),
    Case(
        "a_writer_that_began_to_name_its_keys",
        {"t/{2024/04/30,year=2024/month=05/day=01}/a.csv": csv(ITEM)},
        "t @t/ csv * year,month,day: 2024/04/30 2024/05/01",
    ),
    Case(
        "each_folder_names_another_of_the_keys",
        {"t/{y=2023/5,2024/m=6}/a.csv": csv(ITEM)},
        "t @t/ csv * y,m: 2023/5 2024/6",
    ),
    Case(
        "a_month_is_no_store",
        {"t/2024/{05,store=7}/a.csv": csv(ITEM)},
        f"t @t/ csv * year,store,month: 2024/7/{NULL} 2024/{NULL}/05",
    ),
    Case(
        "a_year_is_no_value_for_a_date",
        {"t/2024/05/{01,02}/a.csv": csv(ITEM), "t/dt=2024-05-03/a.csv": csv(ITEM)},
        """t @t/ csv * year,month,day: 2024/05/01 2024/05/02
           t_2 @t/ csv * dt: 2024-05-03""",
        "second_table",
    ),
    Case(
        "a_month_of_a_year_is_no_year",
        {"t/year=2024/month={04,05}/a.csv": csv(ITEM), "t/2024-06/a.csv": csv(ITEM)},
        """t @t/ csv * year,month: 2024/04 2024/05
           t_2 @t/ csv * partition_0: 2024-06""",
        "second_table",
    ),
]
