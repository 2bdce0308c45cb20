package io.strait.node.connector.postgres.schemacopy;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Statements that take effect together or not at all, and what must be there before them. */
final class Step {
  /** What it means when the step cannot be done. */
  enum Role {
    /** Nothing by itself: it matters as much as the steps that need it. */
    SUPPORT,
    /** A note. */
    OPTIONAL,
    /** A note if the parent has no room for its bounds, and otherwise as ESSENTIAL. */
    PARTITION,
    /** The copy fails. */
    ESSENTIAL
  }

  private final Role role;
  private final String subject;
  private final List<String> statements;
  private final Set<ObjectId> needs = new LinkedHashSet<>();
  private final Set<String> schemas = new LinkedHashSet<>();
  private final List<Step> followers = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();
  private List<String> toRun;
  private @Nullable Obstacle obstacle;

  Step(Role role, String subject, List<String> statements) {
    this.role = role;
    this.subject = subject;
    this.statements = statements.stream().map(PrintedSql::reparsable).toList();
    this.toRun = this.statements;
  }

  static Step support(String subject, String... statements) {
    return new Step(Role.SUPPORT, subject, List.of(statements));
  }

  static Step optional(String subject, String statement) {
    return new Step(Role.OPTIONAL, subject, List.of(statement));
  }

  Step needing(Collection<ObjectId> ids) {
    needs.addAll(ids);
    return this;
  }

  Step needing(ObjectId id) {
    needs.add(id);
    return this;
  }

  Step inSchema(@Nullable String schema) {
    if (schema != null) {
      schemas.add(schema);
    }
    return this;
  }

  /** The follower comes next, before anything else that needs this step. */
  void followedBy(Step follower) {
    followers.add(follower);
  }

  /** Adds a note for when the step is done. */
  void remark(String remark) {
    remarks.add(remark);
  }

  /** Neither this step nor its needs will be tried. The first reason given stands. */
  Step blockedBy(Obstacle reason) {
    obstacle = requireNonNullElse(obstacle, reason);
    return this;
  }

  /** Its needs are met now, but its statements wait, after a trial that is undone if asked for. */
  void defer(boolean trial) {
    toRun = new ArrayList<>();
    if (trial) {
      toRun.add("SAVEPOINT trial");
      toRun.addAll(statements);
      toRun.addAll(List.of("ROLLBACK TO trial", "RELEASE trial"));
    }
  }

  Role role() {
    return role;
  }

  String subject() {
    return subject;
  }

  List<String> statements() {
    return statements;
  }

  List<String> toRun() {
    return toRun;
  }

  Set<ObjectId> needs() {
    return needs;
  }

  Set<String> schemas() {
    return schemas;
  }

  List<Step> followers() {
    return followers;
  }

  List<String> remarks() {
    return remarks;
  }

  @Nullable Obstacle obstacle() {
    return obstacle;
  }
}
