"""The simulated coins, and reading one's own flips from text, a file or a web address."""

import contextlib
import gzip
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course.data import count_flips, read_flips, simulated_coins
from course.data.flip_text import MAX_SIZE
from course.errors import CourseError

TABLE = b"flip,result\r\n1,H\r\n2,T\r\n3,T\r\n4,H\r\n5,T\r\n"


def test_simulated_coins_never_change():
    assert {name: (*coin.flips, coin.a_true) for name, coin in simulated_coins().items()} == {
        "10 flips": (6, 4, 0.5),
        "100 flips": (41, 59, 0.5),
        "1,000 flips": (509, 491, 0.5),
        "10,000 flips": (5051, 4949, 0.5),
        "40 lopsided flips": (3, 37, 0.05),
    }


@pytest.mark.parametrize(
    "text",
    [
        "HTTHT",
        "htt ht\n",
        "H, T, T, H, T.",
        "Heads tails TAILS head Tail",
        "heads\ntails\ntails\nheads\ntails",
        "10010",
        "1 0 0\n1 0",
        "0 1 0\n1 0",
        "1.0\n0.0\n0.0\n1.0\n0.0",
        "1.000000000000000000e+00\n0.000000000000000000e+00\n0\n1\n0",
        "- H\n- T\n- T\n- H\n- T",
        "1. H\n2. T\n3) T\n4: H\n5 T",
        "\ufeffH\rT\rT\rH\rT",
        "H\u00a0T\u00a0T\tH T",
        "Flips of the coin\nHTTHT",
        "heads\n1\n0\n0\n1\n0",
        "trial\n1\n0\n0\n1\n0",
        "flip,heads\n1,1\n2,0\n3,0\n4,1\n5,0",
        "result,flip\n1,1\n0,2\n0,3\n1,4\n0,5",
        ",result\n0,1\n1,0\n2,0\n3,1\n4,0",
        ",flip,result\n0,1,1\n1,2,0\n2,3,0\n3,4,1\n4,5,0",
        'sep=;\n"Toss";"H/T"\n"1";"H"\n"2";"T"\n"3";"T"\n"4";"H"\n"5";"T"\n;\n',
        "Physics 101, lab 1,,\n2024-03-01 coin flips,,\n,,\nno,side,\n1,H,\n2,T,\n3,T,\n4,H,\n5,T,",
        "Coin flips\n2024-03-01\n\nHTTHT",
        "Heads or tails?\n(1 = heads, 0 = tails)\n1 0 0 1 0",
        "#,Result\n1,H\n2,T\n3,T\n4,H\n5,T\n6,-\n7,-",
        "Flip #,Result\n01,1\n02,0\n03,0\n04,1\n05,0",
        "#,heads\n1,1e+00\n2,-\n3,0\n4,0\n5,1\n6,0",
        "1,2,3,4,5\n1,0,0,1,0",
        "penny,euro\nH,T\nT,H\nT,-",
        "flip,result\n1,-\n2,1\n3,0\n4,0\n5,1\n6,0",
        "flip,result,notes\n1,H,\n,,\n2,T,\n\n3,T,\n4,H,\n5,T,\n,,",
        "result,note\nheads,wobbly\ntails,\ntails,\nheads,\ntails,",
        'flip,heads,Remarks\n1,1,"heads, I think"\n2,0,\n3,0,#2 again\n4,1,"on\nedge"\n5,0,25',
        "My coin\nComment;Side\nfirst try;H\n;T\n;T\n;H\n;T",
        "side, notes\nH, fell, rolled away\nT\nT\nH\nT",
        "Wurf\tSeite\tBemerkung\n1\tH\t\n2\tT\tvom Tisch\n3\tT\t\n4\tH\t\n5\tT\t",
        'result\nH\n""\nT\nT\n\nH\nT',
        ",H,,T\n,T,,H\n,T,,-",
        "H, T, T,\nH, T,",
        "Coin 1\n1\n0\n0\n1\n0",
        "coin 1,coin 2\n1,0\n1,0\n0,-",
        "Astronomy 1\nresult (1 for heads)\n1\n0\n0\n1\n0",
        "Astronomy 1\nHTTHT",
        "Flips that I didn't drop\nHTTHT",
    ],
)
def test_every_form_gives_the_same_counts(text):
    assert count_flips(text) == (2, 3)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("H\n\nT\nedge\nH", 4, "'edge' is not a flip"),
        ("HTXH\nHHTT", 1, "'htxh' is not a flip"),
        ("H T oops H\nH T", 1, "'oops' is not a flip"),
        ("haeds\ntails", 1, "'haeds' is not a flip"),
        ("heads tails oops\ntails", 1, "'oops' is not a flip"),
        ("H,T\nH,#N/A,T", 2, "'#n/a' is not a flip"),
        ("#,tails\n1,1\n2,0\n3,0", 1, "say that 1 is tails"),
        ("result\nNaN\n1\n0", 2, "'nan' is not a flip"),
        ("flip,result\n,1\n2,0\n3,0", 2, "column 1 is empty"),
        ("flip,result\n1,H\n2,\n3,T", 3, "column 2 is empty"),
        ("flip;result\n1;H\n2;T\n3;", 4, "column 2 is empty"),
        ('"1","H"\n"2",""\n"3","T"', 2, "column 2 is empty"),
        ("penny\teuro\nH\tT\n\tH\nT\tT", 3, "column 1 is empty"),
        ("penny,euro\nH,T\nT,H\nT,", 4, "column 2 is empty"),
        ("H,T,,H", 1, "column 3 is empty"),
        ("1,2,3,4\n1,0,0,", 2, "column 4 is empty"),
        ("1 H\n2\n3 T", 2, "the row number 2 and a flip"),
        ("result\nabout 1\n0\n1", 2, "heading may hold a flip"),
        ("about 1\n0\n1", 1, "heading may hold a flip"),
        ("My coin\nresult\n\nmaybe 0?\nedge\n0\n1", 4, "heading may hold a flip"),
        ("result\nmaybe heads\nH\nT", 2, "'maybe' is not a flip"),
        ('side,notes\nH,"two\nlines"\nT,\nedge,fell', 5, "'edge' is not a flip"),
        ("flip,side,notes\n1,H,\n2,,lost it\n3,T,", 3, "column 2 is empty"),
        ('side,notes\nH,\nT,"left open\nH,\nT,', 3, "never closed"),
        ("penny,euro\nH,kop\nT,munt\nT,kop", 2, "'kop' is not a flip"),
        ("penny,euro\nH,haeds\nT,-\nT,-", 2, "'haeds' is not a flip"),
        ("penny,euro\nH,T\nT,fell off\nT,H", 3, "'fell' is not a flip"),
        ("1O01\n1001", 1, "is not a flip"),
        ("monday: HTTH\nHT", 1, "'monday' is not a flip"),
        ("1,edge\n2,H\n3,T", 1, "'edge' is not a flip"),
        ("1\n2\n1", 2, "'2' is not a flip"),
        ("1\n-1\n1", 2, "'-1' is not a flip"),
        ("1\n0.5", 2, "'0.5' is not a flip"),
        ("4 heads\n6 tails", 1, "'4' is not a flip"),
        ("heads,tails\n4,6", 2, "'4' is not a flip"),
        ("side\nH\nT\ntotal,2", 4, "'total' is not a flip"),
        ("yes\nno\nyes", 3, "'yes' is not a flip"),
        ("__import__('os').getcwd()", 1, "is not a flip"),
        ("H\nT\n1", 3, "mixes letters and digits"),
        ("heads,tails\n1,0\n0,1\n0,1", 1, "say that 1 is tails"),
        ("1,H\n2,T\n4,T", 3, "expected the row number 3"),
        ("0,1\n1,0", 1, "row numbers or flips"),
        ("flip,result\n1,0", 2, "row numbers or flips"),
        ("10,1\n11,0", 1, "a number or a run"),
        ("1;1,0\n2;0,0\n3;1,0", 1, "'1,0' is not a flip"),
        ("1,0\n0,0\n1,0", 1, "could be decimals"),
        ("H-T-T-H-T", 1, "is not a flip"),
        ("['H', 'T']", 1, "is not a flip"),
        ("HTT\nHT  # then it rolled away", 2, "'#' is not a flip"),
        ("| side |\n|---|\n| H |", 2, "'---' is not a flip"),
        ("flip,tails\n1,1\n2,0\n3,0", 1, "say that 1 is tails"),
        ("coded as 0 = heads\n1 0 0", 1, "say that 1 is tails"),
    ],
)
def test_anything_else_names_the_line(text, line, cause):
    with pytest.raises(CourseError, match=f"^Line {line}: .*{cause}"):
        count_flips(text)


