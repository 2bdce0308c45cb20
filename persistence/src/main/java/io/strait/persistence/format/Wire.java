package io.strait.persistence.format;

/** Marks a record that is stored in the journal or sent between nodes, by {@link WireFormat}. */
public interface Wire {}
