from cases.files import Case, csv, jsonl, parquet

LAKE = Case(
    "three_formats",
    {
        "Sales/year={2010,2011}/month={feb,mar}/day={1,2}/{iOS,Android}.csv": csv("id:int item price:float"),
        "trips/city={Oslo,Lima}/part-{0,1}.parquet": parquet("id:int fare:money on:date paid:bool"),
        "clicks/2024/05/{01,02}/a.json.gz": jsonl("id:int page"),
    },
    """clicks @clicks/ json (id:bigint page:string) year,month,day: 2024/05/01 2024/05/02
       sales @Sales/ csv (id:bigint item:string price:double) year,month,day: *
       trips @trips/ parquet (id:bigint fare:decimal(9,2) on:date paid:boolean) city: Lima Oslo""",
)
