package io.strait.node.connector.mysql.capture;

import java.util.Map;

/** Who runs a server, which decides how its settings are changed. */
enum Hosting {
  OWN,

  /** Amazon RDS and Aurora, which have no option file and refuse SET GLOBAL. */
  AMAZON;

  static Hosting of(Map<String, String> variables) {
    return variables.containsKey("aurora_version")
            || variables.getOrDefault("basedir", "").startsWith("/rdsdbbin/")
        ? AMAZON
        : OWN;
  }

  /** For a setting that can change while the server runs. */
  String toSet(String name, String value) {
    String setting = name + " = '" + value + "'";
    return this == AMAZON
        ? "Set " + setting + " in the parameter group, and reboot if that leaves it pending."
        : "SET GLOBAL " + setting + "; and put the same into the server's option file.";
  }

  /** For settings that are read when the server starts. */
  String toStartWith(String settings) {
    return this == AMAZON
        ? "Set " + settings + " in the parameter group, and reboot."
        : "Put " + settings + " into the server's option file, and restart it.";
  }

  String toSwitchLogOn() {
    return this == AMAZON
        ? "On RDS, switch automated backups on. On Aurora, set binlog_format = ROW in the cluster's"
            + " parameter group, and reboot the writer."
        : toStartWith("log_bin = binlog and a server_id");
  }

  String toSwitchGtidsOn() {
    return toStartWith(
        (this == AMAZON ? "gtid-mode" : "gtid_mode") + " = ON and enforce_gtid_consistency = ON");
  }
}
