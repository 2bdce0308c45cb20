package io.strait.config.command;

import io.strait.config.access.Role;

/**
 * One command of the admin language. Names of processes, connections, tokens and parameter files
 * are in lower case; a trail's name keeps its case.
 *
 * <p>A command with none of the markers below needs an administrator, and is never sent twice. All
 * that needs more than a viewer is audited.
 */
public interface Command {
  /** Twice is the same as once, so the client sends it again if a node drops it. */
  interface Repeatable extends Command {}

  /** Changes nothing and shows no row's values, so a viewer may give it. */
  interface Reads extends Repeatable {}

  /** Only waits, and goes on waiting while no node is ready. */
  interface Waits extends Reads {}

  interface ForOperators extends Command {}

  /** Changes nothing, but shows the values of rows, which are not for viewers. */
  interface ReadsRows extends ForOperators, Repeatable {}

  /** Works on the database of DBLOGIN, which the audit log therefore names. */
  interface UsesLogin extends Command {}

  /** The client carries it out itself; a node only says so. */
  interface Local extends Command {}

  default Role leastRole() {
    if (this instanceof ForOperators) {
      return Role.OPERATOR;
    }
    return this instanceof Reads || this instanceof Local ? Role.VIEWER : Role.ADMINISTRATOR;
  }
}
