package io.strait.node.transform;

import io.strait.config.rules.Truncates;
import io.strait.persistence.change.TableName;

/**
 * Where a MAP statement sends a source table.
 *
 * @param exists false if the target has no such table
 * @param standsFor the source table that the target is the copy of: the mapped table itself, or a
 *     partitioned table that it is only a part of
 * @param soleFeeder whether no MAP statement could send another table's rows there
 */
public record Destination(
    TableName target,
    boolean exists,
    TableName standsFor,
    Truncates truncates,
    boolean soleFeeder) {}
