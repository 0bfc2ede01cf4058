"""The workbench as a team deploys it: on PostgreSQL, behind nginx with HTTPS on loopback."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.workbench import free_port, listening, serving
from lexforge.curation.accounts import issue_secret, revoke
from lexforge.curation.opinions import set_twice_share
from lexforge.store import queue

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
MANUAL = Path(__file__).parents[2] / "docs" / "teams.md"

pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="needs nginx")


@pytest.fixture
def store_location(postgres_url):
    return postgres_url


@contextmanager
def proxying(url, folder):
    """With the manual's own configuration."""
    (location,) = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = ["-keyout", folder / "key.pem", "-out", folder / "certificate.pem"]
    subprocess.run([*certify.split(), *files], check=True, capture_output=True)
    port, buffers = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off; {" ".join(f"{each}_temp_path {each};" for each in buffers)}
            server {{
                listen 127.0.0.1:{port} ssl;
                ssl_certificate certificate.pem; ssl_certificate_key key.pem;
                {location.replace("http://127.0.0.1:8501", url)}
            }}
        }}""")
    with listening([NGINX, "-p", folder, "-e", "stderr", "-c", "nginx.conf"], port, {}):
        yield f"https://127.0.0.1:{port}"


def test_signing_in_second_opinions_downloads_and_revoking(
    queued, store_location, new_reviewer, enqueue, tmp_path
):
    ana, boris = (new_reviewer(ignore_https_errors=True) for _ in range(2))
    set_twice_share(queued, 1)
    enqueue(queued, "dron", "klon", "blon")
    with serving(store_location) as behind, proxying(behind, tmp_path) as url:
        ana.page.goto(url)
        ana.sees("text=Nobody has an account")  # although every address is loopback
        ana.sign_in(url, "ana", issue_secret(queued, "ana"))
        ana.page.reload()
        ana.reads("#word:text-is('dron')")
        assert [
            each["secure"] for each in ana.page.context.cookies() if "lexf" in each["name"]
        ] == [True]

        ana.presses("1")
        ana.sees("#word:text-is('klon')")
        boris.sign_in(url, "boris", issue_secret(queued, "boris"))
        boris.reads(".badge:text-is('second opinion')")
        boris.presses("t")
        boris.sees("#word:text-is('blon')")

        boris.opens("Export", "text=Download the diff")
        boris.clicks("Prepare the file")
        boris.sees("button:has-text('Download') >> nth=1")
        ana.reads("#word:text-is('klon')")
        ana.presses("1")
        ana.sees("#last:has-text('accept klon')")
        assert 'lm="klon"' in boris.downloads("Download")
        assert 'lm="klon"' in boris.downloads("Download the diff")

        boris.opens("Progress", "text=Disagreements to settle: 1")
        boris.sees("text=1 for a second opinion")
        ana.presses("u")
        ana.is_told("Undone: klon")
        assert '"undo"' in boris.downloads("Download the log")

        revoke(queued, "boris")
        boris.clicks("Download the log")
        boris.sees("[data-testid=stDownloadButtonError]")
        boris.clicks("Uphold")
        boris.sees("input[type=password]")
        with queued.store.reading() as db:
            assert queue.holders(db) == {"klon": "ana"}

        ana.clicks("Sign out")
        ana.sees("input[type=password]")
        ana.page.reload()
        ana.sees("input[type=password]")
        with queued.store.reading() as db:
            assert not queue.holders(db)
