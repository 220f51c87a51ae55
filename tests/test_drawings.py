"""Drawings of results and of the schema: what they hold, and how Chromium shows them."""

import json
import re
import sys

import arcadedb_embedded as arcadedb
import browser
import pytest

pytest.importorskip("pyvis")

HOSTILE = (
    "</script><script>document.title='ran'</script><!--<script>\"'&amp;"
    "<img src=missing.png onerror=\"document.title='ran'\">\x1b[2J\u202e"
)
SPELLED = HOSTILE.replace("\x1b", "\\x1b").replace("\u202e", "\\u202e")
FRIENDS = """
CREATE (a:Person {born: 1970, name: 'Ida'})-[:KNOWS {since: 2001}]->(b:Person:Actor {name: 'Bo'}),
       (a)-[:KNOWS]->(b), (b)-[:KNOWS]->(a), (a)-[:OWES]->(a), (a)-[:OWES]->(a), (b)-[:LIVES_IN]->(:City {cityId: 7})
"""
PATHS = "MATCH p = ()-->() RETURN p"


def cypher(db, text, /, **parameters):
    return db.command("opencypher", text, parameters)


def scene_of(drawing):
    return json.loads(re.search(r'id="scene">(.*?)</script>', drawing.to_html())[1])


def captions(drawing, marks="nodes"):
    return sorted(mark["caption"] for mark in scene_of(drawing)[marks])


def test_captions(db):
    cypher(db, FRIENDS)
    results = cypher(db, PATHS)
    assert captions(results.draw()) == ["Bo", "City 7", "Ida"]
    assert captions(results.draw("born")) == ["1970", "Bo", "City 7"]
    assert captions(results.draw(lambda record: record.get_type_name()[0])) == ["A", "C", "P"]
    by_type = results.draw({"Actor": lambda actor: actor.get("name") * 2, "City": "", "KNOWS": "since"})
    assert captions(by_type) == ["", "BoBo", "Ida"]
    assert captions(by_type, "arrows") == ["2001", "KNOWS", "KNOWS", "LIVES_IN", "OWES", "OWES"]
    assert results.count() == 6
    for wrong in ({"captions": 3}, {"captions": {"City": 3}}, {"limit": 0}, {"height": '1"'}):
        with pytest.raises(arcadedb.ArgumentError, match=next(iter(wrong))):
            cypher(db, PATHS).draw(**wrong)


def test_a_drawing_is_capped_and_leaves_the_rows_unread(db):
    cypher(db, "CREATE (h:Hub) WITH h UNWIND range(1, 5000) AS i CREATE (h)-[:TO {i: i}]->(:Leaf {tags: [date()]})")
    results = db.query("sql", "SELECT FROM TO")
    assert results.draw().summary == "Only the first 250 vertices and 249 edges; draw(limit=1000) shows more"
    assert results.draw(limit=10_001).summary == "5,001 vertices and 5,000 edges"
    assert results.draw(limit=1).summary.startswith("Only the first 0 vertices")
    assert results.to_list() == [{"i": i} for i in range(1, 5001)]
    endless = "MATCH (h:Hub) UNWIND range(1, 1000000) AS i UNWIND range(1, 1000000) AS j RETURN "
    assert "1 vertex and 0 edges of the first 10,000 rows" in cypher(db, endless + "h").draw().summary
    assert "the first 10,000 rows hold no vertices or edges" in cypher(db, endless + "j").draw().summary


def test_nothing_to_draw(db):
    assert "has no types" in repr(db.schema.draw())
    assert "has no rows" in cypher(db, PATHS).draw()._repr_html_()
    results = cypher(db, "RETURN 1")
    assert "hold no vertices or edges" in repr(results.draw())
    results.count()
    assert "all rows have been read" in repr(results.draw())


