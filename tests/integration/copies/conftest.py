import pytest
from rigs.copies import NO_GRACE, WAYS, open_site


@pytest.fixture
def local(request):
    with open_site("local", request) as site:
        yield site


@pytest.fixture(params=WAYS)
def site(request):
    with open_site(request.param, request) as site:
        yield site


@pytest.fixture(params=WAYS)
def hasty_site(request):
    """Its crawls keep no replaced file for the queries that may still read it."""
    with open_site(request.param, request, NO_GRACE) as site:
        yield site
