/**
 * Capture through Debezium's connectors. Strait describes the tables, converts the values, keeps
 * the positions and opens the sessions; a connector reads the log. Oracle's is Strait's own, with
 * Debezium's parser of DDL. Only {@code connect} touches Debezium itself, and each engine adds a
 * {@link io.strait.node.connector.debezium.SourceDialect}.
 */
package io.strait.node.connector.debezium;