def test_the_schema_shows_what_edges_really_join(db):
    cypher(db, FRIENDS)
    db.command(
        "sqlscript",
        "CREATE DOCUMENT TYPE Log; INSERT INTO Log SET line = 'x'; CREATE EDGE TYPE UNUSED;"
        "CREATE EDGE TYPE LOVES EXTENDS KNOWS; CREATE EDGE LOVES FROM (SELECT FROM City) TO (SELECT FROM City);"
        "CREATE PROPERTY City.cityId LONG; CREATE INDEX ON City (cityId) UNIQUE",
    )
    scene = scene_of(db.schema.draw())
    nodes = {node["id"]: node for node in scene["nodes"]}
    assert sorted(nodes) == ["Actor", "Actor~Person", "City", "Log", "Person"]
    assert (nodes["Log"]["heading"], nodes["Log"]["details"]) == ("Log: 1 document", [["line", "not declared"]])
    assert nodes["City"]["details"] == [["cityId", "LONG, unique"]]
    assert sorted((*arrow["ends"], arrow["caption"]) for arrow in scene["arrows"]) == [
        ("Actor~Person", "Actor", "extends"),
        ("Actor~Person", "City", "LIVES_IN\n1"),
        ("Actor~Person", "Person", "KNOWS\n1"),
        ("Actor~Person", "Person", "extends"),
        ("City", "City", "LOVES\n1"),
        ("Person", "Actor~Person", "KNOWS\n2"),
        ("Person", "Person", "OWES\n2"),
    ]
    assert scene["summary"] == "4 vertex types, 5 edge types, 1 document type; no edges of UNUSED"
    capped = db.schema.draw(limit=2)
    assert (len(scene_of(capped)["nodes"]), capped.summary[:16]) == (2, "Only the largest")


def test_joins_follow_vertices_that_change_their_type(db):
    cypher(db, "UNWIND range(1, 5000) AS i CREATE (:A {i: i})-[:R]->(:B {i: i})")
    grouped = "SELECT @type AS type, @out.@type AS source, @in.@type AS target, count(*) AS count FROM R "
    grouped += "GROUP BY type, source, target ORDER BY source, target"
    changes = [
        "MATCH (a:A {i: 4000}) SET a:C",
        "MATCH (b:B) REMOVE b:B SET b:D",
        "MATCH (d:D {i: 9}) CREATE (d)-[:R]->(d)",
    ]
    for change in ["RETURN 1", *changes]:
        with db.transaction():
            cypher(db, change)
            assert cypher(db, "CALL db.schema.joins()").to_list() == db.query("sql", grouped).to_list()


def test_a_missing_package_and_a_bad_path(db, tmp_path, monkeypatch):
    with pytest.raises(arcadedb.StorageError, match="cannot be saved"):
        db.schema.draw().save(tmp_path / "no" / "folder.html")
    monkeypatch.setitem(sys.modules, "pyvis", None)
    with pytest.raises(arcadedb.MissingPackageError, match=r"\[draw\]"):
        db.schema.draw()


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with browser.start(tmp_path_factory.mktemp("profile")) as driver:
        yield driver


def visit(chromium, page):
    chromium.get("about:blank")
    browser.requests(chromium)
    chromium.get(page.as_uri())


def hover(chromium, point):
    """Moves the mouse to a point of the canvas, which is a JavaScript expression, and returns the text that appears."""
    from selenium.webdriver import ActionChains

    browser.wait_until(chromium, "document.body.dataset.ready")
    x, y = chromium.execute_script(
        f"const at = network.canvasToDOM({point}), graph = byId('graph');"
        "return [at.x - graph.clientWidth / 2, at.y - graph.clientHeight / 2].map(Math.round)"
    )
    ActionChains(chromium, 0).move_to_element_with_offset(chromium.find_element("id", "graph"), x, y).perform()
    return browser.wait_until(chromium, "!details.hidden && details.innerText")


def node(caption):
    return f"network.getPosition(scene.nodes.findIndex((mark) => mark.caption.startsWith('{caption}')))"


def check_colours(chromium):
    """Every node must be painted, in the colour that the legend gives its type. Returns those colours."""
    painted, legend = chromium.execute_script(
        """const drawn = document.querySelector('canvas');
        const canvas = new OffscreenCanvas(drawn.width, drawn.height).getContext('2d', {willReadFrequently: true});
        canvas.drawImage(drawn, 0, 0);
        const colourOf = ({x, y}) => `rgb(${canvas.getImageData(x, y, 1, 1).data.slice(0, 3).join(', ')})`;
        return [scene.nodes.map((mark, id) => [mark.type, colourOf(network.canvasToDOM(network.getPosition(id)))]),
                [...document.querySelectorAll('#legend .node')]
                    .map((swatch) => [swatch.nextSibling.innerText, swatch.style.background])]"""
    )
    assert set(map(tuple, painted)) == set(map(tuple, legend))
    return set(dict(legend).values())


