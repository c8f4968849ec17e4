import pytest

from support import browsers


@pytest.fixture(scope="package", params=["chromium", "webkit", "firefox"])
def phone(request, tmp_path_factory):
    if request.param == "chromium":
        started = browsers.chromium(request.getfixturevalue("browser"))
    else:
        started = getattr(browsers, request.param)(tmp_path_factory.mktemp(request.param))
    with started as phone:
        yield phone
