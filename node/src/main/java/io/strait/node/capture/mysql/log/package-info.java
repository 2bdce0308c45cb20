/** The binary log as whole event groups, and places in it. Nothing here knows of tables. */
package io.strait.node.capture.mysql.log;
