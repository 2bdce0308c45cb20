/** The binary log as whole event groups, and places in it. Nothing here knows of tables. */
package io.strait.node.connector.mysql.capture.binlog;
