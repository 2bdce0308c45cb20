/**
 * Read-only checks of a PostgreSQL source and target, which list all that is missing at once.
 *
 * <p>A fix that is SQL can be pasted as it is: whatever else it has to say follows as a comment.
 * Findings about tables are grouped by schema.
 */
package io.strait.node.connector.postgres.preflight;