@pytest.mark.parametrize("text", ["", " \n,,\n"])
def test_no_flips_is_an_error(text):
    with pytest.raises(CourseError, match="no flips"):
        count_flips(text)


@given(
    flips=st.lists(st.booleans(), min_size=3, max_size=120),
    names=st.sampled_from(["TH", "th", "01", ("Tails", "Heads"), ("0.0", "1.0")]),
    separator=st.sampled_from([",", ";", "\t", " ", "|", ", "]),
    first_number=st.sampled_from([None, 0, 1]),
    heading=st.sampled_from([[], ["result"], ["My coin, 3 May", "", "flip result"]]),
    newline=st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_any_table_is_counted(flips, names, separator, first_number, heading, newline):
    rows = [names[flip] for flip in flips]
    if first_number is not None:
        rows = [f"{n}{separator}{row}" for n, row in enumerate(rows, start=first_number)]
    assert count_flips(newline.join(heading + rows)) == (sum(flips), len(flips) - sum(flips))


@given(
    table=st.integers(2, 4).flatmap(
        lambda width: st.lists(st.tuples(*[st.sampled_from("HT")] * width), min_size=2, max_size=8)
    ),
    separator=st.sampled_from([",", ";", "\t", " | "]),
    numbered=st.booleans(),
    data=st.data(),
)
def test_an_emptied_cell_is_named_and_a_dash_mends_it(table, separator, numbered, data):
    line = data.draw(st.integers(1, len(table)))
    column = data.draw(st.integers(-len(table[0]), -1))

    def text(cell):
        rows = [[str(n)] * numbered + list(row) for n, row in enumerate(table, start=1)]
        rows[line - 1][column] = cell
        return "\n".join(map(separator.join, rows))

    with pytest.raises(CourseError, match=f"^Line {line}: column . is empty"):
        count_flips(text(""))
    assert count_flips(text("-")) == (text("-").count("H"), text("-").count("T"))


@given(st.text() | st.text("HT012²٣,.;#= \nx"))
def test_any_text_gives_counts_or_one_line(text):
    try:
        assert sum(count_flips(text)) > 0
    except CourseError as error:
        assert len(str(error).splitlines()) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_file_is_read(tmp_path, encoding):
    path = tmp_path / "flips.csv"
    path.write_bytes("Münzwürfe\n".encode(encoding) + TABLE)
    assert read_flips(path) == read_flips(str(path)) == (2, 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(None, "Could not read", id="missing"),
        pytest.param(b"H\nQ", "Line 2", id="slip"),
        pytest.param("H\nT".encode("utf-16"), "not UTF-8 text", id="UTF-16"),
        pytest.param(b"H" * (MAX_SIZE + 1), "limit of 2 MB", id="large"),
    ],
)
def test_bad_file_is_named(tmp_path, content, cause):
    path = tmp_path / "flips.csv"
    if content:
        path.write_bytes(content)
    with pytest.raises(CourseError, match=f"flips.csv: .*{cause}"):
        read_flips(path)


