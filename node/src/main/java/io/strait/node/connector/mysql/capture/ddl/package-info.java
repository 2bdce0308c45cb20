/**
 * Tables as the server's own SQL describes them, and what its statements do to them. One parser
 * reads both SHOW CREATE TABLE and the log, so that a table has one description wherever it is met.
 */
package io.strait.node.connector.mysql.capture.ddl;
