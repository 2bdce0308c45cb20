package io.strait.config.command;

/** GGSCI's commands for what Strait does by itself, or does another way. */
final class UpkeepCommands {
  private UpkeepCommands() {}

  static void define(CommandTable table) {
    table.accept(
        "a replicat keeps its own checkpoint, in the target's transaction",
        "ADD CHECKPOINTTABLE",
        "DELETE CHECKPOINTTABLE",
        "INFO CHECKPOINTTABLE",
        "UPGRADE CHECKPOINTTABLE");
    table.accept(
        "every pump sends a heartbeat, with no table; LAG shows it",
        "ADD HEARTBEATTABLE",
        "ALTER HEARTBEATTABLE",
        "DELETE HEARTBEATTABLE",
        "INFO HEARTBEATTABLE",
        "UPGRADE HEARTBEATTABLE",
        "DELETE HEARTBEATENTRY");
    table.accept(
        "ADD EXTRACT makes the source keep its log, and DELETE ends that",
        "REGISTER",
        "UNREGISTER");
    table.accept(
        "files are kept in the cluster", "CREATE SUBDIRS", "CREATE DATASTORE", "DELETE DATASTORE");
    table.accept(
        "the cluster makes and keeps its own keys",
        "CREATE WALLET",
        "OPEN WALLET",
        "ADD MASTERKEY",
        "INFO MASTERKEY");
    table.accept("reports trim themselves", "CLEANUP");
    table.accept("a replicat has one position", "SYNCHRONIZE");
    table.accept("an extract sends the values of all its sequences as it starts", "FLUSH SEQUENCE");
    table.refuse(
        "the cluster's keys stay; its secret can be changed, with STRAIT_OLD_SECRET",
        "RENEW MASTERKEY",
        "DELETE MASTERKEY",
        "PURGE WALLET");
    table.refuse(
        "keep a replicat's writes out of capture with SETTAG and EXCLUDETAG",
        "ADD TRACETABLE",
        "DELETE TRACETABLE",
        "INFO TRACETABLE");
    table.refuse(
        "the rows that a procedure changes are captured, and its calls are not",
        "ADD PROCEDURETRANDATA");
    table.refuse(
        "give the table's MAP FILTER (@GETENV ('TRANSACTION', 'CSN') > n), which skips only that table's earlier changes",
        "SET INSTANTIATION",
        "SET_INSTANTIATION_CSN");
    table.refuse("add a pump, with EXTTRAILSOURCE and RMTHOST", "ADD DISTPATH");
    table.refuse("name the cluster in STRAIT_URL", "CONNECT");
    table.refuse("use VIEW TRAIL", "DUMPDDL");
  }
}
