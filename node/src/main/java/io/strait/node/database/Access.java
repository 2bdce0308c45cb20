package io.strait.node.database;

/**
 * All that is needed to open sessions on a database: where, in whose name, and who can end them.
 */
public record Access(Endpoint endpoint, Owner owner, Scope scope) {}
