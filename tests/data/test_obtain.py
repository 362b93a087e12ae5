import hashlib

import pytest
from formats import KEYS, LONG
from helpers import cleaned, refusal, send, serving

from causalcog.data.obtain import MIRROR, obtain
from causalcog.errors import UserError
from causalcog.files import sha256

BODY = b"a,b\n1,2\n"
CHECKSUM = hashlib.sha256(BODY).hexdigest()


@pytest.fixture
def target(tmp_path, monkeypatch):
    monkeypatch.delenv(MIRROR, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "data" / "study" / "file.csv"


def test_download(target):
    with serving(lambda handler: send(handler, BODY)) as address:
        obtain(f"{address}/file.csv", CHECKSUM.upper(), target)
    assert target.read_bytes() == BODY


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"body": b"other"}, "the study file expects"),
        ({"body": b"", "status": 404}, f"answered 404.*{MIRROR}.*make example"),
        ({"body": BODY[:3], "length": len(BODY)}, "cut off"),
    ],
)
def test_a_failed_download_leaves_nothing(target, reply, message):
    with (
        serving(lambda handler: send(handler, **reply)) as address,
        pytest.raises(UserError, match=message),
    ):
        obtain(f"{address}/file.csv", CHECKSUM, target)
    assert not any(target.parent.iterdir())


def test_a_mirror_replaces_the_network(target, tmp_path, monkeypatch):
    monkeypatch.setenv(MIRROR, str(tmp_path / "mirror"))
    requests = []
    with serving(requests.append) as address:
        with pytest.raises(UserError, match=r"there is no .*mirror/study/file\.csv"):
            obtain(f"{address}/file.csv", CHECKSUM, target)
        (tmp_path / "mirror" / "study").mkdir(parents=True)
        (tmp_path / "mirror" / "study" / "file.csv").write_bytes(BODY)
        obtain(f"{address}/file.csv", CHECKSUM, target)
    assert target.read_bytes() == BODY
    assert not requests


def test_a_busy_server_is_asked_again_when_it_says(target, monkeypatch):
    waits, replies = [], iter([(429, "7"), (503, None), (200, None)])
    monkeypatch.setattr("urllib3.util.retry.time.sleep", waits.append)

    def respond(handler):
        status, after = next(replies)
        handler.send_response(status)
        handler.send_header("Content-Length", len(BODY))
        if after:
            handler.send_header("Retry-After", after)
        handler.end_headers()
        handler.wfile.write(BODY)

    with serving(respond) as address:
        obtain(f"{address}/file.csv", CHECKSUM, target)
    assert (target.read_bytes(), waits) == (BODY, [7, 1])


def test_no_server_fails_without_waiting(target, monkeypatch):
    monkeypatch.setattr("urllib3.util.retry.time.sleep", (waits := []).append)
    with serving(print) as address:
        pass
    with pytest.raises(UserError, match="no answer from the server"):
        obtain(f"{address}/file.csv", CHECKSUM, target)
    assert not waits


def test_a_mirror_finds_a_file_by_its_checksum(target, tmp_path, monkeypatch):
    for place, body in (("study/file.csv", b"another"), ("paper/first.csv", BODY)):
        (tmp_path / "mirror" / place).parent.mkdir(parents=True)
        (tmp_path / "mirror" / place).write_bytes(body)
    monkeypatch.setenv(MIRROR, str(tmp_path / "mirror"))
    obtain("http://127.0.0.1/file.csv", CHECKSUM, target)
    assert target.read_bytes() == BODY


def test_names_tell_addresses_apart_and_give_their_formats(target, tmp_path):
    LONG[:4].to_excel(tmp_path / "a.xlsx", index=False)
    LONG[4:].to_json(tmp_path / "b.json", orient="records")

    def respond(handler):
        send(handler, (tmp_path / handler.path.split("/")[1]).read_bytes())

    with serving(respond) as address:
        names = ("a.xlsx", "b.json")
        files = [{"url": f"{address}/{n}/download", "sha256": sha256(tmp_path / n)} for n in names]
        assert "Give each a `name`" in refusal(tmp_path, files=files, **KEYS)
        named = [file | {"name": name} for file, name in zip(files, names)]
        assert len(cleaned(tmp_path, files=named, **KEYS)["clean"]) == len(LONG)
