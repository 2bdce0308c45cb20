package io.strait.config.command;

import io.strait.config.access.Role;
import io.strait.config.names.Groups;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One command of the admin language. Names of processes, connections, tokens and parameter files
 * are in lower case; a trail's name keeps its case.
 */
public sealed interface Command {
  record AddConnection(String name, String url, @Nullable String user, @Nullable String password)
      implements Command {}

  record AlterConnection(
      String name, @Nullable String url, @Nullable String user, @Nullable String password)
      implements Command {}

  record DeleteConnection(String name) implements Command {}

  record InfoConnection(NamePattern names) implements Command {}

  record TestConnection(String name) implements Command {}

  /** The client reads the path and sends the files with the command. */
  record ImportParams(String path) implements Command {}

  /** The node answers with the files; the client writes them to the folder. */
  record ExportParams(String folder) implements Command {}

  record ViewParams(String name, @Nullable Integer version) implements Command {}

  /** The node tests the connection; the client names it in the requests that follow. */
  record DbLogin(String connection) implements Command {}

  record AddTrandata(TablePattern tables) implements Command {}

  /** Captures a database's log from now on. */
  record AddExtract(String name) implements Command {}

  /** {@code ADD EXTRACT name, EXTTRAILSOURCE trail}. */
  record AddPump(String name, String trail, @Nullable Begin begin) implements Command {}

  record AddReplicat(String name, String trail, @Nullable Begin begin) implements Command {}

  /** {@code ADD EXTTRAIL}, or {@code ADD RMTTRAIL} when remote. */
  record AddTrail(String trail, String writer, boolean remote) implements Command {}

  record DeleteTrail(String trail) implements Command {}

  /** {@code ALTER name, BEGIN NOW | EXTSEQNO n}: moves a replicat or a pump in its trail. */
  record Reposition(Groups process, Begin begin) implements Command {}

  /** Forced by {@code FORCE}: an extract is deleted even if its source cannot be reached. */
  record Delete(Groups processes, boolean force) implements Command {}

  record Start(Groups processes) implements Command {}

  record Stop(Groups processes) implements Command {}

  record Info(Groups processes, boolean detail) implements Command {}

  record InfoCluster() implements Command {}

  record InfoTrail(NamePattern trails) implements Command {}

  record Lag(Groups processes) implements Command {}

  record Stats(Groups processes) implements Command {}

  /** The report of a process, or of the coordinator under the name {@code mgr}. */
  record ViewReport(String name) implements Command {}

  record Wait(String name, @Nullable Duration timeout) implements Command {}

  /** {@code DRAIN NODE address}, or {@code UNDRAIN NODE address} when not drained. */
  record DrainNode(String address, boolean drained) implements Command {}

  record AddToken(String name, Role role) implements Command {}

  record DeleteToken(String name) implements Command {}

  record InfoToken(NamePattern names) implements Command {}

  /** The latest so many entries. */
  record ViewAudit(int entries) implements Command {}

  /** Where a reader begins in its trail. */
  sealed interface Begin {
    record Now() implements Begin {}

    record AtEvent(long event) implements Begin {}
  }

  /** A command that the client carries out itself; a node refuses it. */
  sealed interface Local extends Command {}

  record EditParams(String name) implements Local {}

  record Obey(String path) implements Local {}

  record Help(@Nullable String topic) implements Local {}

  record Exit() implements Local {}
}
