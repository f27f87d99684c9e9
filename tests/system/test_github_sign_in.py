import gzip
import re

import pytest
import requests

from tests.support.factories import table


@pytest.fixture
def sign_in(site, github):
    def as_(login):
        github.signing_in, session = login, requests.Session()
        session.get(f"{site.url}/accounts/login/")
        session.home = post(session, f"{site.url}/accounts/github/login/").text
        return session

    site.environment |= {"DOCATHON_GITHUB_CLIENT_ID": "id", "DOCATHON_GITHUB_CLIENT_SECRET": "secret"}
    return as_


def post(session, url, **data):
    return session.post(url, data | {"csrfmiddlewaretoken": session.cookies["csrftoken"]})


def test_what_someone_did_by_comment_is_theirs_by_numeric_id(site, github, sign_in):
    docs = github.repo("teapot/docs")
    docs.comment(1, "ann", "/claim 2")
    site.run("import", docs.issue(1, table(3)), "--event=tea")
    site.run("sync")
    site.serve()
    github.rename_user("ann", "anna")
    assert "teapot.brew_2" not in sign_in("ann").home
    assert "teapot.brew_2" in sign_in("anna").home
    assert "teapot.brew_2" in sign_in("anna").home
    assert requests.get(f"{site.url}/accounts/signup/").status_code == 404
    assert "password" not in requests.get(f"{site.url}/accounts/login/").text


def test_the_administrator_binds_their_account_and_then_signs_in_with_github(site, sign_in):
    admin = requests.Session()
    site.serve()
    admin.get(site.admin_link())
    assert "New event" not in sign_in("admin").home
    own_form = re.search(r'action="(/people/\d+/)" class="inline"', admin.get(f"{site.url}/people/").text)[1]
    assert "cannot be undone" in post(admin, site.url + own_form, login="typo").text
    post(admin, site.url + own_form, login="olga", confirmed="")
    assert "New event" in sign_in("olga").home


def test_no_email_from_github_is_stored(site, github, sign_in):
    site.serve()
    github.user("ann")["email"] = "ann@example.org"
    for _first_and_later in range(2):
        assert "Sign out" in sign_in("ann").home
    site.run("backup", "all.gz")
    assert b"ann@example.org" not in gzip.decompress((site.folder / "all.gz").read_bytes())
