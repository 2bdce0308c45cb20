package io.strait.node.warehouse.mapping;

import java.util.List;

/**
 * The rows of a mapping that have certain values in some columns of the key.
 *
 * @param query gives just those rows
 * @param keys a table in the target's database, with the values in those columns
 */
record Part(String query, String keys, List<String> columns) {}
