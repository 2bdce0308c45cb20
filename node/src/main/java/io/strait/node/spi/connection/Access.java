package io.strait.node.spi.connection;

import io.strait.node.support.run.Scope;

/**
 * All that is needed to open sessions on a database: where, in whose name, and who can end them.
 */
public record Access(Endpoint endpoint, Owner owner, Scope scope) {}
