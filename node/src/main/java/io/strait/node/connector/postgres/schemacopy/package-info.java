/**
 * Creates on a PostgreSQL target what it lacks of a PostgreSQL source's tables.
 *
 * <p>{@code SourceTables}, {@code SourceObjects} and {@code TargetCatalog} read the two catalogs in
 * set queries. {@code Placement} decides which tables to make. The {@code *Steps} classes write
 * statements into a {@code Plan}, which orders them by need, and {@code Execution} runs it.
 */
package io.strait.node.connector.postgres.schemacopy;
