/**
 * Values in the trail's text forms, which are the same whether they come from the log or a load.
 */
package io.strait.node.connector.mysql.capture.rows;
