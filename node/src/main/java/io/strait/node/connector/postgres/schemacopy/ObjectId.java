package io.strait.node.connector.postgres.schemacopy;

/** A row of one of the source's system catalogs. */
record ObjectId(String catalog, long oid) {
  static final String RELATION = "pg_class";
  static final String TYPE = "pg_type";
  static final String FUNCTION = "pg_proc";
  static final String COLLATION = "pg_collation";
  static final String EXTENSION = "pg_extension";
  static final String CONSTRAINT = "pg_constraint";
  static final String DEFAULT = "pg_attrdef";

  /** Stands for all the columns of the relation with this oid. */
  static final String COLUMNS = "pg_attribute";

  static ObjectId relation(long oid) {
    return new ObjectId(RELATION, oid);
  }

  ObjectId columns() {
    return new ObjectId(COLUMNS, oid);
  }

  boolean isIn(String name) {
    return catalog.equals(name);
  }
}
