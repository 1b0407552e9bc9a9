import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from roast_absa.cli import main
from roast_absa.corpus import dmaste, download, release

# The hashes are those of `git hash-object`.
CONTENT = {"a.txt": b"hello\n", "b.txt": b"test content\n"}
PINS = [
    release.Pin("owner/Corpus", "c0ffee", "data/a.txt", "ce013625030ba8dba906f756967f9e9ca394464a"),
    release.Pin("owner/Corpus", "c0ffee", "data/b.txt", "d670460b4b4aece5915caf5c68d12f560a9fe3e4"),
]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix("/owner/Corpus/c0ffee/data/")
        self.server.asked.append(name)
        planned = self.server.faults.get(name)
        fault = planned.pop() if planned else None
        if fault == "absent":
            self.send_error(404)
            return
        if isinstance(fault, tuple):
            self.send_response(fault[0])
            if fault[1]:
                self.send_header("Retry-After", fault[1])
            self.end_headers()
            return
        body = {"altered": b"something else", "huge": b"x" * 1000}.get(fault, CONTENT[name])
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:3] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("ROAST_DATA", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(release, "pins", lambda: PINS)
    monkeypatch.setattr(download, "MAX_FILE_BYTES", 100)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.faults = [], {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def run(server):
    return CliRunner().invoke(main, ["download", "--mirror", f"http://127.0.0.1:{server.server_port}/"])


def stored(folder):
    return {path.name: path.read_bytes() for path in (folder / "Corpus" / "data").iterdir()}


def test_files_are_fetched_once(server, tmp_path):
    assert "2 fetched, 0 already there" in run(server).stdout
    assert "0 fetched, 2 already there" in run(server).stdout
    assert stored(tmp_path) == CONTENT
    assert server.asked == ["a.txt", "b.txt"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [("altered", "not the pinned"), ("absent", "HTTP 404"), ("cut", "connection"), ("huge", "larger than")],
)
def test_a_fault_leaves_no_half_file_and_the_next_run_resumes(server, tmp_path, fault, message):
    server.faults = {"b.txt": [fault] * 9}
    result = run(server)
    assert (result.exit_code, type(result.exception)) == (1, SystemExit)
    assert message in result.stderr
    assert "b.txt" in result.stderr
    assert stored(tmp_path) == {"a.txt": CONTENT["a.txt"]}

    server.asked, server.faults = [], {}
    assert run(server).exit_code == 0
    assert (server.asked, stored(tmp_path)) == (["b.txt"], CONTENT)


def test_one_cut_connection_is_retried(server, tmp_path):
    server.faults = {"a.txt": ["cut"]}
    assert run(server).exit_code == 0
    assert stored(tmp_path) == CONTENT


@pytest.mark.parametrize("status", [429, 503])
def test_a_short_wait_that_the_server_asks_for_is_kept(server, tmp_path, monkeypatch, status):
    waits = []
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=waits.append))
    server.faults = {"a.txt": [(status, "7")]}
    assert run(server).exit_code == 0
    assert (waits, server.asked, stored(tmp_path)) == ([7], ["a.txt", "a.txt", "b.txt"], CONTENT)


@pytest.mark.parametrize(
    ("wait", "requests", "advice"),
    [
        ("3600", 1, "in 3600 seconds"),
        ("Fri, 01 Jan 2100 00:00:00 GMT", 1, "after Fri"),
        (None, 1, "later"),
        ("0", 3, "in 0 seconds"),
    ],
)
def test_a_server_that_limits_requests_is_asked_for_no_other_file(server, wait, requests, advice):
    server.faults = {"a.txt": [(429, wait)] * 9}
    result = run(server)
    assert (result.exit_code, server.asked) == (1, ["a.txt"] * requests)
    assert f"Try again {advice}" in result.stderr
    assert "git clone" in result.stderr and "git -C Corpus checkout c0ffee" in result.stderr


def test_an_absent_file_does_not_stop_the_others(server, tmp_path):
    server.faults = {"a.txt": ["absent"]}
    assert run(server).exit_code == 1
    assert stored(tmp_path) == {"b.txt": CONTENT["b.txt"]}


def test_an_edited_file_is_restored_and_the_edit_kept(server, tmp_path):
    run(server)
    (tmp_path / "Corpus/data/a.txt").write_bytes(b"my corrections")
    server.faults = {"a.txt": ["altered"]}
    run(server)
    assert stored(tmp_path)["a.txt"] == b"my corrections"
    assert "your version is kept" in run(server).stdout
    assert sorted(stored(tmp_path).values()) == sorted([*CONTENT.values(), b"my corrections"])


def test_the_manifest_pins_exactly_the_files_that_are_read():
    read = [
        release.relative_path(domain, split, view)
        for view, domains in release.VIEWS.items()
        for domain in domains
        for split in release.SPLITS
    ]
    products = (*dmaste.TRAINING_DOMAINS, *dmaste.UNSEEN_DOMAINS)
    read += [dmaste.relative_path(domain, split) for domain in products for split in dmaste.splits(domain)]
    assert sorted(pin.relative_path for pin in release.pins()) == sorted(read)


def test_downloads_go_to_the_checkout_or_the_cache_but_never_into_an_installed_package(tmp_path, monkeypatch):
    monkeypatch.delenv("ROAST_DATA", raising=False)
    monkeypatch.setenv("ROAST_HOME", str(tmp_path / "out"))
    monkeypatch.setattr(release, "BUNDLE", tmp_path)
    assert "roast-absa" in release.root().parts
    assert not release.root().is_relative_to(tmp_path)
    (tmp_path / "pyproject.toml").touch()
    assert release.root() == tmp_path / "out/data/downloads"
    (tmp_path / "data/downloads").mkdir(parents=True)
    assert release.root() == tmp_path / "data/downloads"
