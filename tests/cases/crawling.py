from cases import boundaries, glue_rules, keys, lookalikes, main_job, producers, schemas

KINDS = (boundaries, keys, lookalikes, producers, schemas, glue_rules)
ALL = [main_job.LAKE] + [case for kind in KINDS for case in kind.CASES]


def crawl_case(limno, case, root, database):
    """Crawls a case whose objects lie below the URL `root`. A table level of +N counts from there."""
    level = len([part for part in root.partition("://")[2].split("/") if part])
    options = [level + int(word) if word.startswith("+") else word for word in case.options.split()]
    return limno.crawl(root + case.target, *options, database=database)


def codes(report, severities=("error", "warning")):
    return {finding["code"] for finding in report["findings"] if finding["severity"] in severities}
