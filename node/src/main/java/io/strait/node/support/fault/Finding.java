package io.strait.node.support.fault;

/**
 * Something that a check found missing.
 *
 * @param fix the statement that fixes it, or else what to do
 * @param blocking false when replication is right without it, only slower or less guarded
 */
public record Finding(String what, String fix, boolean blocking) {}
