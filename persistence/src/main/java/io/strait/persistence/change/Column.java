package io.strait.persistence.change;

/**
 * A column as its source describes it.
 *
 * @param typeId the source engine's number for the type; for a domain, that of its base type
 * @param typeModifier length or precision in the source engine's own coding; -1 for none
 * @param typeName the type as the source spells it; empty for a {@link #computed} column
 * @param identifying whether before images carry this column, and rows are found by it
 */
public record Column(
    String name,
    DataType type,
    int typeId,
    int typeModifier,
    String typeName,
    boolean identifying,
    boolean generated) {

  /**
   * In place of the modifier of a generated column whose value depends on the clock or the reader.
   */
  public static final int VOLATILE = -2;

  /** One that a mapping fills. A target reads its text as a literal of its own column's type. */
  public static Column computed(String name, DataType type, boolean identifying) {
    return new Column(name, type, 0, -1, "", identifying, false);
  }

  public boolean isComputed() {
    return typeName.isEmpty();
  }

  /** Whether two readings of one row can give it different values. */
  public boolean isVolatile() {
    return typeModifier == VOLATILE;
  }

  public Column named(String other) {
    return new Column(other, type, typeId, typeModifier, typeName, identifying, generated);
  }

  public Column identifying(boolean finds) {
    return new Column(name, type, typeId, typeModifier, typeName, finds, generated);
  }
}
