import pytest
from rigs.limno import Limno


@pytest.fixture(params=["sqlite", "postgres"])
def new_limno(request, tmp_path_factory):
    """Makes a Limno on an empty catalog, of each kind of store in turn."""

    def make():
        postgres = request.getfixturevalue("postgres") if request.param == "postgres" else None
        return Limno(tmp_path_factory.mktemp("home"), postgres and postgres.url(postgres.new_database()))

    return make