def test_a_saved_drawing_renders_and_shows_properties(db, chromium, tmp_path):
    cypher(db, FRIENDS)
    page = tmp_path / "graph.html"
    cypher(db, PATHS).draw().save(page)
    visit(chromium, page)
    assert re.fullmatch(r"Person #\d+:0\s+born\s+1970\s+name\s+Ida", hover(chromium, node("Ida")))
    middles = "scene.arrows.map((_, id) => network.body.edges[id].edgeType.getPoint(0.5))"
    assert "2001" in hover(chromium, f"{middles}[scene.arrows.findIndex((mark) => mark.details.length)]")
    assert len({(round(at["x"] / 10), round(at["y"] / 10)) for at in chromium.execute_script(f"return {middles}")}) == 6
    assert len(check_colours(chromium)) == 3
    assert chromium.find_element("id", "summary").text == "3 vertices and 6 edges"
    assert (browser.requests(chromium), chromium.get_log("browser")) == ([page.as_uri()], [])


def test_a_capped_drawing_is_all_in_view_and_says_so(db, chromium, tmp_path):
    cypher(db, "UNWIND range(1, 1000) AS i CREATE (:A {i: i})-[:R]->(:B)")
    cypher(db, PATHS).draw().save(tmp_path / "graph.html")
    visit(chromium, tmp_path / "graph.html")
    assert hover(chromium, "network.getPosition(0)").startswith("A #")
    assert len(check_colours(chromium)) == 2
    assert chromium.find_element("id", "summary").text.startswith("Only the first 333 vertices and 166 edges")


def test_several_drawings_share_a_page_and_stored_text_runs_nothing(db, chromium, tmp_path):
    name = "<img src=a onerror=alert(1)>"
    cypher(db, f"CREATE (a:`{name}` {{`{name}`: $text}})-[:`{name}2` {{note: $text}}]->(a)", text=HOSTILE)
    results = cypher(db, "MATCH (a)-[r]->() RETURN a, r, r.note AS note")
    page = tmp_path / "notebook.html"
    page.write_text(
        f"<meta charset=utf-8><link rel=icon href=data:,><title>Notebook</title>{results.draw()._repr_html_()}"
        f"<div style='color:#eee'>{db.schema.draw()._repr_html_()}</div>{results._repr_html_()}",
        "utf-8",
    )
    visit(chromium, page)
    assert (chromium.title, chromium.find_elements("css selector", "img, script")) == ("Notebook", [])
    for frame, wanted, paper in ((0, SPELLED, "rgb(255, 255, 255)"), (1, name, "rgb(21, 24, 28)")):
        chromium.switch_to.default_content()
        chromium.switch_to.frame(frame)
        assert wanted in hover(chromium, "network.getPosition(0)")
        assert name in chromium.find_element("id", "legend").text
        state = (
            "return [document.title, document.images.length, origin, getComputedStyle(document.body).backgroundColor]"
        )
        assert chromium.execute_script(state) == ["Graph", 0, "null", paper]
    assert (browser.requests(chromium), chromium.get_log("browser")) == ([page.as_uri()], [])


def test_in_a_notebook_the_wheel_zooms_only_after_a_click(db, chromium, tmp_path):
    from selenium.webdriver import ActionChains
    from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

    cypher(db, FRIENDS)
    (tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{db.schema.draw()._repr_html_()}", "utf-8")
    visit(chromium, tmp_path / "notebook.html")
    chromium.switch_to.frame(0)
    scale = browser.wait_until(chromium, "document.body.dataset.ready && network.getScale()")
    chromium.execute_script("addEventListener('wheel', () => (window.turned = true), true)")
    graph = chromium.find_element("id", "graph")
    ActionChains(chromium, 0).scroll_from_origin(ScrollOrigin.from_element(graph), 0, 100).perform()
    assert browser.wait_until(chromium, "window.turned && network.getScale()") == scale
    ActionChains(chromium, 0).click(graph).perform()
    ActionChains(chromium, 0).scroll_from_origin(ScrollOrigin.from_element(graph), 0, 100).perform()
    assert browser.wait_until(chromium, f"network.getScale() < {scale}")