def test_typed_text_has_the_same_limit():
    assert count_flips("H" * MAX_SIZE) == (MAX_SIZE, 0)
    with pytest.raises(CourseError, match="limit of 2 MB"):
        count_flips("H" * (MAX_SIZE + 1))


class Website(BaseHTTPRequestHandler):
    """Each path's reply is a start, and then a piece that repeats for ever after a pause."""

    OK = b"HTTP/1.0 200 OK\r\n"
    GZIP = OK + b"Content-Encoding: gzip\r\n\r\n"
    MOVED = b"HTTP/1.0 302 Found\r\nLocation: /flips.csv\r\n\r\n"
    REPLIES = {
        "/flips.csv": (OK + b"\r\n" + TABLE, b"", 0),
        "/packed": (GZIP + gzip.compress(TABLE), b"", 0),
        "/moved": (MOVED, b"", 0),
        "/moved-with-endless-body": (MOVED, b"x", 0.02),
        "/missing": (b"HTTP/1.0 404 Not Found\r\n\r\nHT", b"", 0),
        "/login": (OK + b"\r\n<!DOCTYPE html>\n<p>Sign in</p>", b"", 0),
        "/cut-short": (OK + b"Content-Length: 50\r\n\r\nHT", b"", 0),
        "/endless": (OK + b"\r\n", b"H" * 65536, 0),
        "/large-once-unpacked": (GZIP + gzip.compress(b"H" * 2 * MAX_SIZE), b"", 0),
        "/slow-body": (OK + b"\r\n", b"H", 0.02),
        "/slow-headers": (OK + b"Server: ", b"x", 0.02),
    }

    def do_GET(self):
        start, piece, pause = self.REPLIES[self.path]
        with contextlib.suppress(OSError):
            self.wfile.write(start)
            while piece and not self.server.closing.wait(pause):
                self.wfile.write(piece)


@pytest.fixture
def website(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Website) as server:
        server.closing = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.closing.set()
        server.shutdown()


@pytest.mark.parametrize("path", ["/flips.csv", "/packed", "/moved", "/moved-with-endless-body"])
def test_address_is_read(website, path):
    assert read_flips(website + path) == (2, 3)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/missing", "error 404"),
        ("/login", "web page"),
        ("/cut-short", "download failed"),
        ("/endless", "limit of 2 MB"),
        ("/large-once-unpacked", "limit of 2 MB"),
    ],
)
def test_bad_download_is_named(website, path, cause):
    with pytest.raises(CourseError, match=f"{path}: .*{cause}"):
        read_flips(website + path)


@pytest.mark.parametrize("path", ["/slow-body", "/slow-headers"])
def test_time_out_covers_the_whole_download(website, path):
    with pytest.raises(CourseError, match="more than 0.2 s"):
        read_flips(website + path, timeout=0.2)


def test_server_that_is_down_is_named(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(CourseError, match="ConnectionError"):
            read_flips(f"http://127.0.0.1:{not_listening.getsockname()[1]}/flips.csv")


def test_only_web_addresses_are_fetched(website):
    with pytest.raises(CourseError, match="must start with https://"):
        read_flips(website.replace("http", "ftp") + "/flips.csv")


def test_importing_the_data_loads_neither_requests_nor_the_grader():
    script = "import sys, course.data; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"requests", "nbgrader"} & set(loaded)
    parts = {name.split(".")[1] for name in loaded if name.startswith("course.")}
    assert parts == {"data", "errors"}
