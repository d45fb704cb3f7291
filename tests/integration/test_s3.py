import concurrent.futures
import subprocess

import pytest
from cases.crawling import codes
from rigs.limno import Limno, write_files
from rigs.process import KEY, SECRET, free_port

ROWS = "id,name\n1,Ash\n"


@pytest.fixture
def limno(tmp_path, minio):
    return Limno(tmp_path / "home", env=minio.env)


def shape(limno, database):
    """What a crawl made, without the parts that tell where the lake lies."""
    return {
        name: (
            table["Parameters"],
            table["PartitionKeys"],
            [p["Values"] for p in limno.partitions(f"{database}.{name}")],
        )
        for name, table in limno.tables(database).items()
    }


def test_a_listing_of_many_pages_equals_a_local_one(limno, minio, lake):
    # Names on both sides of the slash, in byte order, and at the edges of the runs that are listed together.
    files = {f"many/d={n}{tail}/a.csv": ROWS for n in range(400) for tail in ("", "-x", "0x")}
    files |= {"many/d=7/b +&é%20.csv": ROWS, "many/d=70.csv": ROWS, "one/a.csv": ROWS, "one/_SUCCESS": ""}
    bucket = minio.new_bucket({"many/": "", "empty/": ""})
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda item: minio.put(bucket, dict([item])), files.items()))

    remote = limno.crawl(f"s3a://{bucket}/", database="remote")
    local = limno.crawl(write_files(lake, files), database="local")
    assert remote["objects"] == local["objects"]
    assert shape(limno, "remote") == shape(limno, "local")
    assert len(limno.partitions("remote.many")) == 1200
    assert limno.crawl(f"s3://{bucket}", database="remote")["objects"]["opened"] == 0


def test_a_target_may_be_an_object(limno, minio):
    bucket = minio.new_bucket({"ref/clinics/clinics.csv": ROWS})
    (table,) = limno.crawl(f"s3://{bucket}/ref/clinics/clinics.csv")["tables"]
    assert table["location"] == f"s3://{bucket}/ref/clinics/"


@pytest.fixture
def profile(minio, tmp_path):
    """The environment of someone whose keys and endpoint are in a profile alone."""
    (tmp_path / "config").write_text(f"[profile lake]\nregion = us-east-1\nendpoint_url = {minio.url}\n")
    (tmp_path / "keys").write_text(f"[lake]\naws_access_key_id = {KEY}\naws_secret_access_key = {SECRET}\n")
    env = dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"])
    env |= {"AWS_PROFILE": "lake", "AWS_CONFIG_FILE": tmp_path / "config"}
    return env | {"AWS_SHARED_CREDENTIALS_FILE": tmp_path / "keys"}


def test_a_profile_gives_credentials_and_the_endpoint(limno, minio, profile):
    bucket = minio.new_bucket({"t/a.csv": ROWS})
    assert [table["name"] for table in limno.crawl(f"s3://{bucket}", env=profile)["tables"]] == ["t"]


def test_a_profile_is_read_on_a_machine_without_certificate_authorities(limno, minio, profile):
    hide = (
        'for folder in /etc/ssl /etc/pki; do [ ! -d $folder ] || mount -t tmpfs none $folder || exit; done; exec "$@"'
    )
    bare_machine = ["unshare", "--map-root-user", "--mount", "sh", "-c", hide, "sh"]
    if subprocess.run([*bare_machine, "true"], capture_output=True).returncode != 0:
        pytest.skip("this machine allows no mount namespace")
    bucket = minio.new_bucket({"t/a.csv": ROWS})
    env = profile | {"SSL_CERT_FILE": None}
    assert len(limno.crawl(f"s3://{bucket}", env=env, wrapper=bare_machine)["tables"]) == 1


def test_each_failure_names_the_object_the_cause_and_the_remedy(limno, minio):
    bucket = minio.new_bucket({"t/a.csv": ROWS})
    limno.crawl(f"s3://{bucket}")
    before = limno.tables()
    anonymous = {"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None}
    for location, env, cause, remedy in [
        ("s3://no-such-bucket/", {}, "NoSuchBucket", "bucket's name"),
        (f"s3://{bucket}/mistyped/", {}, "no objects", "check the path"),
        (f"s3://{bucket}/", {"AWS_SECRET_ACCESS_KEY": "wrong"}, "SignatureDoesNotMatch", "credentials"),
        (f"s3://{bucket}/", anonymous, "AccessDenied", "no AWS credentials"),
        (
            f"s3://{bucket}/",
            {"AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{free_port()}"},
            "no answer",
            "AWS_ENDPOINT_URL",
        ),
    ]:
        error, fix = limno.run("crawl", location, "--database", "db", env=env, status=1).stderr.splitlines()
        assert error.startswith(f"error: {location}: ") and cause in error
        assert fix.startswith("  fix: ") and remedy in fix
    assert limno.tables() == before


def test_with_listing_allowed_and_reading_denied_nothing_is_made_or_dropped(limno, minio):
    bucket = minio.new_bucket({"t/{a,b}.csv": ROWS, "t/c.csv": ROWS})
    allow = f'"Effect":"Allow","Principal":"*","Action":"s3:ListBucket","Resource":"arn:aws:s3:::{bucket}"'
    minio.s3.put_bucket_policy(Bucket=bucket, Policy=f'{{"Version":"2012-10-17","Statement":[{{{allow}}}]}}')
    anonymous = {"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None}

    denied = limno.crawl(f"s3://{bucket}", env=anonymous, status=1)
    assert [(finding["code"], finding["files"]["count"]) for finding in denied["findings"]] == [("unreadable_file", 2)]
    assert limno.json("tables") == []

    limno.crawl(f"s3://{bucket}")
    before = limno.tables()
    minio.put(bucket, {"t/c.csv": "id,name\n2,Cy\n"})
    assert codes(limno.crawl(f"s3://{bucket}", "--delete-behavior", "delete", env=anonymous)) == {"unreadable_file"}
    assert limno.tables() == before
    assert limno.crawl(f"s3://{bucket}")["objects"]["opened"] == 1
