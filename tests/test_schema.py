"""db.schema, and the objects that it returns."""

import arcadedb_embedded as arcadedb
import pytest
from arcadedb_embedded import IndexType, PropertyType

ODD = "a b"


def test_types(db):
    schema = db.schema
    base, vertex = schema.create_document_type(ODD), schema.create_vertex_type("V", buckets=3)
    child = schema.get_or_create_document_type("Child").addSuperType(base)
    assert {(t.getName(), t.getType()) for t in schema.get_types()} == {(ODD, 0), ("V", 1), ("Child", 0)}
    assert (schema.get_or_create_vertex_type("V"), schema.get_type("v"), vertex.getBuckets(False).size()) == (
        vertex,
        None,
        3,
    )
    assert (child.get_super_types(), base.getSubTypes(), child.isSubTypeOf(ODD)) == ([base], [child], True)
    assert (child.setCustomValue("k", [1]), child.getCustomValue("k")) == (None, [1])
    child.removeSuperType(ODD).rename("Grown")
    assert (schema.exists_type("Child"), child.getName(), child.getSuperTypes()) == (False, "Grown", [])
    db.new_vertex("V").save()
    schema.drop_type("V")
    for mistake in (lambda: schema.drop_type("V"), vertex.getProperties, lambda: schema.get_or_create_edge_type(ODD)):
        with pytest.raises(arcadedb.SchemaError):
            mistake()


def test_properties(db):
    schema = db.schema
    owner, child = schema.create_document_type("T"), schema.create_document_type("U").addSuperType("T")
    tags = schema.create_property("T", ODD, PropertyType.LIST, PropertyType.STRING)
    assert (tags.getName(), tags.getType().name(), tags.getOfType(), tags.isMandatory()) == (
        ODD,
        "LIST",
        "STRING",
        False,
    )
    code = owner.createProperty("code", "string").setMandatory(True).setNotNull(True).setReadonly(True)
    code.setMin("2").setMax(3).setRegexp("[a-z']+").setDefaultValue("'abc'").set_hidden(False)
    assert (code.is_mandatory(), code.isNotNull(), code.isReadonly(), code.isHidden()) == (True, True, True, False)
    assert (code.getMin(), code.getMax(), code.getRegexp(), code.getDefaultValue()) == ("2", "3", "[a-z']+", "abc")
    assert db.new_document("U").save().get("code") == "abc"
    assert db.new_document("U").set("code", None).save().get("code") == "abc"
    for bad in ("a", "abcd", "AB"):
        with pytest.raises(arcadedb.ValidationError):
            db.new_document("T").set("code", bad).save()
    assert (child.getProperties(), set(child.getPolymorphicProperties())) == ([], {tags, code})
    assert schema.get_or_create_property("T", "n", "INTEGER").setDefaultValue(5).getType() == "INTEGER"
    assert schema.get_or_create_property("T", "n", "LONG").getType() == "LONG"
    assert owner.getProperty("n").getDefaultValue() == 5
    assert owner.getProperty("n").setDefaultValue(None).getDefaultValue() is None
    assert owner.createProperty("at", "DATETIME").setDefaultValue("sysdate()").getDefaultValue().year > 2020
    schema.drop_property("T", ODD)
    schema.drop_property("T", ODD)
    with pytest.raises(arcadedb.SchemaError, match=ODD):
        owner.getProperty(ODD)


def test_indexes(db):
    schema = db.schema
    owner = schema.create_document_type("T")
    for name in "ab":
        owner.createProperty(name, "LONG")
    both, hashed = schema.create_index("T", ["a", "b"]), schema.create_index("T", ["a"], True, IndexType.HASH)
    db.insert_many("T", [{"a": 1}, {"b": 1}, {}])
    assert [
        (i.getName(), i.getType(), i.isUnique(), i.getPropertyNames(), i.countEntries()) for i in (both, hashed)
    ] == [
        ("T[a,b]", "LSM_TREE", False, ["a", "b"], 2),
        ("T[a]", "HASH", True, ["a"], 1),
    ]
    assert (hashed.getKeyTypes(), hashed.getNullStrategy(), hashed.isAutomatic()) == (["LONG"], "SKIP", True)
    assert (both.supportsOrderedIterations(), hashed.supportsOrderedIterations()) == (True, False)
    assert schema.get_or_create_index("T", ["a"]) == schema.get_index_by_name("T[a]") == hashed
    assert set(schema.get_indexes()) == set(owner.getAllIndexes(True)) == {both, hashed}
    schema.drop_index("T[a,b]")
    schema.drop_index("T[a,b]", force=True)
    assert (schema.exists_index("T[a,b]"), schema.list_vector_indexes()) == (False, [])
    for mistake in (lambda: schema.drop_index("T[a,b]"), lambda: schema.create_index("T", ["b"], index_type="x")):
        with pytest.raises(arcadedb.ArcadeDBError):
            mistake()
