package io.strait.persistence.change;

/**
 * A column as its source describes it.
 *
 * @param typeId the source engine's number for the type; for a domain, that of its base type
 * @param typeModifier length or precision in the source engine's own coding; -1 for none
 * @param typeName the type as the source spells it, without the modifier
 * @param identifying whether before images carry this column
 */
public record Column(
    String name,
    int typeId,
    int typeModifier,
    String typeName,
    boolean identifying,
    boolean generated) {}
